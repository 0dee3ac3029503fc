"""Open the gradebook, with our own tables added to nbgrader's."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook.backups import back_up, explained_errors, has_gradebook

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
-- The rubric items that were ticked, as JSON, with the score and comment lines that they last gave.
CREATE TABLE IF NOT EXISTS arena_ticked (
    assignment TEXT, student TEXT, notebook TEXT, cell TEXT, items TEXT, score REAL, lines TEXT,
    PRIMARY KEY (assignment, student, notebook, cell)
);
-- Whose sheet each answer went out on. Identical answers share the digest `answer`.
CREATE TABLE IF NOT EXISTS arena_allotted (
    assignment TEXT, student TEXT, notebook TEXT, cell TEXT, marker TEXT, answer TEXT,
    PRIMARY KEY (assignment, student, notebook, cell)
);
-- Digests of what a sheet's row said when it was last imported, and of what that stored.
CREATE TABLE IF NOT EXISTS arena_imported (
    assignment TEXT, student TEXT, notebook TEXT, cell TEXT, sheet TEXT, field TEXT,
    typed TEXT, stored TEXT, PRIMARY KEY (assignment, student, notebook, cell, sheet, field)
);
"""
# The joins that most queries need. They last as long as the connection, and leave the file alone.
_VIEWS = """
PRAGMA temp_store = MEMORY;
CREATE TEMP VIEW notebooks AS
    SELECT a.name AS assignment, student_id AS student, notebook.name AS notebook,
        n.id AS notebook_id, notebook.id AS source_id, late_submission_penalty AS penalty
    FROM assignment a JOIN submitted_assignment s ON s.assignment_id = a.id
    JOIN submitted_notebook n ON n.assignment_id = s.id JOIN notebook ON notebook.id = n.notebook_id;
CREATE TEMP VIEW grades AS
    SELECT *, base_cell.name AS cell
    FROM notebooks JOIN grade USING (notebook_id) JOIN base_cell ON base_cell.id = cell_id;
CREATE TEMP VIEW comments AS
    SELECT *, base_cell.name AS cell
    FROM notebooks JOIN comment USING (notebook_id) JOIN base_cell ON base_cell.id = cell_id
    WHERE manual_comment != '';
"""


@contextmanager
def connect(course: Course, is_new: bool = False) -> Iterator[sqlite3.Connection]:
    """Open the gradebook, backing it up before and after. `with db:` is one transaction."""
    if not is_new:
        _require_gradebook(course)
    with explained_errors(course), closing(sqlite3.connect(course.gradebook, timeout=30)) as db:
        _prepare(db)
        back_up(course, db)
        yield db
        if db.total_changes and not db.in_transaction:
            back_up(course, db)  # or losing the gradebook would lose this change


@contextmanager
def copy_in_memory(course: Course) -> Iterator[sqlite3.Connection]:
    """Open a throwaway copy of the gradebook, for a command that must write nothing."""
    _require_gradebook(course)
    with explained_errors(course), closing(sqlite3.connect(":memory:")) as copy:
        with closing(sqlite3.connect(course.gradebook, timeout=30)) as db:
            db.backup(copy)
        _prepare(copy)
        copy.execute("CREATE INDEX by_notebook ON grade (notebook_id)")  # nbgrader has none
        yield copy


def _require_gradebook(course: Course) -> None:
    if not has_gradebook(course):
        raise ArenaError(f"there is no {course.gradebook.name} yet: run `arena build`")


def _prepare(db: sqlite3.Connection) -> None:
    db.row_factory = sqlite3.Row
    db.executescript(f"BEGIN; {_OWN_TABLES} COMMIT; {_VIEWS}")


def find_assignment(db: sqlite3.Connection, name: str) -> sqlite3.Row:
    """Return an assignment's row. Raise if it has not been built."""
    row: sqlite3.Row | None = db.execute(
        "SELECT * FROM assignment WHERE name = ? AND id IN (SELECT assignment_id FROM notebook)",
        (name,),
    ).fetchone()
    if row is None:
        raise ArenaError(f"{name} is not in the gradebook yet: run `arena build`")
    return row


def built_assignments(db: sqlite3.Connection) -> set[str]:
    """Return the ids of the assignments in the gradebook."""
    return {name for (name,) in db.execute("SELECT name FROM assignment")}
