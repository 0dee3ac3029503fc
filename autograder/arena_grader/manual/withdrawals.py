"""Take back one grade, or drop a student. Both can be undone, since nothing is deleted."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import Database, connect, exclusions
from arena_grader.gradebook.lateness import apply_penalties
from arena_grader.gradebook.lookup import find_student
from arena_grader.gradebook.standings import Standing, standings
from arena_grader.grading.batch import refuse_if_left_out


@dataclass
class Withdrawal:
    """What withdrawing a grade, or undoing that, changed."""

    student: str
    score: float | None  # the one that was taken back, or that is back
    is_news: bool  # False if that was so already


@dataclass
class Dropping:
    """What dropping students, or undoing that, changed."""

    changed: list[str]
    unchanged: list[str]  # who already were as asked
    dropped: list[str]  # everyone who now is


def withdraw(course: Course, name: str, student: str, undo: bool = False) -> Withdrawal:
    """Stop counting the work that a student has in submitted/ now. Other work will count."""
    course.assignments(name)
    with course.lock(), connect(course) as db:
        student = find_student(course, db, student)
        refuse_if_left_out(db, [], student)
        apply_penalties(course, db, name)
        before = standing_of(db, name, student)
        pages = course.feedback / student / name
        # Left in feedback/, they would still be handed back.
        aside = course.private / "withdrawn" / student / name
        if undo:
            with db:
                exclusions.reinstate(db, name, student)
            if before.is_withdrawn:
                _move(aside, pages)
            return Withdrawal(student, standing_of(db, name, student).score, before.is_withdrawn)
        has_work = student in exclusions.students_to_grade(course, db, name)
        is_news = has_work or before.status != "missing"
        if not (is_news or before.is_withdrawn):
            raise ArenaError(f"{student} has no work and no grade in {name}")
        if is_news:
            with db:
                exclusions.withdraw(course, db, name, student)
        _move(pages, aside)
        return Withdrawal(student, before.score, is_news)


def standing_of(db: Database, name: str, student: str) -> Standing:
    """Return one student's standing, which is empty if the gradebook does not know them yet."""
    return next(
        (row for row in standings(db, name) if row.id == student), Standing({"id": student})
    )


def _move(folder: Path, place: Path) -> None:
    if folder.is_dir():
        shutil.rmtree(place, ignore_errors=True)
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, place)


def drop(course: Course, students: Sequence[str] | str = (), undo: bool = False) -> Dropping:
    """Drop these students, or with `undo` bring them back. With none, only list who is dropped."""
    typed = [students] if isinstance(students, str) else students
    if undo and not typed:
        raise ArenaError("say whom to bring back: `arena drop` lists who is dropped")
    with course.lock(), connect(course) as db:
        chosen = {find_student(course, db, each) for each in typed}
        dropped = exclusions.dropped_students(db)
        changed = chosen & dropped if undo else chosen - dropped
        with db:
            for student in changed:
                exclusions.set_dropped(db, student, not undo)
        return Dropping(sorted(changed), sorted(chosen - changed), sorted(dropped ^ changed))
