"""What an instructor should know before handing out an assignment's grades."""

from collections import defaultdict

from arena_grader.course import LATE_MARK, Course
from arena_grader.course.late_policy import LatePolicy
from arena_grader.course.receipts import Receipt, kept_receipt
from arena_grader.gradebook import Database
from arena_grader.gradebook.deadlines import deadlines
from arena_grader.gradebook.freshness import regraded_by_nbgrader
from arena_grader.gradebook.lateness import hand_in_times, penalty_of
from arena_grader.gradebook.rubrics import scored_by_old_rubric
from arena_grader.gradebook.sharing import groups_of
from arena_grader.gradebook.standings import Standing, enrolled
from arena_grader.lms.downloads import adapter_of
from lambda_arena.text import listed


def caveats(course: Course, db: Database, name: str) -> list[str]:
    """Return a line for each reason why some scores may not be what the instructor expects."""
    graded = [row for row in enrolled(db, name) if row.score is not None]
    lines = _uneven_groups(course, name, graded)
    by_reason = defaultdict(list)
    for student, reason in untimed_work(course, db, name, graded).items():
        by_reason[reason].append(student)
    for reason, students in by_reason.items():
        lines.append(
            f"In {name}, the work of {listed(students)} is {reason}: "
            f"`arena collect {name} DOWNLOAD --times FILE` gives it a time."
        )
    if stock := regraded_by_nbgrader(course, db, name):
        lines.append(
            f"In {name}, nbgrader graded {listed(stock)} again, and it makes no repairs: "
            f"`arena grade {name}` brings back our scores."
        )
    if outdated := sorted({place[0] for place in scored_by_old_rubric(course, db, name)}):
        lines.append(
            f"In {name}, the rubric has changed since it scored {listed(outdated)}: "
            f"see `arena marks {name} --rescore --dry-run`."
        )
    return lines


def untimed_work(course: Course, db: Database, name: str, rows: list[Standing]) -> dict[str, str]:
    """Return a remark for each student who may be late, but has no time to be penalised by."""
    policy, times, found = penalty_of(course), hand_in_times(db, name), {}
    is_free = isinstance(policy, LatePolicy) and not policy.percent_per_day
    time_matters = deadlines(db, name)[0] is not None and not is_free
    for student in (row.id for row in rows if row.score is not None and row.id not in times):
        folder = course.submitted / student / name
        if (folder / LATE_MARK).exists():
            found[student] = "marked late, but has no time and so no penalty"
        elif time_matters and not adapter_of((kept_receipt(folder) or Receipt()).system).marks_late:
            found[student] = "perhaps late, but has no time and so no penalty"
    return found


def _uneven_groups(course: Course, name: str, graded: list[Standing]) -> list[str]:
    groups, scores = groups_of(course, name), defaultdict[str, dict[str, float | None]](dict)
    for row in graded:
        if row.id in groups:
            scores[groups[row.id][0]][row.id] = row.score
    return [
        f"In {name}, scores differ within {group}: "
        + ", ".join(f"{student} {score:g}" for student, score in members.items())
        for group, members in scores.items()
        if len(set(members.values())) > 1
    ]
