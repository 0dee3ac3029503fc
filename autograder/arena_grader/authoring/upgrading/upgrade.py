"""Bring the files that came with a course up to this release, where nobody has edited them."""

from dataclasses import dataclass, field
from pathlib import Path

from arena_grader.authoring.building.build import build
from arena_grader.authoring.building.build_record import BuildRecord
from arena_grader.authoring.building.handout import make_handout
from arena_grader.authoring.upgrading.beside import Kept, beside
from arena_grader.authoring.upgrading.old_hints import OLD_HINTS, moved_hints
from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.course.edits import content_digest, keep_copies, released_digests
from arena_grader.course.kit import kit_files
from arena_grader.formats.files import Files, read_files, write_file
from arena_grader.gradebook.standing_grades import built_names, grades_standing
from lambda_arena.text.mistakes import HINTS_SOURCE


@dataclass
class Upgrade:
    added: list[Path] = field(default_factory=list)
    replaced: list[Path] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    hints_moved: list[Path] = field(default_factory=list)  # the files that took them
    rebuilt: list[str] = field(default_factory=list)
    not_rebuilt: dict[str, str] = field(default_factory=dict)  # each with the reason
    copies: Path | None = None  # of what was replaced
    renewed: list[Path] = field(default_factory=list)  # .new files that held something else


def upgrade(course: Course, dry_run: bool = False) -> Upgrade:
    """Rebuilds what was built, and changes no grade. With `dry_run`, writes nothing."""
    plan, built = _Plan(course), built_names(course)
    for name in built:
        plan.mind_built_files(name)
    for name, content in plan.ours.items():
        plan.offer(name, content)
    done, writes = plan.done, plan.writes
    touched = {path.parent.name for path in (*done.added, *done.replaced)}
    stale = [
        name
        for name in built
        if name not in done.not_rebuilt and (name in touched or _has_old_library(course, name))
    ]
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


class _Plan:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.ours = kit_files()
        self.done = Upgrade()
        self.writes: dict[Path, bytes] = {}

    def mind_built_files(self, name: str) -> None:
        """Hold a problem back if its build would refuse: that would stop all its grading."""
        folder, written = self.course.source / name, BuildRecord(self.course, name)
        hints = self.ours.get(f"source/{name}/{HINTS_SOURCE}", b"")
        edits = written.edits_to_library({})
        notebooks = {path.name: b"" for path in folder.glob("*.ipynb")}
        if used := [p for p in written.edits_to_release(notebooks) if p.name in notebooks]:
            self.done.not_rebuilt[name] = (
                f"{used[0]} has been edited: move it away, and upgrade again"
            )
        elif edits == [folder / OLD_HINTS] and (moved := moved_hints(self.course, name, hints)):
            self.writes |= moved
            self.done.hints_moved.append(folder / HINTS_SOURCE)
            self._keep(folder / HINTS_SOURCE, moved[folder / HINTS_SOURCE], hints)
        elif edits:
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
        """`name` is the file's path in a new course."""
        course = self.course
        part, _, rest = name.partition("/")
        problem = rest.partition("/")[0].removesuffix(".toml")
        path = course.source / rest if part == "source" else course.root / name
        home = course.source / problem if part in ("source", "catalogue") else path.parent
        known = released_digests(name)
        if not path.exists():
            # What an earlier release put there, and is gone, was deleted on purpose.
            if home.is_dir() and not known and path not in self.writes:
                self.done.added.append(path)
                self.writes[path] = content
            return
        present = path.read_bytes()
        if content_digest(present) == content_digest(content):
            return
        if content_digest(present) in known:
            if not (part == "source" and problem in self.done.not_rebuilt):
                self.done.replaced.append(path)
                self.writes[path] = content
        elif known and content_digest(content) not in known:
            self._keep(path, present, content)

    def _keep(self, path: Path, theirs: bytes, ours: bytes) -> None:
        self.done.kept.append(kept := beside(self.course, path, theirs, ours))
        if kept.ours.exists() and content_digest(kept.ours.read_bytes()) != content_digest(ours):
            self.done.renewed.append(kept.ours)
        self.writes |= {kept.ours: ours, kept.diff: "\n".join([*kept.difference, ""]).encode()}


def _fresh_library(course: Course, name: str) -> Files:
    try:
        return make_handout(course, name, "both").library
    except ArenaError:
        return {}  # the build will say why


def _has_old_library(course: Course, name: str) -> bool:
    return _fresh_library(course, name) != read_files(course.source / name / LIBRARY)
