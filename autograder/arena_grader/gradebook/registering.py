"""Record an assignment's cells. Import this late: nbgrader takes seconds to load.

nbgrader refuses to add or remove a cell once there are submissions. So it builds into a copy of the
gradebook that has none, and the difference is carried over in one transaction.
"""

import sqlite3
import tempfile
from contextlib import closing, suppress
from copy import copy
from pathlib import Path
from typing import Any

from arena_grader.course import ArenaError, Course, stock
from arena_grader.gradebook import built_assignments, connect
from arena_grader.gradebook.backups import explained_errors, has_gradebook
from arena_grader.gradebook.changes import keep_scores
from arena_grader.gradebook.creating import create_gradebook
from arena_grader.gradebook.lateness import apply_penalties

Row = dict[str, Any]
# The rows that describe an assignment, by table, notebook and cell. A notebook's own has no cell.
Description = dict[tuple[str, str, str], Row]

_CELL_TYPES = {
    "grade_cells": "GradeCell",
    "task_cells": "TaskCell",
    "solution_cells": "SolutionCell",
}
_SUBMISSION_TABLES = ("grade", "comment", "submitted_notebook", "submitted_assignment")
_NEW_ID = "lower(hex(randomblob(16)))"


def register(course: Course, name: str) -> None:
    """Store an assignment's cells in the gradebook, keeping the marks of those that remain."""
    if not has_gradebook(course):
        with explained_errors(course):
            create_gradebook(course.gradebook)
    with connect(course) as db:
        assignment, wanted = _as_nbgrader_builds_it(course, db, name)
        present = _describe(db, name)
        if _without_ids(wanted) == _without_ids(present):
            return
        if present:
            with suppress(ArenaError):  # grading says what is wrong with the late policy
                apply_penalties(course, db, name)
        with db:
            if present:
                keep_scores(db, name)
                _note_revisions(db, name, present, wanted)
            if name not in built_assignments(db):
                db.execute("INSERT OR IGNORE INTO course VALUES (?)", (assignment["course_id"],))
                _put(db, "assignment", assignment)
            _carry_over(db, name, present, wanted)


def _as_nbgrader_builds_it(
    course: Course, db: sqlite3.Connection, name: str
) -> tuple[Row, Description]:
    with tempfile.TemporaryDirectory() as scratch:
        draft = copy(course)
        draft.gradebook = Path(scratch, "gradebook.db")
        with closing(sqlite3.connect(draft.gradebook)) as copied:
            copied.row_factory = sqlite3.Row
            db.backup(copied)
            copied.executescript("".join(f"DELETE FROM {each};" for each in _SUBMISSION_TABLES))
            stock.generate(draft, name, Path(scratch, "release"), register=True)
            row = copied.execute("SELECT * FROM assignment WHERE name = ?", (name,)).fetchone()
            return dict(row), _describe(copied, name)


def _describe(db: sqlite3.Connection, name: str) -> Description:
    rows: Description = {}
    for notebook in db.execute(
        "SELECT n.* FROM notebook n JOIN assignment a ON a.id = assignment_id WHERE a.name = ?",
        (name,),
    ):
        rows["notebook", notebook["name"], ""] = dict(notebook)
        queries = {
            table: f"SELECT t.*, name FROM {table} t JOIN base_cell USING (id)"
            for table in _CELL_TYPES
        }
        for table, query in (queries | {"source_cell": "SELECT * FROM source_cell"}).items():
            for cell in db.execute(f"{query} WHERE notebook_id = ?", (notebook["id"],)):
                rows[table, notebook["name"], cell["name"]] = dict(cell)
    return rows


def _without_ids(rows: Description) -> Description:
    return {
        key: {column: value for column, value in row.items() if column not in ("id", "notebook_id")}
        for key, row in rows.items()
    }


def _note_revisions(
    db: sqlite3.Connection, name: str, present: Description, wanted: Description
) -> None:
    revised = present.keys() ^ wanted.keys()
    revised |= {
        key
        for key in present.keys() & wanted.keys()
        if any(present[key].get(each) != wanted[key].get(each) for each in ("cell_type", "locked"))
    }
    db.executemany(
        "INSERT OR IGNORE INTO arena_revised_cell VALUES (?, ?, ?)",
        [(name, notebook, cell) for _, notebook, cell in sorted(revised) if cell],
    )


