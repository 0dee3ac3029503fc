"""Set and read deadlines."""

from dataclasses import dataclass
from datetime import datetime

from arena_grader.course import Course
from arena_grader.course.late_policy import Penalty
from arena_grader.formats.times import in_utc, read_instant
from arena_grader.gradebook import connect
from arena_grader.gradebook.deadlines import deadlines, extend, set_deadline
from arena_grader.gradebook.lateness import apply_penalties, penalty_of


@dataclass
class Deadlines:
    """An assignment's deadline, its extensions and the course's late policy."""

    understood: datetime | None  # with its zone; the other times are in UTC, with none attached
    due: datetime | None
    extensions: dict[str, datetime]
    removed: dict[str, datetime]  # extensions that the new deadline overtook
    policy: Penalty


def set_due(course: Course, name: str, when: str = "", student: str | None = None) -> Deadlines:
    """Set the deadline, or one student's extension, and return all the deadlines.

    An empty `when` changes nothing, and "none" takes the deadline or extension away.
    """
    course.assignments(name)
    policy, moment, removed = penalty_of(course), None, {}
    if when.lower() not in ("", "none"):
        moment = read_instant(when, course.setting("Arena", "timezone", None))
    with course.lock(), connect(course) as db:
        if when:
            with db:
                instant = in_utc(moment) if moment else None
                if student:
                    extend(course, db, name, student, instant)
                else:
                    removed = set_deadline(db, name, instant)
            apply_penalties(course, db, name)
        return Deadlines(moment, *deadlines(db, name), removed, policy)
