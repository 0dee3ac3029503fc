"""Write the results of grading into nbgrader's tables, and their notes into one of our own."""

import hashlib
import json
import sqlite3
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from arena_grader.formats.files import Files
from arena_grader.formats.times import for_gradebook
from arena_grader.gradebook import find_assignment
from arena_grader.gradebook.standings import RESUBMITTED, CellKey
from lambda_arena.text import Text

Status = Literal["graded", "repaired", "ungradable"]


@dataclass
class Result:
    """One graded submission, as plain data."""

    timestamp: datetime | None = None
    cause: Text | None = None  # why it is ungradable
    scores: dict[CellKey, float | None] = field(default_factory=dict)
    unanswered: set[CellKey] = field(default_factory=set)
    files: Files = field(default_factory=dict)  # for autograded/
    repairs: list[Text] = field(default_factory=list)
    troubles: list[Text] = field(default_factory=list)
    remarks: list[Text] = field(default_factory=list)
    private: list[Text] = field(default_factory=list)  # troubles that the student is not shown

    @property
    def status(self) -> Status:
        """Whether the work was graded as it came, repaired first, or could not be graded."""
        return "ungradable" if self.cause else "repaired" if self.repairs else "graded"


class Recorder:
    """Writes one assignment's results to the gradebook."""

    def __init__(self, db: sqlite3.Connection, assignment: str) -> None:
        self._db, self._name = db, assignment
        self._id = find_assignment(db, assignment)["id"]
        self._cells: dict[tuple[str, str], list[sqlite3.Row]] = {}
        for notebook in db.execute(
            "SELECT id, name FROM notebook WHERE assignment_id = ?", (self._id,)
        ).fetchall():
            cells = db.execute(
                "SELECT id, name, type FROM base_cell WHERE notebook_id = ?", (notebook["id"],)
            )
            self._cells[notebook["id"], notebook["name"]] = cells.fetchall()

    def record_all(self, results: list[tuple[str, Result, str]]) -> None:
        """Write each student's result and fingerprint, in one short transaction.

        Formgrader can save between two calls.
        """
        with self._db:
            for student, result, fingerprint in results:
                self._record(student, result, fingerprint)

    def _record(self, student: str, result: Result, fingerprint: str) -> None:
        """Manual scores, extra credit, comments and extensions are never touched."""
        db = self._db
        said = {kind: getattr(result, kind) for kind in ("repairs", "troubles", "remarks")}
        if result.private:
            said["private"] = result.private
        if result.cause:
            said["troubles"] = [result.cause, *result.troubles]
        if self._has_marks_for_other_work(student, fingerprint):
            said[RESUBMITTED] = True
        db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
        db.execute(
            "INSERT OR REPLACE INTO arena_result VALUES (?, ?, ?, ?, ?)",
            (self._name, student, result.status, json.dumps(said), fingerprint),
        )
        self.open_submission(student, result)

    def _has_marks_for_other_work(self, student: str, fingerprint: str) -> bool:
        """Whether a manual score was given to an earlier file, and not looked at since."""
        earlier = self._db.execute(
            "SELECT fingerprint, notes, max(needs_manual_grade) FROM arena_result r "
            "JOIN submitted_assignment s ON s.assignment_id = ? AND s.student_id = r.student "
            "JOIN submitted_notebook n ON n.assignment_id = s.id "
            "JOIN grade ON grade.notebook_id = n.id "
            "WHERE r.assignment = ? AND r.student = ? AND manual_score IS NOT NULL",
            (self._id, self._name, student),
        )
        known, said, is_waiting = earlier.fetchone()
        if said is None:
            return False
        # A fingerprint starts with the work's digest, and is empty if the work could not be opened.
        digests = {each.split()[0] for each in (known, fingerprint) if each}
        return len(digests) > 1 or (bool(is_waiting) and RESUBMITTED in json.loads(said))

    def open_submission(self, student: str, result: Result) -> None:
        """Write nbgrader's rows. With an empty result, they wait for work that is yet to come."""
        db = self._db
        db.execute(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp) "
            "VALUES (?, ?, ?, ?) "
            "ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = excluded.timestamp",
            (_id_for(self._id, student), self._id, student, for_gradebook(result.timestamp)),
        )
        # The rows may be stock nbgrader's, with ids of its own.
        (submission,) = db.execute(
            "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?",
            (self._id, student),
        ).fetchone()
        for (notebook_id, name), cells in self._cells.items():
            db.execute(
                "INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
                "VALUES (?, ?, ?, 0)",
                (_id_for(submission, notebook_id), submission, notebook_id),
            )
            (notebook,) = db.execute(
                "SELECT id FROM submitted_notebook WHERE assignment_id = ? AND notebook_id = ?",
                (submission, notebook_id),
            ).fetchone()
            self._record_cells(notebook, name, cells, result)

    def _record_cells(
        self, notebook: str, name: str, cells: list[sqlite3.Row], result: Result
    ) -> None:
        grades, comments = [], []
        for cell in cells:
            key, row = (name, cell["name"]), (_id_for(notebook, cell["id"]), notebook, cell["id"])
            if cell["type"] != "SolutionCell":
                score = result.scores.get(key)
                grades.append((*row, score, score is None))
            if cell["type"] != "GradeCell":
                comments.append((*row, "No response." if key in result.unanswered else None))
        # As in nbgrader, a regrade asks for a second look at a manual score.
        self._db.executemany(
            "INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade) "
            "VALUES (?, ?, ?, ?, ?) ON CONFLICT (cell_id, notebook_id) DO UPDATE "
            "SET auto_score = excluded.auto_score, "
            "needs_manual_grade = excluded.needs_manual_grade OR manual_score IS NOT NULL",
            grades,
        )
        self._db.executemany(
            "INSERT INTO comment (id, notebook_id, cell_id, auto_comment) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = excluded.auto_comment",
            comments,
        )


def _id_for(*parts: str) -> str:
    """Not random, so that a run that was cut short and resumed ends the same as an unbroken one."""
    return hashlib.sha256("/".join(parts).encode()).hexdigest()[:32]
