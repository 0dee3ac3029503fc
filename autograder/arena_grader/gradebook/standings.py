"""Where each student stands on an assignment: what export, feedback and the report all read."""

import json
import sqlite3
from dataclasses import dataclass, field
from typing import Any

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import find_assignment
from arena_grader.gradebook.exclusions import dropped_students, withdrawals
from lambda_arena.text import Text, listed

CellKey = tuple[str, str]  # the notebook's name and the cell's
# Among a result's notes while its manual scores are those of an earlier file.
RESUBMITTED = "resubmitted"
DROPPED = "dropped"  # the status of a student whom `enrolled` leaves out


@dataclass
class Standing:
    """One student's marks and notes for one assignment."""

    student: sqlite3.Row | dict[str, str]
    status: str = "missing"
    cells: dict[CellKey, float] = field(default_factory=dict)
    comments: dict[CellKey, str] = field(default_factory=dict)
    unmarked: list[str] = field(default_factory=list)  # cells that wait for a manual grade
    outdated: list[str] = field(default_factory=list)  # manual scores given before the last regrade
    penalty: float = 0
    repairs: list[Text] = field(default_factory=list)
    troubles: list[Text] = field(default_factory=list)
    remarks: list[Text] = field(default_factory=list)
    private: list[Text] = field(default_factory=list)  # troubles that the student is not shown
    is_resubmitted: bool = False  # since those outdated scores were given
    # For each cell with a manual score: what the tests had given it, if anything.
    by_hand: dict[CellKey, float | None] = field(default_factory=dict)
    extra_credit: dict[CellKey, float] = field(default_factory=dict)  # counted in `cells`
    was_ungradable: bool = False  # even if it has been marked by hand since
    is_withdrawn: bool = False  # and so `missing`

    @property
    def id(self) -> str:
        """The student's id."""
        return str(self.student["id"])

    @property
    def name(self) -> str:
        """The student's full name, which is empty without a roster."""
        return " ".join(filter(None, (self.student["first_name"], self.student["last_name"])))

    @property
    def notes(self) -> list[str]:
        """All that the export says of this grade, in English."""
        if self.is_withdrawn:
            return ["The grade was withdrawn."]
        return self.concerns + [note.en for note in self.repairs + self.remarks]

    @property
    def score(self) -> float | None:
        """The total after the late penalty, or None if there is no grade."""
        if self.status in ("missing", "ungradable", DROPPED):
            return None
        return round(max(0, sum(self.cells.values()) - self.penalty), 6)

    @property
    def concerns(self) -> list[str]:
        """The notes that a person should act on."""
        concerns = [note.en for note in self.troubles + self.private]
        is_partly_marked = len(self.unmarked) < len(self.cells)
        if self.unmarked and (self.score is not None or is_partly_marked):
            concerns.append(f"Needs a manual grade: {', '.join(self.unmarked)}.")
        if self.outdated:
            event = "New work has come in" if self.is_resubmitted else "Regraded"
            fate = "are kept" if self.score is None else "still count"
            concerns.append(
                f"{event} since it was marked by hand, and those marks {fate}: "
                f"{listed(self.outdated)}. Look at them again in Formgrader."
            )
        return concerns


def cell_points(db: sqlite3.Connection, assignment: str) -> dict[CellKey, float]:
    """Return the points of each graded cell."""
    rows = db.execute(
        "SELECT notebook.name, base_cell.name, max_score FROM base_cell "
        "JOIN (SELECT id, max_score FROM grade_cells UNION SELECT id, max_score FROM task_cells) USING (id) "
        "JOIN notebook ON notebook.id = notebook_id WHERE assignment_id = ?",
        (find_assignment(db, assignment)["id"],),
    )
    return {(notebook, cell): points for notebook, cell, points in rows}


def standings(db: sqlite3.Connection, assignment: str) -> list[Standing]:
    """Return every student's standing, by id, even if they are dropped or handed nothing in."""
    find_assignment(db, assignment)
    found = {row["id"]: Standing(row) for row in db.execute("SELECT * FROM student ORDER BY id")}

    def rows(columns: str, table: str) -> sqlite3.Cursor:
        return db.execute(f"SELECT {columns} FROM {table} WHERE assignment = ?", (assignment,))

    marks = "auto_score, manual_score, extra_credit, needs_manual_grade"
    for student, notebook, cell, *mark in rows(f"student, notebook, cell, {marks}", "grades"):
        _add_mark(found[student], (notebook, cell), *mark)
    for student, notebook, cell, text in rows(
        "student, notebook, cell, manual_comment", "comments"
    ):
        found[student].comments[notebook, cell] = text
    for student, penalty in rows("student, penalty", "notebooks"):
        found[student].penalty += penalty or 0
    for student, status, notes in rows("student, status, notes", "arena_result"):
        if student in found and found[student].cells:
            _add_result(found[student], status, json.loads(notes))
    for student in withdrawals(db, assignment).keys() & found.keys():
        found[student] = Standing(found[student].student, is_withdrawn=True)
    for student in dropped_students(db) & found.keys():
        found[student] = Standing(found[student].student, DROPPED)
    return list(found.values())


def _add_mark(
    standing: Standing,
    cell: CellKey,
    auto: float | None,
    manual: float | None,
    extra: float | None,
    needs_a_look: bool,
) -> None:
    score = auto if manual is None else manual
    standing.cells[cell] = 0 if score is None else score + (extra or 0)
    if score is None:  # an extension, too, makes rows without scores before any work arrives
        standing.unmarked.append(cell[1])
        return
    standing.status = "graded"
    if extra:
        standing.extra_credit[cell] = extra
    if manual is not None:
        standing.by_hand[cell] = auto
        if needs_a_look:
            standing.outdated.append(cell[1])


def _add_result(standing: Standing, status: str, notes: dict[str, Any]) -> None:
    standing.was_ungradable = status == "ungradable"
    is_marked_by_hand = standing.was_ungradable and not standing.unmarked
    standing.status = "graded" if is_marked_by_hand else status
    standing.is_resubmitted = notes.pop(RESUBMITTED, False)
    for kind, said in notes.items():
        setattr(standing, kind, [Text(*words) for words in said])


def enrolled(db: sqlite3.Connection, assignment: str) -> list[Standing]:
    """The standings, without the students who were dropped."""
    return [row for row in standings(db, assignment) if row.status != DROPPED]


def graded_assignments(course: Course, db: sqlite3.Connection, only: str | None) -> list[str]:
    """List the assignments that have submissions in the gradebook. Raise if none has."""
    graded = {name for (name,) in db.execute("SELECT DISTINCT assignment FROM notebooks")}
    if names := [name for name in course.assignments(only) if name in graded]:
        return names
    raise ArenaError(f"{only or 'the course'} has no grades yet: run `arena grade`")
