"""Build the site's folder: JupyterLite, the problems and a front page."""

import json
import tomllib
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arena_grader.authoring.building.build import answers_shipped, build
from arena_grader.authoring.building.handout import make_handout
from arena_grader.course import ArenaError, Course
from arena_grader.formats.files import Files, write_file, write_files
from arena_grader.gradebook import built_assignments, connect
from arena_grader.publish.site.jupyterlite import importable, lite_files, require_jupyterlite
from arena_grader.publish.site.lectures import chosen_lectures, lecture_from
from arena_grader.publish.site.problems import Problem, problem_from
from arena_grader.reports.pages.rendering import render
from lambda_arena.text import Text

INDEX = "arena-site.json"  # the problems' versions and the page's words, for browser/site.js
WRITTEN = ".arena-site"  # lists the files that a later build may remove


@dataclass
class Site:
    """What `write_site` wrote, and what the instructor should be warned of."""

    folder: Path
    assignments: list[str] = field(default_factory=list)
    lectures: list[str] = field(default_factory=list)
    size: int = 0  # in bytes
    rebuilt: list[str] = field(default_factory=list)  # whose handouts were missing or out of date
    # By assignment or lecture, the assignments whose answers it ships.
    gives_away: dict[str, list[str]] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    withdrawn: list[str] = field(default_factory=list)  # that the site held until now
    # By assignment, what it imports that the browser's Python lacks.
    missing_packages: dict[str, list[str]] = field(default_factory=dict)


def write_site(
    course: Course,
    folder: Path | str | None = None,
    assignments: Sequence[str] = (),
    runtime: Path | str | None = None,
    lectures: Sequence[str] | None = None,
) -> Site:
    """Write the course as a static site into `folder`, by default site/.

    With no assignment named, it takes all but those that ship another's answer. `runtime` is a
    copy of npm's pyodide package, for a machine that cannot fetch it. `lectures` adds those
    with these numbers or names, or all of them if it is empty.
    """
    require_jupyterlite()
    site = Site(Path(folder or course.root / "site").resolve())
    named = [name for each in dict.fromkeys(assignments) for name in course.assignments(each)]
    _refuse_other_folders(course, site.folder)
    talks = [] if lectures is None else _lectures(course, lectures, site)
    tasks = _problems(course, named, site)
    problems = tasks + talks
    contents = {name: each for problem in problems for name, each in problem.contents.items()}
    imports = {module for problem in problems for module in problem.packages_needed()}
    files = lite_files(contents, Path(runtime) if runtime else None, imports)
    for problem in problems:
        files[f"handouts/{problem.id}.zip"] = problem.archive
        if missing := sorted(problem.packages_needed() - importable(files)):
            site.missing_packages[problem.id] = missing
    files["index.html"] = render(
        "site", course.language, course=_course_title(course), problems=tasks, lectures=talks
    )
    files[INDEX] = _index(course, problems)
    files[".nojekyll"] = b""  # or GitHub Pages leaves out names that start with _
    with suppress(OSError, ValueError, KeyError):
        before = json.loads((site.folder / INDEX).read_bytes())["problems"]
        site.withdrawn = [name for name in before if name not in site.assignments + site.lectures]
    _replace_site(site.folder, files)
    site.size = sum(map(len, files.values()))
    return site


def _problems(course: Course, named: list[str], site: Site) -> list[Problem]:
    """Prepare each assignment's handout, and note in `site` what was built or left out."""
    problems = []
    for name in named or course.assignments():
        handout = make_handout(course, name)
        if others := list(answers_shipped(course, handout.files)):
            (site.gives_away if named else site.left_out)[name] = others
        if name in site.left_out:
            continue
        if not _is_built(course, name, handout.files):
            build(course, name)  # only a build proves that a handout is fair and leaks nothing
            site.rebuilt.append(name)
        site.assignments.append(name)
        problems.append(problem_from(course, name, handout.files))
    if not problems:
        raise ArenaError("every assignment ships another's answer: name those that you want")
    return problems


def _lectures(course: Course, names: Sequence[str], site: Site) -> list[Problem]:
    """Prepare each lecture, and note in `site` whose answers it needs in order to run."""
    lectures = [lecture_from(course, path) for path in chosen_lectures(course, names)]
    for lecture in lectures:
        site.lectures.append(lecture.id)
        if others := list(answers_shipped(course, lecture.support, lecture.code)):
            site.gives_away[lecture.id] = others
    return lectures


def _is_built(course: Course, name: str, handout: Files) -> bool:
    """Whether `arena build` has released exactly this handout."""
    try:
        with zipfile.ZipFile(course.release / f"{name}.zip") as archive, connect(course) as db:
            released = {n.partition("/")[2]: archive.read(n) for n in archive.namelist()}
            return released == handout and name in built_assignments(db)
    except (OSError, zipfile.BadZipFile, ArenaError):
        return False


def _course_title(course: Course) -> str:
    return course.id.replace("_", " ").title() if course.id.islower() else course.id


def _index(course: Course, problems: list[Problem]) -> bytes:
    said = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
    words = {name: Text(**each).shown(course.language) for name, each in said.items()}
    listed = {problem.id: problem.versions for problem in problems}
    return json.dumps({"course": course.id, "problems": listed, "words": words}).encode()


def _refuse_other_folders(course: Course, folder: Path) -> None:
    """Refuse a folder with other files in it, because all of it will be published."""
    steps = (course.source, course.release, course.submitted, course.autograded, course.feedback)
    if course.root.is_relative_to(folder) or any(map(folder.is_relative_to, steps)):
        raise ArenaError(
            f"{folder} holds the course's own files: give the site a folder of its own"
        )
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file, not a folder")
    if folder.is_dir() and not {WRITTEN, INDEX} & {each.name for each in folder.iterdir()}:
        others = [
            e.name for e in sorted(folder.iterdir()) if e.name[0] != "." and e.name != "CNAME"
        ]
        if others:
            raise ArenaError(
                f"{folder} holds {others[0]} and is not a site of ours: name a new or empty folder"
            )


def _replace_site(folder: Path, files: Files) -> None:
    """Write the files, and remove an earlier build's. The user's own, such as .git, stay."""
    record = folder / WRITTEN
    before = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    before |= {
        path.relative_to(folder).as_posix()
        for part in ("files", "handouts")
        for path in (folder / part).rglob("*")
        if path.is_file()
    }
    write_file(record, "\n".join(sorted(before | files.keys())).encode())
    for name in before - files.keys():
        path = (folder / name).resolve()
        if path.is_relative_to(folder) and path.is_file():
            path.unlink()
            with suppress(OSError):
                while (path := path.parent) != folder:
                    path.rmdir()
    write_files(folder, files)
    write_file(record, "\n".join(sorted(files)).encode())
