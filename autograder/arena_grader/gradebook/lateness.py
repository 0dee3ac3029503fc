"""Late penalties, worked out from the gradebook alone, so that they never need a regrade."""

import sqlite3
from datetime import datetime
from typing import NamedTuple

from arena_grader.course import ArenaError, Course
from arena_grader.course.late_policy import OUR_PLUGIN, LatePolicy, Penalty, configured_penalty
from arena_grader.gradebook import find_assignment
from arena_grader.gradebook.deadlines import deadlines
from arena_grader.gradebook.sharing import share_marks

STOCK_PLUGIN = (
    "nbgrader.plugins.LateSubmissionPlugin",
    "nbgrader.plugins.latesubmission.LateSubmissionPlugin",
)


class LateWork(NamedTuple):
    """When late work came and when it was due, in UTC with no zone attached."""

    handed_in: datetime
    deadline: datetime  # the student's own
    is_extended: bool

    @property
    def seconds(self) -> float:
        """How late it was."""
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
    """Return the course's zones, which say what an abbreviation in a timestamp means."""
    zones = (course.setting(section, "timezone", None) for section in ("Exchange", "Arena"))
    return [zone for zone in zones if zone and "/" in zone]


def seconds_late(db: sqlite3.Connection, assignment: str) -> dict[str, float]:
    """Return how late each student was who handed in after their own deadline."""
    return {student: work.seconds for student, work in late_work(db, assignment).items()}


def late_work(db: sqlite3.Connection, assignment: str) -> dict[str, LateWork]:
    """Return the times of each student who handed in after their own deadline."""
    due, extended = deadlines(db, assignment)
    return {
        student: LateWork(time, extended.get(student, due), student in extended)
        for student, time in hand_in_times(db, assignment).items()
        if due and time > extended.get(student, due)
    }


def hand_in_times(db: sqlite3.Connection, assignment: str) -> dict[str, datetime]:
    """Return when each student handed in, for the graded work that has a time."""
    rows = db.execute(
        "SELECT student_id, timestamp FROM submitted_assignment "
        "WHERE assignment_id = ? AND timestamp NOT NULL",
        (find_assignment(db, assignment)["id"],),
    )
    return {student: datetime.fromisoformat(time) for student, time in rows}


def apply_penalties(course: Course, db: sqlite3.Connection, assignment: str) -> None:
    """Bring each stored penalty up to date with the marks, the deadline and the policy."""
    share_marks(course, db, assignment)
    late = seconds_late(db, assignment)
    penalty_for = penalty_of(course) if late else LatePolicy()
    notebooks = db.execute(
        "SELECT notebook_id, student, penalty, "
        "total(coalesce(manual_score, auto_score) + coalesce(extra_credit, 0)) "
        "FROM grades WHERE assignment = ? GROUP BY notebook_id",
        (assignment,),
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
