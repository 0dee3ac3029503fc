"""Whether the gradebook still speaks of the work and the tests that are here now."""

import sqlite3
import sys
from functools import cache
from pathlib import Path

import arena_grader
import lambda_arena
from arena_grader.assignment import load_assignment
from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.files import Files, digest_of, folder_digest, read_files
from arena_grader.standings import standings
from lambda_arena.marking.layout import listed


@cache
def grader_digest() -> str:
    """Any change to the grader, the library or Python regrades."""
    packages = [Path(str(package.__file__)).parent for package in (arena_grader, lambda_arena)]
    code = {package.name: digest_of(read_files(package, skip="kit")) for package in packages}
    return digest_of({"code": repr((code, sys.version)).encode()})


def notebooks_digest(files: Files) -> str:
    return digest_of({name: content for name, content in files.items() if name.endswith(".ipynb")})


def sealed_notebooks(db: sqlite3.Connection, assignment: str) -> set[str]:
    """The `notebooks_digest` of each graded folder whose reports never met a hidden test."""
    rows = db.execute("SELECT fingerprint FROM arena_result WHERE assignment = ?", (assignment,))
    return {parts[3] for (fingerprint,) in rows if len(parts := fingerprint.split()) == 4}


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
