"""Bring the files that came with a course up to this release, where nobody has edited them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from arena_grader.authoring.building.build import build
from arena_grader.authoring.building.build_record import BuildRecord
from arena_grader.authoring.building.handout import make_handout
from arena_grader.authoring.rules.origins import Origins
from arena_grader.authoring.upgrading.beside import KeptFile, beside
from arena_grader.authoring.upgrading.numbers import with_courses_numbers
from arena_grader.authoring.upgrading.old_hints import OLD_HINTS, moved_hints
from arena_grader.course import CONFIG_NAME, LIBRARY, ArenaError, Course
from arena_grader.course.edits import content_digest, keep_copies, released_digests, releases
from arena_grader.course.kit import kit_files
from arena_grader.formats.files import Files, read_files, write_file
from arena_grader.gradebook.upgrading import built_digests, let_grades_stand
from lambda_arena.text.mistakes import HINTS_SOURCE
from lambda_arena.text.setting import RULES_FOLDER

_OF_A_PROBLEM = ("source", "catalogue", RULES_FOLDER)
_HOOKS = {
    "GenerateAssignment": "Handouts",
    "Autograde": "Grades",
    "GenerateFeedback": "FeedbackPages",
}


@dataclass
class Upgrade:
    """What an upgrade changed, or in a dry run would change."""

    added: list[Path] = field(default_factory=list)
    replaced: list[Path] = field(default_factory=list)
    kept: list[KeptFile] = field(default_factory=list)
    hints_moved: list[Path] = field(default_factory=list)  # the files that took them
    rebuilt: list[str] = field(default_factory=list)
    not_rebuilt: dict[str, str] = field(default_factory=dict)  # each with the reason
    copies: Path | None = None  # of what was replaced
    missing_settings: list[str] = field(default_factory=list)  # lines for nbgrader_config.py


@dataclass
class _Journal:
    """What an upgrade knew before its first write. A rerun could not tell it from the files."""

    had: dict[str, str]  # the digests of the release that the course came from
    tests: dict[str, str]  # the digest of each built assignment
    to_build: list[str] = field(default_factory=list)


def upgrade(course: Course, dry_run: bool = False) -> Upgrade:
    """Bring in this release's files and rebuild what was built, without changing a grade.

    With `dry_run`, write nothing. An upgrade that is cut short is finished by the next.
    """
    journal_file, ours = course.private / "upgrading.json", kit_files()
    if journal_file.exists():
        journal = _Journal(**json.loads(journal_file.read_bytes()))
    else:
        journal = _Journal(_release_of(course, ours), built_digests(course))
    numbered = with_courses_numbers(course, ours)
    plan, unfinished = _Plan(course, ours, journal), journal.to_build
    built = [name for name in course.assignments() if name in journal.tests]
    for name in built:
        plan.mind_built_files(name)
    for name, content in numbered.items():
        plan.offer(name, content)
    # First, so that an upgrade which is cut short does not take its own files for edits.
    done, writes = plan.done, plan.origins.as_file() | plan.writes
    if course.root / CONFIG_NAME not in done.replaced:
        done.missing_settings = _missing_hooks(course)
    touched = {*unfinished, *(path.parent.name for path in (*done.added, *done.replaced))}
    journal.to_build = [
        name
        for name in built
        if name not in done.not_rebuilt and (name in touched or _has_old_library(course, name))
    ]
    if dry_run:
        done.rebuilt = journal.to_build
        return done
    with course.lock():
        write_file(journal_file, json.dumps(asdict(journal)).encode())
        changed = [p for p, new in writes.items() if p.exists() and p.read_bytes() != new]
        done.copies = keep_copies(course, changed) if changed else None
        for path, content in writes.items():
            write_file(path, content)
    for name in journal.to_build:
        try:
            # Half a handout looks edited. A forced build keeps copies of what it replaces.
            build(Course(course.root), name, force=name in unfinished)
            done.rebuilt.append(name)
        except ArenaError as error:
            done.not_rebuilt[name] = str(error)
    let_grades_stand(course, journal.tests)
    journal_file.unlink()
    return done


def _release_of(course: Course, ours: Files) -> dict[str, str]:
    """Return the digests of the release that most of the course's files match: in a tie, the oldest."""
    paths = {name: _path_in(course, name) for name in ours}
    origins = Origins(course)
    present = {(name, origins.digest(p.read_bytes())) for name, p in paths.items() if p.is_file()}
    current = {name: content_digest(content) for name, content in ours.items()}
    return max([*releases().values(), current], key=lambda files: len(present & files.items()))


