"""Copies of the gradebook as it was before and after each change, and telling when one is needed."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import count
from pathlib import Path

from arena_grader.course import ArenaError, Course, subfolders
from arena_grader.formats.files import write_file

MOST_BACKUPS = 10
DAMAGED = "is cut off or damaged"
_STAMP = "%Y%m%d-%H%M%S-%f"
_COUNTED = ("students", "deadlines", "extensions", "grades", "manual marks")
_TOPICS = {
    "students": "SELECT * FROM student",
    "cells": "SELECT * FROM source_cell",
    "deadlines": "SELECT name, duedate FROM assignment WHERE duedate NOT NULL",
    "extensions": "SELECT id, extension FROM submitted_assignment WHERE extension NOT NULL",
    "grades": "SELECT * FROM arena_result",
    "late penalties": "SELECT id, late_submission_penalty FROM submitted_notebook "
    "WHERE late_submission_penalty",
    "manual marks": "SELECT id, manual_score, extra_credit FROM grade "
    "WHERE coalesce(manual_score, extra_credit) NOT NULL",
    "comments": "SELECT id, manual_comment FROM comment WHERE manual_comment != ''",
    "regrade requests": "SELECT * FROM arena_request",
    "withdrawals": "SELECT * FROM arena_withdrawn",
    "drops": "SELECT * FROM arena_dropped",
}


@dataclass(frozen=True, order=True)
class Backup:
    """One numbered copy of the gradebook."""

    number: int
    taken: datetime
    path: Path

    @property
    def contents(self) -> dict[str, int]:
        """Counts of its main records, to tell it from other backups. Empty if it is damaged."""
        return {topic: len(self._records[topic]) for topic in _COUNTED if self._records}

    def changed_since(self, earlier: "Backup") -> list[str]:
        """Return the kinds of record in which the two differ, if both are sound."""
        ours, theirs = self._records, earlier._records
        return [topic for topic in ours if theirs and ours[topic] != theirs[topic]]

    @cached_property
    def _records(self) -> dict[str, set[object]]:
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(self.path)) as db:
            if _is_whole(db, self.path):
                return {topic: set(db.execute(query)) for topic, query in _TOPICS.items()}
        return {}


def backups(course: Course) -> list[Backup]:
    """List the backups, the oldest first."""
    found = []
    for path in (course.private / "backups").glob("*.db"):
        number, _, stamp = path.stem.partition("-")
        try:
            taken = datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC)
            found.append(Backup(int(number), taken, path))
        except ValueError:
            continue  # somebody's own copy
    return sorted(found)


def back_up(course: Course, db: sqlite3.Connection) -> None:
    """Copy the gradebook, unless the newest backup is the same. Raise if it is damaged."""
    content, earlier = db.serialize(), backups(course)
    is_full_length = course.gradebook.stat().st_size >= len(content)
    if earlier and is_full_length and earlier[-1].path.read_bytes() == content:
        return
    if not _is_whole(db, course.gradebook):
        raise loss_error(course, DAMAGED)
    number = earlier[-1].number + 1 if earlier else 1
    path = course.private / "backups" / f"{number}-{datetime.now(UTC):{_STAMP}}.db"
    write_file(path, content)
    shutil.copymode(course.gradebook, path)
    for old in earlier[: 1 - MOST_BACKUPS]:
        old.path.unlink(missing_ok=True)


def _is_whole(db: sqlite3.Connection, path: Path) -> bool:
    (page_size,) = db.execute("PRAGMA page_size").fetchone()
    (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    return bool(verdict == "ok" and path.stat().st_size % page_size == 0)


@contextmanager
def explained_errors(course: Course) -> Iterator[None]:
    """Turn a failure of SQLite in the block into an `ArenaError` that gives the way on."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise loss_error(course, DAMAGED) from None
        may_be_full = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
        advice = ": see that the disk has room, and run the command again" if may_be_full else ""
        raise ArenaError(f"{course.gradebook}: {error}{advice}") from None


class GradebookLost(ArenaError):
    """The gradebook is gone or damaged. The message gives the way back."""


def loss_error(course: Course, fault: str) -> GradebookLost:
    """Make the error for a lost gradebook, with advice on getting it back."""
    if newest := newest_whole(course):
        advice = (
            f"`arena restore` brings back the backup of {newest.taken:%Y-%m-%d %H:%M} UTC "
            "(`arena restore --empty` starts afresh)"
        )
    else:
        advice = (
            "there is no backup here, so put back a copy of your own, or run `arena restore --empty` "
            "and `arena build`, then enter the roster, deadlines and manual marks again"
        )
    return GradebookLost(f"{course.gradebook.name} {fault}: {advice}")


def newest_whole(course: Course) -> Backup | None:
    """Return the newest backup that is not damaged."""
    return next((each for each in reversed(backups(course)) if each.contents), None)


def has_gradebook(course: Course) -> bool:
    """Whether there is a gradebook. It is an error if there was one, and it is lost."""
    tables, fault = set(), "is missing"
    if course.gradebook.is_file():
        fault = "is empty"
        with explained_errors(course), closing(sqlite3.connect(course.gradebook, timeout=30)) as db:
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    if "assignment" not in tables:
        if backups(course) or subfolders(course.autograded):
            raise loss_error(course, fault)
        return False
    # Opening Formgrader is enough to put a new one in the place of one that was lost.
    if "arena_result" not in tables and backups(course):
        raise loss_error(course, "is not the one that arena last used, but one that nbgrader made")
    return True


def set_aside(course: Course) -> Path | None:
    """Move a damaged gradebook out of the way, with its journal. Returns where it is now."""
    book = course.gradebook
    names = (book.with_name(f"{book.name}.damaged-{number}") for number in count(1))
    place = next(name for name in names if not name.exists())
    for ending in ("", "-journal", "-wal", "-shm"):
        if (part := Path(f"{book}{ending}")).exists():
            part.rename(f"{place}{ending}")
    return place if place.exists() else None


def copy_database(content: bytes, target: Path) -> None:
    """Overwrite a database in place and in one transaction, so that Formgrader sees it."""
    with (
        closing(sqlite3.connect(":memory:")) as source,
        closing(sqlite3.connect(target, timeout=30)) as db,
    ):
        # SQLite opens no write-ahead database in memory, which these two bytes would make it.
        source.deserialize(content[:18] + b"\1\1" + content[20:])
        source.backup(db)
