"""What each collection changed, so that it can be taken back."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from arena_grader.course import ArenaError, Course, subfolders
from arena_grader.course.receipts import ORDER_FILE, STAMPS
from arena_grader.formats.files import write_file
from arena_grader.gradebook import connect
from arena_grader.gradebook.clearing import clear_grade
from arena_grader.gradebook.people import Directory


@dataclass
class Undone:
    """What taking back a collection changed."""

    source: str  # the download that was taken back
    outcomes: dict[str, str] = field(default_factory=dict)  # restored or removed, by student
    marked: list[str] = field(default_factory=list)  # whose manual marks are still there


class Journal:
    """The log of one collection. Each change is written down before it is made.

    A collection that changes nothing leaves no log.
    """

    def __init__(self, course: Course, name: str, source: str = "", is_dry: bool = False) -> None:
        self._course, self._name, self._source, self.is_dry = course, name, source, is_dry
        self._path = _home(course, name) / str(max(_numbers(course, name), default=0) + 1)
        self.added: list[tuple[str, str, str]] = []  # as `Directory` has them

    def set_aside(self, student: str) -> None:
        """Move the student's present work, if any, from submitted/ to attempts/."""
        folder = self._course.submitted / student / self._name
        archive = self._course.root / "attempts" / student / self._name
        slot = next_slot(archive) if folder.exists() else None
        self._write({"student": student, "slot": slot and slot.name})
        if slot:
            shutil.move(folder, slot)

    def keep_stamps(self, student: str) -> None:
        """Log the student's hand-in time and receipt, which are about to change."""
        folder = self._course.submitted / student / self._name
        paths = [folder / name for name in (*STAMPS, ORDER_FILE)]
        kept = {path.name: path.read_text("latin-1") if path.exists() else "" for path in paths}
        self._write({"student": student, "stamps": kept})

    def _write(self, change: dict[str, Any]) -> None:
        if not self._path.exists():
            head = {"source": self._source, "added": self.added}
            write_file(self._path, f"{json.dumps(head)}\n".encode())
        with self._path.open("a") as file:
            file.write(f"{json.dumps(change)}\n")


def undo_collect(course: Course, name: str, dry_run: bool = False) -> Undone:
    """Take back the last collection that changed anything. What it brought goes to attempts/."""
    course.assignments(name)
    with course.lock(), connect(course) as db:
        if not (numbers := _numbers(course, name)):
            raise ArenaError(f"there is no collection of {name} to undo")
        path = _home(course, name) / str(max(numbers))
        # The last line is empty, or else was cut short before its change was made.
        head, *changes = map(json.loads, path.read_text().split("\n")[:-1])
        done = Undone(head["source"])
        for change in reversed(changes):
            student, is_restored = change["student"], change.get("slot", True)
            done.outcomes[student] = "restored" if is_restored else "removed"
            if dry_run:
                continue
            _take_back(course, name, change)
            if not is_restored:
                with db:
                    if not clear_grade(db, name, student):
                        done.marked.append(student)
                        continue
                for home in (course.autograded, course.feedback):
                    shutil.rmtree(home / student / name, ignore_errors=True)
        if not dry_run:
            with db:
                Directory(db).forget(head["added"])
            path.unlink()
    return done


def _take_back(course: Course, name: str, change: dict[str, Any]) -> None:
    folder = course.submitted / change["student"] / name
    archive = course.root / "attempts" / change["student"] / name
    if "stamps" in change:
        for file, text in change["stamps"].items() if folder.exists() else ():
            (folder / file).unlink(missing_ok=True)
            if text:
                write_file(folder / file, text.encode("latin-1"))
        return
    slot = change["slot"] and archive / change["slot"]
    if slot and not slot.exists():
        return  # a run that was cut short never moved it, or has moved it back
    if folder.exists():
        shutil.move(folder, next_slot(archive, "undone-"))
    if slot:
        folder.parent.mkdir(exist_ok=True)
        shutil.move(slot, folder)
    with suppress(OSError):
        folder.parent.rmdir()


def slots(archive: Path) -> list[Path]:
    """List the numbered folders in a student's attempts/, which hold work that was replaced."""
    return [slot for slot in subfolders(archive) if slot.name.isdecimal()]


def next_slot(archive: Path, prefix: str = "") -> Path:
    """Return the first unused numbered folder in a student's attempts/."""
    archive.mkdir(parents=True, exist_ok=True)
    return next(slot for n in count(1) if not (slot := archive / f"{prefix}{n}").exists())


def _home(course: Course, name: str) -> Path:
    return course.private / "collected" / name


def _numbers(course: Course, name: str) -> list[int]:
    return [int(path.name) for path in _home(course, name).glob("*") if path.name.isdecimal()]
