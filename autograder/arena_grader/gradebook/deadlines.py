"""Deadlines and extensions, kept where nbgrader keeps them: in UTC, with no zone attached."""

import sqlite3
from datetime import datetime

from arena_grader.course import ArenaError, Course
from arena_grader.formats.times import for_gradebook
from arena_grader.gradebook import find_assignment
from arena_grader.gradebook.lookup import find_student
from arena_grader.gradebook.recording import Recorder, Result

EPOCH = datetime(1970, 1, 1)  # the gradebook stores an extension as this plus its length


def deadlines(db: sqlite3.Connection, name: str) -> tuple[datetime | None, dict[str, datetime]]:
    """Return the class's deadline, and that of each student who has an extension."""
    row = find_assignment(db, name)
    if not row["duedate"]:
        return None, {}
    extended = db.execute(
        "SELECT student_id, extension FROM submitted_assignment "
        "WHERE assignment_id = ? AND extension IS NOT NULL ORDER BY student_id",
        (row["id"],),
    )
    own = {student: own_deadline(row["duedate"], length) for student, length in extended}
    return own_deadline(row["duedate"], None), own


def own_deadline(duedate: str, extension: str | None) -> datetime:
    """Add an extension to a due date, given both as the gradebook stores them."""
    extended = datetime.fromisoformat(extension) if extension else EPOCH
    return datetime.fromisoformat(duedate) + (extended - EPOCH)


def set_deadline(
    db: sqlite3.Connection, name: str, instant: datetime | None
) -> dict[str, datetime]:
    """Set or remove the class's deadline. Returns the extensions that this made needless."""
    # nbgrader keeps an extension as a length, but the student was promised a day.
    _, promised = deadlines(db, name)
    db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", (for_gradebook(instant), name))
    kept = {who: deadline for who, deadline in promised.items() if instant and deadline > instant}
    for student in promised:
        _store_extension(db, name, student, kept.get(student))
    return {who: deadline for who, deadline in promised.items() if who not in kept}


def extend(
    course: Course, db: sqlite3.Connection, name: str, student: str, instant: datetime | None
) -> None:
    """Give one student their own deadline, or with None take it away."""
    row = find_assignment(db, name)
    student = find_student(course, db, student)
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
    if not row["duedate"]:
        raise ArenaError(f"{name} has no deadline to extend: set that first")
    if instant and instant < datetime.fromisoformat(row["duedate"]):
        raise ArenaError(f"{instant} UTC is before the deadline, {row['duedate'][:19]} UTC")
    if instant and not _store_extension(db, name, student, instant):
        Recorder(db, name).open_submission(student, Result())
    _store_extension(db, name, student, instant)


def _store_extension(
    db: sqlite3.Connection, name: str, student: str, instant: datetime | None
) -> bool:
    """Returns whether the student has a submission to hold it."""
    row = find_assignment(db, name)
    length = EPOCH + (instant - datetime.fromisoformat(row["duedate"])) if instant else None
    stored = db.execute(
        "UPDATE submitted_assignment SET extension = ? WHERE assignment_id = ? AND student_id = ?",
        (for_gradebook(length), row["id"], student),
    )
    return stored.rowcount > 0
