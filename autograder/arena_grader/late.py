"""Late penalties, worked out from the gradebook alone, so that they never need a regrade."""

import sqlite3
from collections.abc import Callable
from datetime import datetime

from arena_grader.course import Course
from arena_grader.gradebook import find_assignment

Penalty = Callable[[str, float, float], float | None]
"""From a student, a score and the seconds late, the points to take off."""

EPOCH = datetime(1970, 1, 1)  # the gradebook stores an extension as this plus its length


def apply_penalties(course: Course, db: sqlite3.Connection, assignment: str) -> None:
    row = find_assignment(db, assignment)
    notebooks = db.execute(
        "SELECT n.id, student_id, timestamp, extension, late_submission_penalty FROM submitted_notebook n "
        "JOIN submitted_assignment s ON s.id = n.assignment_id WHERE s.assignment_id = ?",
        (row["id"],),
    ).fetchall()
    penalty_for = None
    for notebook, student, timestamp, extension, before in notebooks:
        penalty = None
        if timestamp and row["duedate"]:
            late = datetime.fromisoformat(timestamp) - datetime.fromisoformat(row["duedate"])
            seconds = (
                late - (datetime.fromisoformat(extension or "1970-01-01") - EPOCH)
            ).total_seconds()
            if seconds > 0:
                penalty_for = penalty_for or _policy(course)
                (score,) = db.execute(
                    "SELECT total(coalesce(manual_score, auto_score) + coalesce(extra_credit, 0)) "
                    "FROM grade WHERE notebook_id = ?",
                    (notebook,),
                ).fetchone()
                penalty = penalty_for(student, score, seconds)
                penalty = penalty and min(max(penalty, 0), score)
        if penalty != before:
            db.execute(
                "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
                (penalty, notebook),
            )


def _policy(course: Course) -> Penalty:
    from arena_grader import stock

    return stock.late_plugin(course)
