"""Forget the grade of work that was collected by mistake."""

import sqlite3

from arena_grader.gradebook import find_assignment

_SUBMISSION = "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?"
_NOTEBOOKS = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({_SUBMISSION})"


def clear_grade(db: sqlite3.Connection, assignment: str, student: str) -> bool:
    """Returns False, and changes nothing, if a person has marked it. An extension stays."""
    key = find_assignment(db, assignment)["id"], student
    for table, marked in (
        ("grade", "coalesce(manual_score, extra_credit) IS NOT NULL"),
        ("comment", "manual_comment != ''"),
    ):
        query = f"SELECT 1 FROM {table} WHERE notebook_id IN ({_NOTEBOOKS}) AND {marked}"
        if db.execute(query, key).fetchone():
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
