"""The markers' spreadsheet: a row for each student and cell."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena_grader.course import ArenaError, Course
from arena_grader.formats.files import write_file
from arena_grader.formats.tables import csv_text, for_excel
from arena_grader.gradebook import connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.freshness import current_standings, fingerprints
from arena_grader.gradebook.marks import Mark, Place, marks_of
from arena_grader.gradebook.standings import Standing
from arena_grader.reports.records import legible, workbook
from lambda_arena.engine import cell_from

WIDTHS = {
    "student_id": 14,
    "name": 18,
    "assignment": 12,
    "notebook": 12,
    "cell": 20,
    "answer": 60,
    "max_score": 10,
    "auto_score": 10,
    "mark": 8,
    "comment": 50,
    "note": 30,
    "key": 30,
}
LONGEST_ANSWER = 5000


class Key(NamedTuple):
    """Digests of a row as it went out, to tell what its marker changed from what others did."""

    place: str
    work: str
    mark: str
    comment: str

    def __str__(self) -> str:
        return "k" + "".join(self)  # the letter keeps a spreadsheet from reading a number


def digest(value: object) -> str:
    """Blind to the white space and last digits that spreadsheets rewrite."""
    value = round(value, 6) if isinstance(value, float) else value
    text = " ".join(legible(value).split()) if isinstance(value, str) else repr(value)
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def key_of(name: str, place: Place, mark: Mark, fingerprint: str) -> Key:
    work = fingerprint.partition(" ")[0]
    # Such a mark goes out empty, so that typing the same one again is seen, and confirms it.
    manual = ("earlier", mark.manual) if mark.is_for_earlier_work else mark.manual
    return Key(*map(digest, ((name, *place), work, manual, mark.comment)))


def write_marks(
    course: Course, name: str, output: Path | str, every_cell: bool = False, force: bool = False
) -> int:
    """Returns how many rows it has: those that need a person or have had one, or else every test's."""
    course.assignments(name)
    output = Path(output)
    if output.suffix.lower() not in (".csv", ".xlsx"):
        raise ArenaError(f"{output} must end in .xlsx or .csv")
    if output.exists() and not force:
        raise ArenaError(
            f"{output} already exists, and may hold marks: choose another name, or use --force"
        )
    with connect(course) as db:
        built = load_assignment(course, db, name)
        everyone = current_standings(course, db, name, built)
        marks, known = marks_of(db, name), fingerprints(db, name)
    cells = [(template.name, slot.name) for template in built.templates for slot in template.slots]
    every_cell |= not any(mark.is_manual for mark in marks.values())
    rows: list[Sequence[object]] = []
    for standing in (row for row in everyone if row.status != "missing"):
        folder = course.autograded / standing.id / name
        answers = {} if standing.was_ungradable else _answers(folder)
        for cell in cells:
            place = (standing.id, *cell)
            if (mark := marks.get(place)) and _is_wanted(mark, every_cell):
                about = [standing.id, standing.name, name, *cell, answers.get(cell, "")]
                key = key_of(name, place, mark, known.get(standing.id, ""))
                shown = None if mark.is_for_earlier_work else mark.manual
                entered = [shown, legible(mark.comment), _note(mark, standing)]
                rows.append([*about, mark.points, mark.auto, *entered, str(key)])
    if not rows:
        raise ArenaError(f"{name} has no graded work to mark: run `arena grade`")
    table = [list(WIDTHS), *rows]
    if output.suffix.lower() == ".xlsx":
        write_file(output, workbook(table, list(WIDTHS.values())))
    else:
        write_file(output, for_excel(csv_text(table)).encode(errors="replace"))
    return len(rows)


def _note(mark: Mark, standing: Standing) -> str:
    if mark.is_for_earlier_work:
        return f"New work came in. Its earlier mark, {mark.manual:g}, counts until you give one."
    if standing.was_ungradable:
        return "The work could not be read: see submitted/. It counts once every cell has a mark."
    return ""


def _is_wanted(mark: Mark, every_cell: bool) -> bool:
    if mark.points is None:
        return bool(mark.comment)
    is_touched = mark.manual is not None or bool(mark.comment)
    return every_cell or mark.is_manual or mark.auto is None or is_touched


def _answers(folder: Path) -> dict[tuple[str, str], str]:
    return {
        (path.stem, cell.grade_id): legible(cell.source[:LONGEST_ANSWER])
        for path in folder.glob("*.ipynb")
        for cell in map(cell_from, json.loads(path.read_bytes())["cells"])
        if cell.nbgrader.get("solution")
    }
