"""Bring the files that came with a course up to this release, where nobody has edited them."""

import difflib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arena_grader.api.building import build
from arena_grader.api.building.handout import make_handout
from arena_grader.api.building.written import Written
from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.course.edits import content_digest, keep_copies, released_digests
from arena_grader.course.kit import kit_files
from arena_grader.formats.files import read_files, write_file
from arena_grader.gradebook.standing_grades import built_names, grades_standing


@dataclass
class Kept:
    """A file that the instructor has edited."""

    path: Path
    ours: Path  # this release's version, beside it
    diff: Path
    difference: list[str]  # from theirs to ours


@dataclass
class Upgrade:
    added: list[Path] = field(default_factory=list)
    replaced: list[Path] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    rebuilt: list[str] = field(default_factory=list)
    not_rebuilt: dict[str, str] = field(default_factory=dict)  # each with the reason
    copies: Path | None = None  # of what was replaced


def upgrade(course: Course, dry_run: bool = False) -> Upgrade:
    """Rebuilds what was built, and changes no grade. With `dry_run`, writes nothing."""
    done, ours, built = Upgrade(), kit_files(), built_names(course)
    blocked = {name: why for name in built if (why := _edits_in_the_way(course, name))}
    writes: dict[Path, bytes] = {}
    for name, content in ours.items():
        part, _, rest = name.partition("/")
        problem = rest.partition("/")[0].removesuffix(".toml")
        path = course.source / rest if part == "source" else course.root / name
        home = course.source / problem if part in ("source", "catalogue") else path.parent
        known = released_digests(name)
        if not path.exists():
            # What an earlier release put there, and is gone, was deleted on purpose.
            if home.is_dir() and not known:
                done.added.append(path)
                writes[path] = content
            continue
        present = path.read_bytes()
        if content_digest(present) == content_digest(content):
            continue
        if content_digest(present) in known and not (part == "source" and problem in blocked):
            done.replaced.append(path)
            writes[path] = content
        elif known and content_digest(content) not in known:
            done.kept.append(kept := _beside(course, path, present, content))
            writes |= {kept.ours: content, kept.diff: "\n".join([*kept.difference, ""]).encode()}
    done.not_rebuilt |= blocked
    touched = {path.parent.name for path in (*done.added, *done.replaced)}
    stale = [n for n in built if n not in blocked and (n in touched or _has_old_library(course, n))]
    if dry_run:
        done.rebuilt = stale
        return done
    with grades_standing(course, built):
        with course.lock():
            changed = [p for p, new in writes.items() if p.exists() and p.read_bytes() != new]
            done.copies = keep_copies(course, changed) if changed else None
            for path, content in writes.items():
                write_file(path, content)
        for name in stale:
            try:
                build(Course(course.root), name)
                done.rebuilt.append(name)
            except ArenaError as error:
                done.not_rebuilt[name] = str(error)
    return done


def _edits_in_the_way(course: Course, name: str) -> str:
    """Why a build would refuse. A new notebook that cannot be built would stop all grading."""
    written = Written(course, name)
    if edits := written.edits_to_library({}):
        listed = ", ".join(path.relative_to(course.source).as_posix() for path in edits[:3])
        return (
            f"you have edited {listed}. Move any hints to {course.source.name}/{name}/hints.toml, "
            f"run `arena build {name} --force`, and upgrade again"
        )
    notebooks = {path.name: b"" for path in (course.source / name).glob("*.ipynb")}
    if edits := [path for path in written.edits_to_release(notebooks) if path.name in notebooks]:
        return f"{edits[0]} has been edited: move it away, and upgrade again"
    return ""


def _has_old_library(course: Course, name: str) -> bool:
    try:
        fresh = make_handout(course, name, "both").library
    except ArenaError:
        return True  # the build will say why
    return fresh != read_files(course.source / name / LIBRARY)


def _beside(course: Course, path: Path, theirs: bytes, ours: bytes) -> Kept:
    stem = path
    if path.is_relative_to(course.source):  # nbgrader hands out all that is in a problem's folder
        problem = path.parent.name
        stem = course.source / (path.name if path.stem == problem else f"{problem}.{path.name}")
    new, diff = (stem.with_name(stem.name + ending) for ending in (".new", ".diff"))
    lines = difflib.unified_diff(
        _lines(theirs), _lines(ours), path.name, new.name, n=2, lineterm=""
    )
    return Kept(path, new, diff, list(lines))


def _lines(content: bytes) -> list[str]:
    """A notebook's are those of its cells."""
    with suppress(ValueError, LookupError, TypeError):
        lines = []
        for cell in json.loads(content)["cells"]:
            points = cell["metadata"].get("nbgrader", {}).get("points")
            worth = f", {points} points" if points else ""
            lines += [f"[cell {cell.get('id', '')}{worth}]", *"".join(cell["source"]).splitlines()]
        return lines
    return content.decode(errors="replace").splitlines()
