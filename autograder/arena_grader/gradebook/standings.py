"""Where each student stands on an assignment: what export, feedback and the report all read."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import find_assignment
from arena_grader.gradebook.exclusions import dropped_students, withdrawals
from lambda_arena.text import Text, listed

CellKey = tuple[str, str]  # the notebook's name and the cell's
# Among a result's notes while its manual scores are those of an earlier file.
RESUBMITTED = "resubmitted"
DROPPED = "dropped"  # the status of a student whom `enrolled` leaves out

_SUBMITTED = """
FROM submitted_assignment s JOIN submitted_notebook n ON n.assignment_id = s.id
JOIN notebook ON notebook.id = n.notebook_id
"""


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
    is_resubmitted: bool = False  # since those outdated scores were given
    # For each cell with a manual score: what the tests had given it, if anything.
    by_hand: dict[CellKey, float | None] = field(default_factory=dict)
    extra_credit: dict[CellKey, float] = field(default_factory=dict)  # counted in `cells`
    was_ungradable: bool = False  # even if it has been marked by hand since
    is_withdrawn: bool = False  # and so `missing`

    @property
    def id(self) -> str:
        return str(self.student["id"])

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.student["first_name"], self.student["last_name"])))

    @property
    def notes(self) -> list[str]:
        if self.is_withdrawn:
            return ["The grade was withdrawn."]
        return self.concerns + [note.en for note in self.repairs + self.remarks]

    @property
    def score(self) -> float | None:
        if self.status in ("missing", "ungradable", DROPPED):
            return None
        return round(max(0, sum(self.cells.values()) - self.penalty), 6)

    @property
    def concerns(self) -> list[str]:
        """What a human should look at."""
        concerns = [note.en for note in self.troubles]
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
    rows = db.execute(
        "SELECT notebook.name, base_cell.name, max_score FROM base_cell "
        "JOIN (SELECT id, max_score FROM grade_cells UNION SELECT id, max_score FROM task_cells) USING (id) "
        "JOIN notebook ON notebook.id = notebook_id WHERE assignment_id = ?",
        (find_assignment(db, assignment)["id"],),
    )
    return {(notebook, cell): points for notebook, cell, points in rows}


def standings(db: sqlite3.Connection, assignment: str) -> list[Standing]:
    """One for every student, in order of id, whether or not they handed in or are still enrolled."""
    key = (find_assignment(db, assignment)["id"],)
    found = {row["id"]: Standing(row) for row in db.execute("SELECT * FROM student ORDER BY id")}
    scored: dict[str, bool] = defaultdict(bool)
    for student, notebook, cell, score, extra, outdated, manual, auto in db.execute(
        "SELECT student_id, notebook.name, c.name, coalesce(manual_score, auto_score), "
        "extra_credit, needs_manual_grade AND manual_score IS NOT NULL, manual_score, auto_score "
        f"{_SUBMITTED} JOIN grade ON grade.notebook_id = n.id "
        "JOIN base_cell c ON c.id = cell_id WHERE s.assignment_id = ?",
        key,
    ):
        found[student].cells[notebook, cell] = 0 if score is None else score + (extra or 0)
        if score is None:
            found[student].unmarked.append(cell)
        elif extra:
            found[student].extra_credit[notebook, cell] = extra
        if manual is not None:
            found[student].by_hand[notebook, cell] = auto
        if outdated:
            found[student].outdated.append(cell)
        scored[student] |= score is not None
    for student, notebook, cell, comment in db.execute(
        f"SELECT student_id, notebook.name, c.name, manual_comment {_SUBMITTED} "
        "JOIN comment ON comment.notebook_id = n.id JOIN base_cell c ON c.id = cell_id "
        "WHERE s.assignment_id = ? AND manual_comment != ''",
        key,
    ):
        found[student].comments[notebook, cell] = comment
    for student, penalty in db.execute(
        f"SELECT student_id, late_submission_penalty {_SUBMITTED} WHERE s.assignment_id = ?", key
    ):
        found[student].penalty += penalty or 0
        # An extension makes rows without scores, before any work arrives.
        found[student].status = "graded" if scored[student] else "missing"
    for row in db.execute("SELECT * FROM arena_result WHERE assignment = ?", (assignment,)):
        standing = found.get(row["student"])
        if standing and standing.cells:
            standing.was_ungradable = row["status"] == "ungradable"
            by_hand = standing.was_ungradable and not standing.unmarked
            standing.status = "graded" if by_hand else row["status"]
            notes = json.loads(row["notes"])
            standing.is_resubmitted = notes.pop(RESUBMITTED, False)
            for kind, said in notes.items():
                setattr(standing, kind, [Text(*words) for words in said])
    for student in withdrawals(db, assignment).keys() & found.keys():
        found[student] = Standing(found[student].student, is_withdrawn=True)
    for student in dropped_students(db) & found.keys():
        found[student] = Standing(found[student].student, DROPPED)
    return list(found.values())


def enrolled(db: sqlite3.Connection, assignment: str) -> list[Standing]:
    """The standings, without the students who were dropped."""
    return [row for row in standings(db, assignment) if row.status != DROPPED]


def graded_assignments(course: Course, db: sqlite3.Connection, only: str | None) -> list[str]:
    rows = db.execute(
        "SELECT name FROM assignment WHERE id IN (SELECT assignment_id FROM submitted_assignment)"
    )
    graded = {row["name"] for row in rows}
    if names := [name for name in course.assignments(only) if name in graded]:
        return names
    raise ArenaError(f"{only or 'the course'} has no grades yet: run `arena grade`")
