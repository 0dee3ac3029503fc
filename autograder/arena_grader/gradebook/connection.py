"""Open the gradebook, with our own tables added to nbgrader's."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook.backups import back_up, explained_errors, is_begun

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
CREATE TABLE IF NOT EXISTS arena_dropped (student TEXT PRIMARY KEY);
-- `work` is a digest: other work from that student counts.
CREATE TABLE IF NOT EXISTS arena_withdrawn (
    assignment TEXT, student TEXT, work TEXT NOT NULL, PRIMARY KEY (assignment, student)
);
CREATE TABLE IF NOT EXISTS arena_request (
    assignment TEXT, student TEXT, reason TEXT, day TEXT NOT NULL, before REAL, after REAL,
    PRIMARY KEY (assignment, student, reason)
);
-- Marks and comments that were copied from another member of the student's group.
CREATE TABLE IF NOT EXISTS arena_shared (
    assignment TEXT, student TEXT, notebook TEXT, cell TEXT, field TEXT, value,
    PRIMARY KEY (assignment, student, notebook, cell, field)
);
-- Cells that some handouts lack, or have in another form.
CREATE TABLE IF NOT EXISTS arena_revised_cell (
    assignment TEXT, notebook TEXT, cell TEXT, PRIMARY KEY (assignment, notebook, cell)
);
-- The marks and comments of cells that were removed, in case they come back.
CREATE TABLE IF NOT EXISTS arena_shelved (
    assignment TEXT, notebook TEXT, cell TEXT, student TEXT,
    auto_score REAL, manual_score REAL, extra_credit REAL, manual_comment TEXT,
    PRIMARY KEY (assignment, notebook, cell, student)
);
-- Scores from before a build changed the cells, until the next grading has compared them.
CREATE TABLE IF NOT EXISTS arena_earlier_score (
    assignment TEXT, student TEXT, score REAL, PRIMARY KEY (assignment, student)
);
"""


@contextmanager
def connect(course: Course, is_new: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection on which `with db:` is one transaction. Backups are taken on both sides of it."""
    if not (is_new or is_begun(course)):
        raise ArenaError(f"there is no {course.gradebook.name} yet: run `arena build`")
    with explained_errors(course), closing(sqlite3.connect(course.gradebook, timeout=30)) as db:
        _prepare(db)
        back_up(course, db)
        yield db
        if db.total_changes and not db.in_transaction:
            back_up(course, db)  # or losing the gradebook would lose this change


@contextmanager
def copy_in_memory(course: Course) -> Iterator[sqlite3.Connection]:
    """Open a throwaway copy of the gradebook, for a command that must write nothing."""
    with explained_errors(course), closing(sqlite3.connect(":memory:")) as copy:
        with closing(sqlite3.connect(course.gradebook, timeout=30)) as db:
            db.backup(copy)
        _prepare(copy)
        yield copy


def _prepare(db: sqlite3.Connection) -> None:
    db.row_factory = sqlite3.Row
    db.executescript(f"BEGIN; {_OWN_TABLES} COMMIT;")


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
