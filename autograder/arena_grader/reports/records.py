"""A record for each student and assignment."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from arena_grader.course import Course, printable
from arena_grader.gradebook import Database
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.changes import score_text
from arena_grader.gradebook.lateness import seconds_late
from arena_grader.gradebook.requests import RegradeRequest, requests
from arena_grader.gradebook.standings import CellKey, cell_points, enrolled
from lambda_arena.engine import notes

COLUMNS = [
    "student_id",
    "assignment",
    "score",
    "max_score",
    "status",
    "name",
    "late",
    "late_penalty",
    "notes",
]
# These came later, so they stand last, behind any column for a method.
LATER_COLUMNS = ["comments", "regrade_requests"]
_FIXED = COLUMNS + LATER_COLUMNS

Record = dict[str, Any]


def records(course: Course, db: Database, name: str, by_method: bool) -> list[Record]:
    """Make the export's record for each enrolled student, maybe with a score for each method."""
    points, late = cell_points(db, name), seconds_late(db, name)
    methods: dict[str, list[CellKey]] = defaultdict(list)
    for template in load_assignment(course, db, name).templates if by_method else []:
        for slot in template.slots:
            if (key := (template.name, slot.name)) in points:
                # A plain course's cell may be called "score".
                title = f"cell {slot.method}" if slot.method in _FIXED else slot.method
                methods[title].append(key)
    table, asked = [], requests(db, name)
    for row in enrolled(db, name):
        is_late = (row.id in late and not row.is_withdrawn) or notes.MARKED_LATE in row.troubles
        scores = [plain_number(row.score), plain_number(sum(points.values()))]
        lateness = ["yes" if is_late else "", plain_number(row.penalty or None)]
        values = [row.id, name, *scores, row.status, row.name, *lateness, " ".join(row.notes)]
        record = dict(zip(COLUMNS, values, strict=True))
        for method, cells in methods.items():
            record[method] = (
                None
                if row.score is None
                else plain_number(sum(row.cells.get(cell, 0) for cell in cells))
            )
        record["comments"] = _in_a_line(
            f"{cell}: {text}" for (_, cell), text in row.comments.items()
        )
        record["regrade_requests"] = _in_a_line(map(_in_words, asked.get(row.id, [])))
        table.append(record)
    return table


def legible(text: str) -> str:
    """Replace what steers a terminal or is forbidden in xlsx, keeping lines and spaces."""
    return re.sub(
        r"[^\n\t\xa0\u2000-\u200d\u202f\u3000]+",
        lambda part: printable(part[0]),
        text.replace("\r\n", "\n"),
    )


def _in_a_line(parts: Iterable[str]) -> str:
    return " | ".join(legible(" ".join(part.split())) for part in parts)


def _in_words(request: RegradeRequest) -> str:
    return f"{request.reason} ({request.day}: {score_text(request.before)} -> {score_text(request.after)})"


def plain_number(number: float | None) -> float | None:
    """Round a score for a table, and write a whole one without ".0"."""
    if number is None:
        return None
    number = round(number, 4)
    return int(number) if number == int(number) else number


def as_rows(table: list[Record]) -> list[list[object]]:
    """Lay records out as a header and rows."""
    columns = list(dict.fromkeys([*COLUMNS, *(key for record in table for key in record)]))
    columns.sort(key=lambda column: column in LATER_COLUMNS)
    return [list(columns), *([record.get(column) for column in columns] for record in table)]


def as_xlsx(table: list[Record]) -> bytes:
    """Write records as a workbook, in which, unlike CSV, an id keeps its leading zeros."""
    return workbook(as_rows(table))


def workbook(rows: Iterable[Sequence[object]], widths: Sequence[int] = ()) -> bytes:
    """Write rows as an xlsx file in which no text is a formula. With `widths`, text wraps."""
    import openpyxl

    book = openpyxl.Workbook()
    wrapped = openpyxl.styles.Alignment(wrap_text=True, vertical="top")
    for line, row in enumerate(rows, 1):
        for place, value in enumerate(row, 1):
            cell = book.active.cell(
                line, place, legible(value) if isinstance(value, str) else value
            )
            if isinstance(value, str):
                cell.data_type = "s"  # never a formula
            if widths:
                cell.alignment = wrapped
            if line == 1 and widths:
                book.active.column_dimensions[cell.column_letter].width = widths[place - 1]
    book.active.freeze_panes = "B2"
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
