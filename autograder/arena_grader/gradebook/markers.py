"""Which marker was given which answers, how far they are, and what their sheets last said."""

import sqlite3
from typing import NamedTuple

from arena_grader.gradebook.marks import Place
from arena_grader.gradebook.standings import RESUBMITTED

SheetField = tuple[Place, str, str]  # with the sheet's identity, and "mark" or "comment"


class MarkerProgress(NamedTuple):
    """One marker's share. Identical answers count once."""

    marker: str
    marked: int
    answers: int
    mean: float | None  # the share of the points that they gave, from 0 to 1


class LastImport(NamedTuple):
    """Digests of what a sheet said when it was last imported, and of what that stored."""

    typed: str
    stored: str


def allot(db: sqlite3.Connection, name: str, place: Place, marker: str, answer: str) -> None:
    """Record that this answer went out on this marker's sheet."""
    row = name, *place, marker, answer
    db.execute("REPLACE INTO arena_allotted VALUES (?, ?, ?, ?, ?, ?)", row)


def allotted(db: sqlite3.Connection, name: str) -> dict[Place, tuple[str, str]]:
    """Return the marker of each answer that has one, and the answer's digest when it went out."""
    rows = db.execute("SELECT * FROM arena_allotted WHERE assignment = ?", (name,))
    return {(row[1], row[2], row[3]): (row["marker"], row["answer"]) for row in rows}


def marker_progress(db: sqlite3.Connection, name: str) -> list[MarkerProgress]:
    """Sum up each marker's answers, without those of dropped students and withdrawn grades."""
    if not db.execute("SELECT 1 FROM arena_allotted WHERE assignment = ?", (name,)).fetchone():
        return []
    rows = db.execute(
        f"""
        SELECT marker, sum(is_marked), count(*), sum(is_marked * score) / sum(is_marked * points)
        FROM (
            SELECT marker, avg(manual_score) AS score, max(max_score) AS points,
                min(manual_score NOT NULL AND NOT (needs_manual_grade
                    AND json_extract(notes, '$.{RESUBMITTED}') IS TRUE)) AS is_marked
            FROM arena_allotted JOIN grades USING (assignment, student, notebook, cell)
            JOIN (SELECT id AS cell_id, max_score FROM grade_cells
                UNION SELECT id, max_score FROM task_cells) USING (cell_id)
            LEFT JOIN arena_result USING (assignment, student)
            WHERE assignment = :name AND student NOT IN (SELECT student FROM arena_dropped
                UNION SELECT student FROM arena_withdrawn WHERE assignment = :name)
            GROUP BY marker, notebook, cell, answer
        ) GROUP BY marker ORDER BY marker
        """,
        {"name": name},
    )
    return [MarkerProgress(*row) for row in rows]


def last_imports(db: sqlite3.Connection, name: str) -> dict[SheetField, LastImport]:
    """Return what each sheet last said of each mark and comment."""
    rows = db.execute("SELECT * FROM arena_imported WHERE assignment = ?", (name,))
    return {
        ((student, notebook, cell), sheet, field): LastImport(typed, stored)
        for _, student, notebook, cell, sheet, field, typed, stored in rows
    }


def record_import(db: sqlite3.Connection, name: str, at: SheetField, last: LastImport) -> None:
    """Remember what a sheet said, so that its next version can be told from others' changes."""
    place, sheet, field = at
    row = name, *place, sheet, field, *last
    db.execute("REPLACE INTO arena_imported VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
