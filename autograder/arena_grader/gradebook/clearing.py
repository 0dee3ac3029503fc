"""Forget the grade of work that was collected by mistake."""

import sqlite3

from arena_grader.gradebook import find_assignment

_SUBMISSION = "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
_NOTEBOOKS = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({_SUBMISSION})"


def clear_grade(db: sqlite3.Connection, assignment: str, student: str) -> bool:
    """Delete a student's grade, but not their extension.

    If a person has marked the work, change nothing and return False.
    """
    key = find_assignment(db, assignment)["id"], student
    marked = db.execute(
        "SELECT 1 FROM (SELECT assignment, student FROM comments UNION SELECT assignment, student "
        "FROM grades WHERE coalesce(manual_score, extra_credit) NOT NULL) "
        "WHERE assignment = ? AND student = ?",
        (assignment, student),
    )
    if marked.fetchone():
        return False
    db.execute(
        "DELETE FROM arena_result WHERE assignment = ? AND student = ?", (assignment, student)
    )
    db.execute(f"UPDATE grade SET auto_score = NULL WHERE notebook_id IN ({_NOTEBOOKS})", key)
    db.execute(f"UPDATE submitted_assignment SET timestamp = NULL WHERE id IN ({_SUBMISSION})", key)
    if not db.execute(f"{_SUBMISSION} AND extension IS NOT NULL", key).fetchone():
        for table in ("grade", "comment"):
            db.execute(f"DELETE FROM {table} WHERE notebook_id IN ({_NOTEBOOKS})", key)
        db.execute(f"DELETE FROM submitted_notebook WHERE id IN ({_NOTEBOOKS})", key)
        db.execute(f"DELETE FROM submitted_assignment WHERE id IN ({_SUBMISSION})", key)
    return True
