"""Late penalties, worked out from the gradebook alone, so that they never need a regrade."""

import sqlite3
from datetime import datetime
from typing import NamedTuple

from arena_grader.course import ArenaError, Course
from arena_grader.course.late_policy import OUR_PLUGIN, LatePolicy, Penalty, configured_penalty
from arena_grader.gradebook import find_assignment
from arena_grader.gradebook.sharing import share_marks

EPOCH = datetime(1970, 1, 1)  # the gradebook stores an extension as this plus its length
STOCK_PLUGIN = (
    "nbgrader.plugins.LateSubmissionPlugin",
    "nbgrader.plugins.latesubmission.LateSubmissionPlugin",
)


class LateWork(NamedTuple):
    """Both times are in UTC, with no zone attached."""

    handed_in: datetime
    deadline: datetime  # the student's own
    is_extended: bool

    @property
    def seconds(self) -> float:
        return (self.handed_in - self.deadline).total_seconds()


def penalty_of(course: Course) -> Penalty:
    """The course's late policy: ours, or a plug-in of its own."""
    plugin = course.setting("AssignLatePenalties", "plugin_class", None)
    if plugin != OUR_PLUGIN and course.setting("Arena", "late_policy", {}).get("percent_per_day"):
        raise ArenaError(
            f"nbgrader would ignore c.Arena.late_policy: "
            f'set c.AssignLatePenalties.plugin_class = "{OUR_PLUGIN}"'
        )
    if plugin in (None, OUR_PLUGIN, *STOCK_PLUGIN):
        return configured_penalty(course.config)
    from arena_grader.course import stock

    return stock.late_plugin(course)


def home_zones(course: Course) -> list[str]:
    """Those that a timestamp's abbreviation may stand for. The exchange writes in the first."""
    zones = (course.setting(section, "timezone", None) for section in ("Exchange", "Arena"))
    return [zone for zone in zones if zone and "/" in zone]


def deadlines(
    db: sqlite3.Connection, assignment: str
) -> tuple[datetime | None, dict[str, datetime]]:
    """The class's, and each student's own where the gradebook has one."""
    row = find_assignment(db, assignment)
    if not row["duedate"]:
        return None, {}
    rows = db.execute(
        "SELECT student_id, extension FROM submitted_assignment WHERE assignment_id = ?",
        (row["id"],),
    )
    own = {student: own_deadline(row["duedate"], extension) for student, extension in rows}
    return own_deadline(row["duedate"], None), own


def seconds_late(db: sqlite3.Connection, assignment: str) -> dict[str, float]:
    return {student: work.seconds for student, work in late_work(db, assignment).items()}


def late_work(db: sqlite3.Connection, assignment: str) -> dict[str, LateWork]:
    """For each student who handed in after their own deadline."""
    row = find_assignment(db, assignment)
    late = {}
    for student, timestamp, extension in db.execute(
        "SELECT student_id, timestamp, extension FROM submitted_assignment WHERE assignment_id = ?",
        (row["id"],),
    ):
        if timestamp and row["duedate"]:
            deadline = own_deadline(row["duedate"], extension)
            is_extended = deadline != own_deadline(row["duedate"], None)
            late[student] = LateWork(datetime.fromisoformat(timestamp), deadline, is_extended)
    return {student: work for student, work in late.items() if work.seconds > 0}


def own_deadline(duedate: str, extension: str | None) -> datetime:
    extended = datetime.fromisoformat(extension) if extension else EPOCH
    return datetime.fromisoformat(duedate) + (extended - EPOCH)


def apply_penalties(course: Course, db: sqlite3.Connection, assignment: str) -> None:
    """Bring each stored penalty up to date with the marks, the deadline and the policy."""
    share_marks(course, db, assignment)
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
