"""Whether the gradebook still speaks of the work and the tests that are here now."""

import sqlite3

from arena_grader.assignment import load_assignment
from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.files import folder_digest
from arena_grader.standings import standings
from lambda_arena.handin.layout import listed


def refuse_stale_grades(course: Course, db: sqlite3.Connection, name: str) -> None:
    graded = {row.id for row in standings(db, name) if row.status != "missing"}
    rows = db.execute("SELECT student, fingerprint FROM arena_result WHERE assignment = ?", (name,))
    # A fingerprint starts with the digests of the work and of the tests.
    known = {student: fingerprint.split() for student, fingerprint in rows if fingerprint}
    students = course.submitters(name)
    waiting = [
        student
        for student in students
        if student not in graded
        or (
            student in known
            and known[student][0] != folder_digest(course.submitted / student / name, LIBRARY)
        )
    ]
    if waiting:
        raise ArenaError(f"{name} has new work from {listed(waiting)}: run `arena grade` first")
    tests = {known[student][1] for student in students if student in known}
    try:
        is_current = not tests or tests == {load_assignment(course, db, name).digest}
    except ArenaError:
        return  # edits that have not been built yet change no grade
    if not is_current:
        raise ArenaError(f"{name} has changed since it was graded: run `arena grade` first")
