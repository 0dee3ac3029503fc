"""Tell whether the stored grades are those of today's work and tests.

Each grade is stored with a fingerprint: digests of the work, the tests, the grader and the graded
notebooks, parted by spaces.
"""

import os
import sqlite3
import sys
from collections.abc import Container
from contextlib import suppress
from functools import cache
from pathlib import Path

import arena_grader
import lambda_arena
from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.formats.files import Files, digest_of, folder_digest, read_files
from arena_grader.gradebook.assignment import Assignment, load_assignment
from arena_grader.gradebook.exclusions import students_to_grade
from arena_grader.gradebook.standings import Standing, enrolled
from lambda_arena.text import listed


@cache
def grader_digest() -> str:
    """Hash the grader, the library and Python's version, so that a change to any regrades."""
    packages = [Path(str(package.__file__)).parent for package in (arena_grader, lambda_arena)]
    code = {package.name: digest_of(read_files(package, skip="kit")) for package in packages}
    return digest_of({"code": repr((code, sys.version)).encode()})


def notebooks_digest(files: Files) -> str:
    """Hash the notebooks among these files."""
    return digest_of({name: content for name, content in files.items() if name.endswith(".ipynb")})


def sealed_notebooks(db: sqlite3.Connection, assignment: str) -> set[str]:
    """The `notebooks_digest` of each graded folder whose reports never met a hidden test."""
    rows = db.execute("SELECT fingerprint FROM arena_result WHERE assignment = ?", (assignment,))
    return {parts[3] for (fingerprint,) in rows if len(parts := fingerprint.split()) == 4}


def fingerprints(db: sqlite3.Connection, assignment: str) -> dict[str, str]:
    """What each student's grade was worked out from, if nbgrader's rows for it still stand."""
    rows = db.execute(
        "SELECT student, fingerprint FROM arena_result JOIN notebooks USING (assignment, student) "
        "WHERE assignment = ?",
        (assignment,),
    )
    return dict(rows.fetchall())


def regraded_by_nbgrader(
    course: Course, db: sqlite3.Connection, name: str, among: Container[str] | None = None
) -> list[str]:
    """Return the students whom we graded, and stock `nbgrader autograde` then graded again."""
    rewritten = [
        student
        for student in fingerprints(db, name)
        if (among is None or student in among)
        and _holds_nbgraders_notebook(f"{course.autograded}/{student}/{name}")
    ]
    scored = "SELECT DISTINCT student FROM grades WHERE assignment = ? AND auto_score NOT NULL"
    return (
        [each for (each,) in db.execute(scored, (name,)) if each in rewritten] if rewritten else []
    )


def _holds_nbgraders_notebook(folder: str) -> bool:
    # nbgrader leaves no trace in the gradebook. But it indents its JSON, as no release of ours has.
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in (each for each in entries if each.name.endswith(".ipynb")):
            with open(entry, "rb", buffering=0) as file:
                if file.read(2) in (b"{\n", b"{\r"):
                    return True
    return False


def forget_overwritten_notes(course: Course, db: sqlite3.Connection, name: str) -> None:
    """Drop the status and notes of each grading of ours whose scores nbgrader has replaced."""
    with db:
        db.executemany(
            "UPDATE arena_result SET status = 'graded', "
            "notes = json_remove(notes, '$.repairs', '$.troubles', '$.remarks', '$.private') "
            "WHERE assignment = ? AND student = ? AND notes LIKE '%\"repairs\"%'",
            [(name, student) for student in regraded_by_nbgrader(course, db, name)],
        )


def current_standings(
    course: Course, db: sqlite3.Connection, name: str, built: Assignment | None = None
) -> list[Standing]:
    """Return the enrolled students' standings, or raise if `arena grade` must run first.

    Pass the assignment as `built` if it is loaded already.
    """
    forget_overwritten_notes(course, db, name)
    everyone = enrolled(db, name)
    graded = {row.id for row in everyone if row.status != "missing"}
    students, known = students_to_grade(course, db, name), fingerprints(db, name)
    if waiting := with_new_work(course, name, students, graded, known):
        raise ArenaError(f"{name} has new work from {listed(waiting)}: run `arena grade` first")
    try:
        tests = (built or load_assignment(course, db, name)).digest if known else ""
    except ArenaError:
        return everyone  # edits that have not been built yet change no grade
    if graded_by_other_tests(students, tests, known):
        raise ArenaError(f"{name} has changed since it was graded: run `arena grade` first")
    return everyone


def with_new_work(
    course: Course, name: str, students: list[str], graded: Container[str], known: dict[str, str]
) -> list[str]:
    """List the students whose files have no grade yet, or differ from their `known` fingerprint."""

    def has_changed(student: str) -> bool:
        work = known.get(student, "").partition(" ")[0]  # nbgrader's own grades have none
        return bool(work) and work != folder_digest(course.submitted / student / name, LIBRARY)

    return [student for student in students if student not in graded or has_changed(student)]


def graded_by_other_tests(students: list[str], tests: str, known: dict[str, str]) -> list[str]:
    """List the students whose `known` fingerprint is not that of the tests with this digest."""
    return [each for each in students if known.get(each) and known[each].split()[1] != tests]
