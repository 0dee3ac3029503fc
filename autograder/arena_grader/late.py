"""Late penalties, worked out from the gradebook alone, so that they never need a regrade."""

import math
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from traitlets.config import Config

from arena_grader.course import CONFIG_NAME, ArenaError, Course
from arena_grader.gradebook import find_assignment

Penalty = Callable[[str, float, float], float | None]
"""From a student, a score and the seconds late, the points to take off."""

OUR_PLUGIN = "arena_grader.stock.LatePolicy"
EPOCH = datetime(1970, 1, 1)  # the gradebook stores an extension as this plus its length


@dataclass(frozen=True)
class LatePolicy:
    grace_minutes: float = 0
    percent_per_day: float = 0

    def __call__(self, student: str, score: float, seconds_late: float) -> float | None:
        if seconds_late <= self.grace_minutes * 60 or not self.percent_per_day:
            return None
        return score * math.ceil(seconds_late / 86400) * self.percent_per_day / 100


def configured_penalty(config: Config) -> Penalty:
    if config.get("LateSubmissionPlugin", {}).get("penalty_method") == "zero":  # nbgrader's own
        return LatePolicy(percent_per_day=100)
    try:
        policy = LatePolicy(**config.get("Arena", {}).get("late_policy", {}))
        if policy.grace_minutes >= 0 and 0 <= policy.percent_per_day <= 100:
            return policy
    except TypeError:
        pass
    raise ArenaError(
        f"c.Arena.late_policy in {CONFIG_NAME} must look like "
        f'{{"grace_minutes": 15, "percent_per_day": 10}}'
    )


def penalty_of(course: Course) -> Penalty:
    plugin = course.setting("AssignLatePenalties", "plugin_class", None)
    if plugin != OUR_PLUGIN and course.setting("Arena", "late_policy", {}).get("percent_per_day"):
        raise ArenaError(
            f"nbgrader would ignore c.Arena.late_policy: "
            f'set c.AssignLatePenalties.plugin_class = "{OUR_PLUGIN}"'
        )
    if plugin in (None, OUR_PLUGIN):
        return configured_penalty(course.config)
    from arena_grader import stock

    return stock.late_plugin(course)


def seconds_late(db: sqlite3.Connection, assignment: str) -> dict[str, float]:
    """For each student who handed in after their own deadline."""
    row = find_assignment(db, assignment)
    late = {}
    for student, timestamp, extension in db.execute(
        "SELECT student_id, timestamp, extension FROM submitted_assignment WHERE assignment_id = ?",
        (row["id"],),
    ):
        if timestamp and row["duedate"]:
            late[student] = (
                datetime.fromisoformat(timestamp) - own_deadline(row["duedate"], extension)
            ).total_seconds()
    return {student: seconds for student, seconds in late.items() if seconds > 0}


def own_deadline(duedate: str, extension: str | None) -> datetime:
    extended = datetime.fromisoformat(extension) if extension else EPOCH
    return datetime.fromisoformat(duedate) + (extended - EPOCH)


def apply_penalties(course: Course, db: sqlite3.Connection, assignment: str) -> None:
    late = seconds_late(db, assignment)
    penalty_for = penalty_of(course) if late else LatePolicy()
    notebooks = db.execute(
        "SELECT n.id, student_id, late_submission_penalty, "
        "total(coalesce(manual_score, auto_score) + coalesce(extra_credit, 0)) "
        "FROM submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id "
        "JOIN grade ON grade.notebook_id = n.id WHERE s.assignment_id = ? GROUP BY n.id",
        (find_assignment(db, assignment)["id"],),
    ).fetchall()
    with db:
        for notebook, student, before, score in notebooks:
            penalty = penalty_for(student, score, late[student]) if student in late else None
            penalty = penalty and min(max(penalty, 0), score)
            if penalty != before:
                db.execute(
                    "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
                    (penalty, notebook),
                )