def _carry_over(
    db: sqlite3.Connection, name: str, present: Description, wanted: Description
) -> None:
    """What is in both keeps its id, and with it its marks."""
    for key in reversed(present):  # a notebook goes after its cells
        if key not in wanted:
            _remove(db, name, key, present[key]["id"])
    ids = {key: present.get(key, row)["id"] for key, row in wanted.items()}
    for key, described in wanted.items():
        table, notebook, cell = key
        row, notebook_id = described | {"id": ids[key]}, ids["notebook", notebook, ""]
        if table == "source_cell":
            row["notebook_id"] = notebook_id
        elif table in _CELL_TYPES:
            base = {"id": row["id"], "name": row.pop("name"), "type": _CELL_TYPES[table]}
            _put(db, "base_cell", base | {"notebook_id": notebook_id})
        _put(db, table, row)
        if key in present:
            continue
        if table == "notebook":
            db.execute(
                "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
                f"SELECT {_NEW_ID}, id, ?, 0 FROM submitted_assignment WHERE assignment_id = ?",
                (notebook_id, row["assignment_id"]),
            )
        elif table in _CELL_TYPES:
            is_answer = ("solution_cells", notebook, cell) in wanted
            _open_marks(db, table, is_answer, (row["id"], name, notebook, cell, notebook_id))


def _put(db: sqlite3.Connection, table: str, row: Row) -> None:
    changes = ", ".join(f"{column} = excluded.{column}" for column in row)
    db.execute(
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
        f"ON CONFLICT (id) DO UPDATE SET {changes}",
        list(row.values()),
    )


def _remove(db: sqlite3.Connection, name: str, key: tuple[str, str, str], row_id: str) -> None:
    table, notebook, cell = key
    if table == "notebook":
        db.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", (row_id,))
    elif table in _CELL_TYPES:
        shelved = {
            "grade": ["auto_score", "manual_score", "extra_credit"],
            "comment": ["manual_comment"],
        }
        for marks, columns in shelved.items():
            db.execute(
                f"INSERT INTO arena_shelved (assignment, notebook, cell, student, {', '.join(columns)}) "
                f"SELECT ?, ?, ?, student_id, {', '.join(columns)} FROM {marks} "
                f"JOIN submitted_notebook n ON n.id = {marks}.notebook_id "
                "JOIN submitted_assignment s ON s.id = n.assignment_id "
                f"WHERE cell_id = ? {'AND manual_comment NOT NULL' if marks == 'comment' else ''} "
                "ON CONFLICT (assignment, notebook, cell, student) DO UPDATE "
                f"SET {', '.join(f'{column} = excluded.{column}' for column in columns)}",
                (name, notebook, cell, row_id),
            )
            db.execute(f"DELETE FROM {marks} WHERE cell_id = ?", (row_id,))
        db.execute("DELETE FROM base_cell WHERE id = ?", (row_id,))
    db.execute(f"DELETE FROM {table} WHERE id = ?", (row_id,))


def _open_marks(
    db: sqlite3.Connection, table: str, is_answer: bool, values: tuple[str, ...]
) -> None:
    """A new cell's row in each submission, holding whatever was shelved when it was removed."""
    submissions = (
        "FROM submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id "
        "LEFT JOIN arena_shelved old ON (old.assignment, old.notebook, old.cell, old.student) "
        "= (?, ?, ?, s.student_id) WHERE n.notebook_id = ?"
    )
    if table != "solution_cells":
        db.execute(
            "INSERT INTO grade "
            "(id, notebook_id, cell_id, auto_score, manual_score, extra_credit, needs_manual_grade) "
            f"SELECT {_NEW_ID}, n.id, ?, auto_score, manual_score, extra_credit, "
            f"coalesce(auto_score, manual_score) IS NULL {submissions}",
            values,
        )
    if table == "grade_cells" and is_answer:
        return  # the comment is its solution cell's
    only_written = " AND manual_comment NOT NULL" if table == "grade_cells" else ""
    db.execute(
        "INSERT INTO comment (id, notebook_id, cell_id, manual_comment) "
        f"SELECT {_NEW_ID}, n.id, ?, manual_comment {submissions}{only_written}",
        values,
    )
