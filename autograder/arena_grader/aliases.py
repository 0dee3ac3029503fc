"""The import paths of earlier releases, and where each leads now."""

import sys
from functools import cache
from importlib.machinery import ModuleSpec
from typing import Any

# A module that moved, the parts of one that was split, or "module:name".
# A command's function still prints, so its home in cli/ comes first.
HOMES: dict[str, str | tuple[str, ...]] = {
    "assignment": "gradebook.assignment",
    "build": ("cli.build", "authoring.building.build"),
    "build.handout": "authoring.building.handout",
    "build.leaks": "authoring.building.leaks",
    "build.proof": "authoring.building.trial",
    "build.starter": "authoring.building.starter",
    "collect": ("cli.collect", "collection.collect"),
    "collect.choosing": "collection.choosing",
    "collect.filing": ("collection.filing", "course.receipts"),
    "collect.systems": ("lms.downloads", "lms.adapter"),
    "collect.unpacking": "formats.archives",
    "columns": "lms.columns",
    "demo": "cli.demo",
    "due": "cli.due",
    "export": ("cli.export", "reports.export"),
    "export.lms": "lms.uploads",
    "export.records": "reports.records",
    "feedback": ("cli.feedback", "reports.feedback", "reports.hp_chart"),
    "files": "formats.files",
    "freshness": ("gradebook.freshness",),
    "freshness.refuse_stale_grades": "gradebook.freshness:current_standings",
    "grade": ("cli.grade", "grading.batch"),
    "grade.recording": "gradebook.recording",
    "grade.submission": ("grading.submission", "gradebook.recording"),
    "grade.summary": "cli.grade",
    "gradescope": "publish.gradescope",
    "init": "course.kit",
    "late": ("gradebook.lateness", "gradebook.deadlines", "course.late_policy"),
    "library": "course.library",
    "new": "course.new",
    "pages": "reports.pages.rendering",
    "people": ("gradebook.people",),
    "people.Directory": "lms.columns:LmsDirectory",
    "regions": "course.regions",
    "report": "reports.class_report",
    "review": "reports.review",
    "roster": "cli.roster",
    "standings": "gradebook.standings",
    "stock": ("course.stock", "gradebook.creating"),
    "synthetic": "course.synthetic",
    "tables": "formats.tables",
    "times": "formats.times",
}


class OldPaths:
    """An import hook for the old paths, which loads the library only once one is asked for.

    A sandbox imports this package first, and must then get the assignment's copy of the library.
    """

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Tell Python's import system where an old path leads, or None for any other."""
        package, *below = name.split(".")
        if package != __package__ or not below or below[0] not in HOMES:
            return None
        spec: ModuleSpec | None = _aliases().find_spec(name)
        if spec and _aliases().is_split(name):
            spec.submodule_search_locations = []  # it may have been a package
        return spec


@cache
def _aliases() -> Any:
    from lambda_arena.aliases import Aliases

    aliases = Aliases(__package__, HOMES)
    sys.meta_path.remove(aliases)  # OldPaths stands there for it
    return aliases
