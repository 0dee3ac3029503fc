"""Let grades stand through an upgrade, which changes the tests without the instructor's asking."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import built_assignments, connect
from arena_grader.gradebook.assignment import load_assignment


def built_names(course: Course) -> list[str]:
    """The assignments in source/ that the gradebook knows."""
    if not course.gradebook.exists():
        return []
    # `connect` adds tables and takes a backup, which a dry run must not. It does explain a failure.
    read_only = f"{course.gradebook.absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(read_only, uri=True)) as db:
        return [name for name in course.assignments() if name in built_assignments(db)]
    with connect(course) as db:
        return [name for name in course.assignments() if name in built_assignments(db)]


@contextmanager
def grades_standing(course: Course, names: list[str]) -> Iterator[None]:
    """Grades that were current before the block can still be exported after it.

    The next `arena grade` does regrade them, as the rest of their fingerprint no longer matches.
    """
    before = _digests(course, names)
    try:
        yield
    finally:
        after = _digests(course, names)
        if changed := [name for name in before if after.get(name, before[name]) != before[name]]:
            with course.lock(), connect(course) as db, db:
                db.executemany(
                    "UPDATE arena_result SET fingerprint = replace(fingerprint, ?, ?) "
                    "WHERE assignment = ?",
                    [(f" {before[name]} ", f" {after[name]} ", name) for name in changed],
                )


def _digests(course: Course, names: list[str]) -> dict[str, str]:
    digests = {}
    for name in names:
        with connect(course) as db, suppress(ArenaError):  # it was edited, and not built since
            digests[name] = load_assignment(course, db, name).digest
    return digests