def _path_in(course: Course, name: str) -> Path:
    part, _, rest = name.partition("/")
    return course.source / rest if part == "source" else course.root / name


def _missing_hooks(course: Course) -> list[str]:
    return [
        f'c.{step}.exporter_class = "arena_grader.api.formgrader.{hook}"'
        for step, hook in _HOOKS.items()
        if not course.setting(step, "exporter_class", None)
    ]


class _Plan:
    """Decides what to write, and what to tell the instructor, before anything is written."""

    def __init__(self, course: Course, ours: Files, journal: _Journal) -> None:
        self.course, self.ours, self.journal = course, ours, journal
        self.done, self.origins = Upgrade(), Origins(course)
        self.writes: dict[Path, bytes] = {}

    def mind_built_files(self, name: str) -> None:
        """Hold a problem back if its build would refuse: that would stop all its grading."""
        folder, written = self.course.source / name, BuildRecord(self.course, name)
        hints = self.ours.get(f"source/{name}/{HINTS_SOURCE}", b"")
        edits = written.edits_to_library({})
        notebooks = {path.name: b"" for path in folder.glob("*.ipynb")}
        used = [p for p in written.edits_to_release(notebooks) if p.name in notebooks]
        is_half_built = name in self.journal.to_build
        if used and not is_half_built:
            self.done.not_rebuilt[name] = (
                f"{used[0]} has been edited: move it away, and upgrade again"
            )
        elif edits == [folder / OLD_HINTS] and (moved := moved_hints(self.course, name, hints)):
            self.writes |= moved
            self.done.hints_moved.append(folder / HINTS_SOURCE)
            self._keep(folder / HINTS_SOURCE, moved[folder / HINTS_SOURCE], hints)
        elif edits and not is_half_built:
            library = _fresh_library(self.course, name)
            for path in edits:
                inside = path.relative_to(folder / LIBRARY).as_posix()
                if ours := hints if path == folder / OLD_HINTS else library.get(inside):
                    self._keep(path, path.read_bytes(), ours)
            listed = ", ".join(p.relative_to(self.course.source).as_posix() for p in edits[:3])
            self.done.not_rebuilt[name] = (
                f"you have edited {listed}. Move your hints to {HINTS_SOURCE} and your code to the "
                f"notebook, run `arena build {name} --force`, and upgrade again"
            )

    def offer(self, name: str, content: bytes) -> None:
        """Plan to add, replace or lay beside theirs the file that a new course calls `name`.

        `content` is that file with the course's numbers.
        """
        course = self.course
        self.origins.note(self.ours[name], content)
        part, _, rest = name.partition("/")
        problem = rest.partition("/")[0].removesuffix(".toml")
        path = _path_in(course, name)
        home = course.source / problem if part in _OF_A_PROBLEM else path.parent
        had = self.journal.had.get(name)
        if part == RULES_FOLDER and self._keeps_its_notebook(problem):
            return  # our phrases are those of our notebook
        if not path.exists():
            # What the course's release put there, and is gone, was deleted on purpose.
            if home.is_dir() and not had and path not in self.writes:
                self.done.added.append(path)
                self.writes[path] = content
            return
        present = path.read_bytes()
        if content_digest(present) == content_digest(content):
            return
        if self.origins.digest(present) in {
            *released_digests(name),
            content_digest(self.ours[name]),
        }:
            if not (part == "source" and problem in self.done.not_rebuilt):
                self.done.replaced.append(path)
                self.writes[path] = content
        elif had and content_digest(self.ours[name]) != had:
            self._keep(path, present, content)

    def _keeps_its_notebook(self, problem: str) -> bool:
        """Whether the course will be left with a notebook other than this release's."""
        name = f"source/{problem}/{problem}.ipynb"
        path = _path_in(self.course, name)
        if path in self.writes or not path.is_file():
            return False
        return self.origins.digest(path.read_bytes()) != content_digest(self.ours[name])

    def _keep(self, path: Path, theirs: bytes, ours: bytes) -> None:
        self.done.kept.append(kept := beside(self.course, path, theirs, ours))
        self.writes |= {kept.ours: ours, kept.diff: "\n".join([*kept.difference, ""]).encode()}


def _fresh_library(course: Course, name: str) -> Files:
    try:
        return make_handout(course, name, "both").library
    except ArenaError:
        return {}  # the build will say why


def _has_old_library(course: Course, name: str) -> bool:
    return _fresh_library(course, name) != read_files(course.source / name / LIBRARY)
