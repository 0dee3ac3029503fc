"""Let grades stand through an upgrade, which changes the tests without the instructor's asking."""

from contextlib import suppress

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import built_assignments, connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.backups import has_gradebook
from arena_grader.gradebook.connection import copy_in_memory


def built_digests(course: Course) -> dict[str, str]:
    """Return the digest of each built assignment's tests. It is empty if they were edited since."""
    if not has_gradebook(course):
        return {}
    with copy_in_memory(course) as db:
        digests = {name: "" for name in course.assignments() if name in built_assignments(db)}
        for name in digests:
            with suppress(ArenaError):
                digests[name] = load_assignment(course, db, name).digest
    return digests


def let_grades_stand(course: Course, before: dict[str, str]) -> None:
    """Let grades that were current under the tests of `before` be exported under today's.

    The next `arena grade` does regrade them, as the rest of their fingerprint no longer matches.
    """
    for name, digest in built_digests(course).items():
        if digest and before.get(name) not in (None, "", digest):
            with course.lock(), connect(course) as db, db:
                db.execute(
                    "UPDATE arena_result SET fingerprint = replace(fingerprint, ?, ?) "
                    "WHERE assignment = ?",
                    (f" {before[name]} ", f" {digest} ", name),
                )
