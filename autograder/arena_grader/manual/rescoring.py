"""Score ticked answers again after their rubric has changed."""

from dataclasses import dataclass

from arena_grader.course import Course
from arena_grader.gradebook import connect
from arena_grader.gradebook.changes import Change
from arena_grader.gradebook.connection import copy_in_memory
from arena_grader.gradebook.lateness import apply_penalties
from arena_grader.gradebook.rubrics import apply_rubric, read_rubrics, scored_by_old_rubric
from arena_grader.gradebook.standings import enrolled


@dataclass
class Rescored:
    """What a changed rubric does to the class."""

    changes: list[Change]  # of students' totals
    reworded: list[str]  # the students whose comments change, but not their totals
    overruled: list[str]  # those with a mark that a person typed over the ticks' sum, which stays


def rescore(course: Course, name: str, dry_run: bool = False) -> Rescored:
    """Bring marks and comments in line with rubrics/<name>.toml. With `dry_run`, only report."""
    course.assignments(name)
    with course.lock(), (copy_in_memory if dry_run else connect)(course) as db:
        read_rubrics(course, db, name)  # names a mistake in the file, even if nothing is ticked yet
        apply_penalties(course, db, name)
        before, outdated = enrolled(db, name), scored_by_old_rubric(course, db, name)
        with db:
            for place, (mark, rubric) in outdated.items():
                apply_rubric(db, name, place, mark, rubric)
        apply_penalties(course, db, name)
        pairs = list(zip(before, enrolled(db, name), strict=True))
    overruled = {at[0] for at, (mark, _) in outdated.items() if mark.manual != mark.rubric_score}
    return Rescored(
        [Change(was.id, was.score, now.score) for was, now in pairs if was.score != now.score],
        [was.id for was, now in pairs if was.score == now.score and was.comments != now.comments],
        [was.id for was in before if was.id in overruled],
    )
