"""Dropped students and withdrawn grades. Their rows and files all stay, and only stop counting."""

import os
import sqlite3
from pathlib import Path

from arena_grader.course import LATE_MARK, LIBRARY, TRAVELLING, Course
from arena_grader.formats.files import digest_of, list_files


def dropped_students(db: sqlite3.Connection) -> set[str]:
    """With those whom `nbgrader db student remove` took out after we had graded them."""
    rows = db.execute(
        "SELECT student FROM arena_result EXCEPT SELECT id FROM student "
        "UNION SELECT student FROM arena_dropped"
    )
    return {student for (student,) in rows}


def set_dropped(db: sqlite3.Connection, student: str, is_dropped: bool) -> None:
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
    if is_dropped:
        db.execute("INSERT OR IGNORE INTO arena_dropped VALUES (?)", (student,))
    else:
        db.execute("DELETE FROM arena_dropped WHERE student = ?", (student,))


def withdrawals(db: sqlite3.Connection, assignment: str) -> dict[str, str]:
    """For each student, the digest of the work that does not count."""
    rows = db.execute(
        "SELECT student, work FROM arena_withdrawn WHERE assignment = ?", (assignment,)
    )
    return dict(rows.fetchall())


def withdraw(course: Course, db: sqlite3.Connection, assignment: str, student: str) -> None:
    work = _work_digest(course.submitted / student / assignment)
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
    db.execute(
        "INSERT INTO arena_withdrawn VALUES (?, ?, ?) "
        "ON CONFLICT (assignment, student) DO UPDATE SET work = excluded.work",
        (assignment, student, work),
    )


def reinstate(db: sqlite3.Connection, assignment: str, student: str) -> None:
    db.execute(
        "DELETE FROM arena_withdrawn WHERE assignment = ? AND student = ?", (assignment, student)
    )


def students_to_grade(course: Course, db: sqlite3.Connection, assignment: str) -> list[str]:
    """Those whose work in submitted/ counts."""
    dropped, withdrawn = dropped_students(db), withdrawals(db, assignment)
    return [
        student
        for student in course.submitters(assignment)
        if student not in dropped
        and not (
            student in withdrawn
            and withdrawn[student] == _work_digest(course.submitted / student / assignment)
        )
    ]


def _work_digest(folder: Path) -> str:
    """The same files with another hand-in time are the same work."""
    files = list_files(folder, skip=LIBRARY)
    return digest_of(
        {
            name: path.read_bytes() if os.access(path, os.R_OK) else b""
            for name, path in files.items()
            if name not in (*TRAVELLING, LATE_MARK)
        }
    )
