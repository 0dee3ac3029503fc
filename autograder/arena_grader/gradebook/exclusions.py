"""Dropped students and withdrawn grades. Their rows and files all stay, and only stop counting."""

import os
import sqlite3
from pathlib import Path

from arena_grader.course import LIBRARY, Course
from arena_grader.course.receipts import work_digest
from arena_grader.formats.files import list_files


def dropped_students(db: sqlite3.Connection) -> set[str]:
    """Return who is dropped, or was taken out by `nbgrader db student remove` once graded."""
    rows = db.execute(
        "SELECT student FROM arena_result EXCEPT SELECT id FROM student "
        "UNION SELECT student FROM arena_dropped"
    )
    return {student for (student,) in rows}


def enrolled_students(db: sqlite3.Connection) -> set[str]:
    """Return every student in the gradebook who is not dropped."""
    return {student for (student,) in db.execute("SELECT id FROM student")} - dropped_students(db)


def set_dropped(db: sqlite3.Connection, student: str, is_dropped: bool) -> None:
    """Drop a student, or bring them back."""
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
    """Record that the student's present work does not count."""
    work = _work_digest(course.submitted / student / assignment)
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
    db.execute("REPLACE INTO arena_withdrawn VALUES (?, ?, ?)", (assignment, student, work))


def reinstate(db: sqlite3.Connection, assignment: str, student: str) -> None:
    """Let the student's work count again."""
    db.execute(
        "DELETE FROM arena_withdrawn WHERE assignment = ? AND student = ?", (assignment, student)
    )


def students_to_grade(course: Course, db: sqlite3.Connection, assignment: str) -> list[str]:
    """List the students with work in submitted/ that is neither dropped nor withdrawn."""
    left_out, withdrawn = dropped_students(db), withdrawals(db, assignment)
    for student, work in withdrawn.items():
        if work == _work_digest(course.submitted / student / assignment):
            left_out.add(student)
    return [student for student in course.submitters(assignment) if student not in left_out]


def _work_digest(folder: Path) -> str:
    """Hash the work without its hand-in time."""
    files = list_files(folder, skip=LIBRARY)
    return work_digest(
        {
            name: path.read_bytes() if os.access(path, os.R_OK) else b""
            for name, path in files.items()
        }
    )
