"""Where each assignment stands, and what to do next. Nothing here writes."""

import os
import shlex
from dataclasses import dataclass, field
from datetime import UTC, datetime

from arena_grader.course import ArenaError, Course
from arena_grader.formats.files import last_change
from arena_grader.gradebook import Database, built_assignments
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.backups import has_gradebook
from arena_grader.gradebook.connection import copy_in_memory
from arena_grader.gradebook.deadlines import deadlines
from arena_grader.gradebook.exclusions import enrolled_students, students_to_grade
from arena_grader.gradebook.freshness import (
    fingerprints,
    graded_by_other_tests,
    regraded_by_nbgrader,
    with_new_work,
)
from arena_grader.gradebook.handed_back import grade_states, last_handed_back
from arena_grader.gradebook.markers import MarkerProgress, marker_progress
from arena_grader.gradebook.rubrics import scored_by_old_rubric


@dataclass
class AssignmentStatus:
    """One assignment's line of `arena status`. The lists hold students' ids."""

    assignment: str
    next_command: str = ""  # empty if there is nothing to do
    due: datetime | None = None  # in UTC, with no zone attached
    collected: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)  # their work is ungradable
    stale: list[str] = field(default_factory=list)  # work or tests have changed since grading
    unmarked: list[str] = field(default_factory=list)
    # Whose grade has changed since each was written. None if it has not been.
    old_feedback: list[str] | None = None
    old_export: list[str] | None = None
    markers: list[MarkerProgress] = field(default_factory=list)
    problem: str = ""  # what is wrong with its source or its rubric


def status(course: Course, only: str | None = None) -> list[AssignmentStatus]:
    """Sum up every assignment, or `only` one, without changing anything."""
    names = course.assignments(only)
    found = {name: AssignmentStatus(name, _command("build", name)) for name in names}
    if has_gradebook(course):
        with copy_in_memory(course) as db:
            for name in found.keys() & built_assignments(db):
                try:
                    _fill_in(course, db, found[name])
                except ArenaError as error:
                    found[name].problem = str(error)
    return list(found.values())


def _fill_in(course: Course, db: Database, row: AssignmentStatus) -> None:
    """Count first, so that the counts are there even if the source or the rubric then fails."""
    name = row.assignment
    students, grades = students_to_grade(course, db, name), grade_states(course, db, name)
    known = fingerprints(db, name)
    row.due, row.markers = deadlines(db, name)[0], marker_progress(db, name)
    row.collected = sorted({*students, *grades})
    row.missing = sorted(enrolled_students(db).difference(row.collected))
    row.damaged = [student for student, grade in grades.items() if grade.is_ungradable]
    row.unmarked = [student for student, grade in grades.items() if grade.is_unmarked]
    touched = [each for each in students if each not in grades or _is_touched(course, each, name)]
    row.stale = with_new_work(course, name, touched, grades, known)

    feedback, export = (last_handed_back(course, name, each) for each in ("feedback", "export"))
    digests = {student: grade.digest for student, grade in grades.items()}
    if feedback:
        row.old_feedback = [
            student
            for student, digest in digests.items()
            if feedback.digests.get(student) != digest
            or not os.path.isdir(f"{course.feedback}/{student}/{name}")
        ]
    if export:
        row.old_export = sorted(
            {student for student, _ in export.digests.items() ^ digests.items()}
        )

    tests = load_assignment(course, db, name).digest
    # Where nbgrader has changed a score, the feedback is out of date too: the others need no look.
    suspects = set(students) if row.old_feedback is None else set(students) & set(row.old_feedback)
    regraded = regraded_by_nbgrader(course, db, name, suspects)
    row.stale = sorted({*row.stale, *graded_by_other_tests(students, tests, known), *regraded})
    row.next_command = _command("marks", name, "--rescore", "--dry-run")
    if row.stale or not scored_by_old_rubric(course, db, name):
        row.next_command = _next_command(row, export.command if export else "")


def _is_touched(course: Course, student: str, name: str) -> bool:
    """Whether any file has changed since it was graded, by its dates: hashing them all is slow."""
    try:
        graded = os.stat(f"{course.autograded}/{student}/{name}").st_mtime_ns
        return last_change(f"{course.submitted}/{student}/{name}") >= graded
    except OSError:
        return True


def _next_command(row: AssignmentStatus, last_export: str) -> str:
    name = row.assignment
    if not row.collected:
        is_open = row.due and row.due.replace(tzinfo=UTC) > datetime.now(UTC)
        return "" if is_open else _command("collect", name, "DOWNLOAD")
    if row.stale:
        return _command("grade", name)
    if row.unmarked:
        is_out = any(each.marked < each.answers for each in row.markers)
        return _command("marks", name, *(["SHEET..."] if is_out else ["--split", "NAME,NAME"]))
    if row.old_feedback != []:
        return _command("feedback", name)
    if row.old_export != []:
        return last_export or _command("export", name, "-o", f"{name}-grades.csv")
    return ""


def _command(*words: str) -> str:
    return shlex.join(["arena", *words])
