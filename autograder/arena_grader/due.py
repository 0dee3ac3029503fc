"""`arena due`: deadlines and extensions, kept where nbgrader keeps them."""

import sqlite3
from datetime import datetime

from arena_grader.course import ArenaError, Course
from arena_grader.grade.recording import Recorder
from arena_grader.grade.submission import Result
from arena_grader.gradebook import connect, find_assignment
from arena_grader.late import EPOCH, LatePolicy, apply_penalties, own_deadline, penalty_of
from arena_grader.people import Directory, Person
from arena_grader.times import for_gradebook, in_utc, read_instant


def set_due(course: Course, name: str, when: str, student: str | None = None) -> None:
    """An empty `when` only shows what is set; "none" takes it away."""
    course.assignments(name)
    policy = penalty_of(course)
    moment = (
        None
        if when.lower() in ("", "none")
        else read_instant(when, course.setting("Arena", "timezone", None))
    )
    with course.lock(), connect(course) as db:
        if when:
            with db:
                instant = in_utc(moment) if moment else None
                if student:
                    _extend(course, db, name, student, instant)
                else:
                    _set_deadline(db, name, instant)
            apply_penalties(course, db, name)
        if moment:
            print(f"Understood: {moment:%A %Y-%m-%d %H:%M:%S %z}")
        duedate = find_assignment(db, name)["duedate"]
        print(f"{name} is due {duedate[:19]} UTC" if duedate else f"{name} has no deadline")
        for who, deadline in _extensions(db, name).items():
            print(f"  for {who}: {deadline} UTC")
    if isinstance(policy, LatePolicy) and duedate:
        print(
            f"Late work loses {policy.percent_per_day:g}% a day, "
            f"after {policy.grace_minutes:g} minutes' grace."
            if policy.percent_per_day
            else "Late work loses nothing: see c.Arena.late_policy in nbgrader_config.py."
        )


def _extensions(db: sqlite3.Connection, name: str) -> dict[str, datetime]:
    row = find_assignment(db, name)
    extended = db.execute(
        "SELECT student_id, extension FROM submitted_assignment "
        "WHERE assignment_id = ? AND extension IS NOT NULL ORDER BY student_id",
        (row["id"],),
    )
    return {who: own_deadline(row["duedate"], length) for who, length in extended if row["duedate"]}


def _set_deadline(db: sqlite3.Connection, name: str, instant: datetime | None) -> None:
    # nbgrader keeps an extension as a length, but the student was promised a day.
    promised = _extensions(db, name)
    db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", (for_gradebook(instant), name))
    for student, deadline in promised.items():
        kept = instant is not None and deadline > instant
        _store_extension(db, name, student, deadline if kept else None)
        if not kept:
            print(
                f"Removed {student}'s extension, to {deadline} UTC: it no longer extends anything."
            )


def _extend(
    course: Course, db: sqlite3.Connection, name: str, student: str, instant: datetime | None
) -> None:
    row = find_assignment(db, name)
    if student in course.submitters(name):
        db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
    found = Directory(db).candidates(Person(student, [("login", student), ("email", student)]))
    if len(found) != 1:
        raise ArenaError(f"there is no student {student!r}: ids are in `arena export`")
    student = found.pop()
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
