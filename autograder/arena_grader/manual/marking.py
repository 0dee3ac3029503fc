"""An assignment's answers and manual marks as a sheet shows them, and the keys of a sheet's rows."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from arena_grader.course import Course
from arena_grader.gradebook import Database
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.freshness import fingerprints
from arena_grader.gradebook.marks import Mark, Place, marks_of
from arena_grader.gradebook.rubrics import Rubric, read_rubrics
from arena_grader.gradebook.standings import CellKey, Standing, enrolled
from arena_grader.grading.inert import as_typed
from arena_grader.reports.records import legible
from lambda_arena.engine import Cell, cell_from

# A row for one student starts with k, and a row for everyone with this answer starts with s. The
# letter also keeps a spreadsheet from reading a number. Release 0.2 wrote the short `answer`.
KEY_PATTERN = re.compile(r"(?i)([ks])([\da-f]{6})([\da-f]{16}|[\da-f]{6})([\da-f]{6})([\da-f]{6})")


class RowKey(NamedTuple):
    """Digests of a row as it went out, to tell what its marker changed from what others did."""

    kind: str
    place: str
    answer: str
    mark: str
    comment: str


class Verdict(NamedTuple):
    """A row's ticks and its `mark`, which overrules their sum."""

    ticks: tuple[str, ...] = ()
    mark: float | None = None

    def __str__(self) -> str:
        number = [] if self.mark is None else [f"{self.mark:g}"]
        return " ".join([*number, *(f"[{name}]" for name in self.ticks)]) or "none"


def digest(value: object, length: int = 6) -> str:
    """Hash a value, blind to the white space and last digits that spreadsheets rewrite."""
    if isinstance(value, Verdict):
        value = (sorted(value.ticks), digest(value.mark)) if value.ticks else value.mark
    value = round(value, 6) if isinstance(value, float) else value
    text = " ".join(legible(value).split()) if isinstance(value, str) else repr(value)
    return hashlib.sha256(text.encode()).hexdigest()[:length]


@dataclass
class SubmittedAnswer:
    """What one student handed in for one cell, and the marks that it has."""

    assignment: str
    standing: Standing
    cell: CellKey
    mark: Mark
    rubric: Rubric | None
    text: str
    digest: str  # the same for identical answers
    work_digest: str  # of all their files, as release 0.2 put it in a key

    @property
    def place(self) -> Place:
        """The student, the notebook and the cell."""
        return (self.standing.id, *self.cell)

    @property
    def verdict(self) -> Verdict:
        """The ticks that it has, with its mark unless that is just their sum."""
        mark = self.mark
        ticks = tuple(name for name in mark.ticks if self.rubric and name in self.rubric.items)
        return Verdict(ticks, None if ticks and mark.manual == mark.rubric_score else mark.manual)

    def key(self, kind: str = "k", label: str = "") -> RowKey:
        """Make the key of its row as it would go out now, with `label` under student_id."""
        # An earlier work's mark goes out empty, so that typing it again is seen, and confirms it.
        verdict = ("earlier", self.mark.manual) if self.mark.is_for_earlier_work else self.verdict
        place = digest((self.assignment, label or self.standing.id, *self.cell))
        return RowKey(kind, place, self.digest, digest(verdict), digest(self.mark.words))


def read_answers(course: Course, db: Database, name: str) -> list[SubmittedAnswer]:
    """List the answers of every enrolled student who has a grade, by student and then by cell."""
    slots = {
        (template.name, slot.name): slot
        for template in load_assignment(course, db, name).templates
        for slot in template.slots
    }
    marks, known, rubrics = (
        marks_of(db, name),
        fingerprints(db, name),
        read_rubrics(course, db, name),
    )
    answers = []
    for standing in (row for row in enrolled(db, name) if row.status != "missing"):
        written = {} if standing.was_ungradable else _answer_cells(course, standing.id, name)
        work = known.get(standing.id, "").partition(" ")[0]
        for key, slot in slots.items():
            if not (mark := marks.get((standing.id, *key))):
                continue
            cell = written.get(key)
            text = as_typed(cell) if cell else ""
            identity: object = work or standing.id
            if cell and text.strip() and text != slot.cell.source:
                identity = (
                    [line.rstrip() for line in text.strip("\n").splitlines()],
                    cell.attachments,
                )
            elif mark.is_manual and not cell:  # a task is about the whole notebook
                text = "\n\n".join(
                    as_typed(each) for at, each in written.items() if at[0] == key[0]
                )
            digests = digest(identity, 16), digest(work)
            answers.append(
                SubmittedAnswer(name, standing, key, mark, rubrics.get(key), text, *digests)
            )
    return answers


def _answer_cells(course: Course, student: str, name: str) -> dict[CellKey, Cell]:
    return {
        (path.stem, cell.grade_id): cell
        for path in (course.autograded / student / name).glob("*.ipynb")
        for cell in map(cell_from, json.loads(path.read_bytes())["cells"])
        if cell.nbgrader.get("solution")
    }
