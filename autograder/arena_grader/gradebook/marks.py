"""What people enter for a cell: a manual mark and a comment."""

import json
import sqlite3
import uuid
from dataclasses import dataclass

from arena_grader.gradebook.standings import cell_points, standings

Place = tuple[str, str, str]  # the student, the notebook and the cell


@dataclass
class Mark:
    """One student's marks and comment for one cell, with the ids needed to change them."""

    points: float | None  # None for an answer that only its tests give marks to
    auto: float | None = None
    manual: float | None = None
    comment: str = ""
    is_manual: bool = False  # no test marks it
    is_outdated: bool = False  # the manual mark was given before the last regrade
    is_for_earlier_work: bool = False  # and before the student's last file, too
    notebook_id: str = ""  # the submitted notebook's
    grade_id: str = ""
    comment_cell_id: str = ""
    ticks: tuple[str, ...] = ()  # the names of the rubric items that apply
    rubric_score: float | None = None  # what they added up to when they were last scored
    rubric_lines: str = ""  # their comments as of then, with which `comment` starts

    @property
    def words(self) -> str:
        """The marker's own part of the comment."""
        return self.comment.removeprefix(self.rubric_lines).strip()


def marks_of(db: sqlite3.Connection, assignment: str) -> dict[Place, Mark]:
    """Return a `Mark` for each graded cell and each answer of every submission."""
    points, found = cell_points(db, assignment), dict[Place, Mark]()
    resubmitted = {row.id for row in standings(db, assignment) if row.is_resubmitted}
    for row in db.execute(
        "SELECT student, notebook, c.name, c.id, type, n.notebook_id, grade.id AS grade_id, "
        "auto_score, manual_score, needs_manual_grade, manual_comment "
        "FROM notebooks n JOIN base_cell c ON c.notebook_id = source_id "
        "LEFT JOIN grade ON (grade.cell_id, grade.notebook_id) = (c.id, n.notebook_id) "
        "LEFT JOIN comment ON (comment.cell_id, comment.notebook_id) = (c.id, n.notebook_id) "
        "WHERE assignment = ? ORDER BY type",  # so a solution cell has the last word
        (assignment,),
    ):
        key = row["notebook"], row["name"]
        mark = found.setdefault((row["student"], *key), Mark(points.get(key)))
        mark.notebook_id, mark.comment_cell_id = row["notebook_id"], row["id"]
        mark.comment = row["manual_comment"] or ""
        mark.is_manual = key in points and row["type"] != "GradeCell"
        if row["grade_id"]:
            mark.grade_id, mark.auto = row["grade_id"], row["auto_score"]
            mark.manual = row["manual_score"]
            mark.is_outdated = mark.manual is not None and bool(row["needs_manual_grade"])
            mark.is_for_earlier_work = mark.is_outdated and row["student"] in resubmitted
    for student, notebook, cell, items, score, lines in db.execute(
        "SELECT student, notebook, cell, items, score, lines FROM arena_ticked WHERE assignment = ?",
        (assignment,),
    ):
        if ticked := found.get((student, notebook, cell)):
            ticked.rubric_score, ticked.rubric_lines = score, lines
            ticked.ticks = () if ticked.manual is None else tuple(json.loads(items))
    return found


def give_mark(db: sqlite3.Connection, mark: Mark, score: float | None) -> None:
    """Store a manual mark as Formgrader does. None hands the cell back to its test."""
    db.execute(
        "UPDATE grade SET manual_score = :score, "
        "needs_manual_grade = coalesce(:score, auto_score) IS NULL WHERE id = :id",
        {"score": score, "id": mark.grade_id},
    )


def give_comment(db: sqlite3.Connection, mark: Mark, text: str) -> None:
    """Store a comment. An empty one removes it."""
    db.execute(
        "INSERT INTO comment (id, notebook_id, cell_id, manual_comment) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (cell_id, notebook_id) DO UPDATE SET manual_comment = excluded.manual_comment",
        (uuid.uuid4().hex, mark.notebook_id, mark.comment_cell_id, text or None),
    )


def shelved_cells(db: sqlite3.Connection, assignment: str) -> list[str]:
    """The cells that were removed with manual marks on them."""
    rows = db.execute(
        "SELECT DISTINCT notebook, cell FROM arena_shelved "
        "WHERE assignment = ? AND coalesce(manual_score, extra_credit) NOT NULL",
        (assignment,),
    )
    present = cell_points(db, assignment)
    return [cell for notebook, cell in rows if (notebook, cell) not in present]
