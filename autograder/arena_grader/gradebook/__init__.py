"""nbgrader's `gradebook.db`, through plain SQL: its own API costs seconds to import."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from arena_grader.course import ArenaError, Course

Database = sqlite3.Connection

# Our own tables lie beside nbgrader's, which ignores them, so one transaction covers both.
_OWN_TABLES = """
CREATE TABLE IF NOT EXISTS arena_result (
    assignment TEXT, student TEXT, status TEXT NOT NULL, notes TEXT NOT NULL,
    fingerprint TEXT NOT NULL, PRIMARY KEY (assignment, student)
);
-- The other names by which a roster or an LMS knows a student.
CREATE TABLE IF NOT EXISTS arena_alias (
    kind TEXT, alias TEXT, student TEXT, PRIMARY KEY (kind, alias, student)
);
"""


@contextmanager
def connect(course: Course) -> Iterator[sqlite3.Connection]:
    """A connection on which `with db:` is one transaction."""
    if not course.gradebook.is_file():
        raise ArenaError(f"there is no {course.gradebook.name} yet: run `arena build`")
    try:
        with closing(sqlite3.connect(course.gradebook, timeout=30)) as db:
            db.row_factory = sqlite3.Row
            db.executescript(_OWN_TABLES)
            yield db
    except sqlite3.Error as error:
        raise ArenaError(f"{course.gradebook}: {error}") from None


def find_assignment(db: sqlite3.Connection, name: str) -> sqlite3.Row:
    row: sqlite3.Row | None = db.execute(
        "SELECT * FROM assignment WHERE name = ? AND id IN (SELECT assignment_id FROM notebook)",
        (name,),
    ).fetchone()
    if row is None:
        raise ArenaError(f"{name} is not in the gradebook yet: run `arena build`")
    return row


def built_assignments(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM assignment")}
