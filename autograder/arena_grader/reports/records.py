"""A record for each student and assignment."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from arena_grader.course import Course, printable
from arena_grader.gradebook import Database
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.lateness import seconds_late
from arena_grader.gradebook.requests import Request, requests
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

Record = dict[str, Any]


def records(course: Course, db: Database, name: str, by_method: bool) -> list[Record]:
    points, late = cell_points(db, name), seconds_late(db, name)
    methods: dict[str, list[CellKey]] = defaultdict(list)
    for template in load_assignment(course, db, name).templates if by_method else []:
        for slot in template.slots:
            if (key := (template.name, slot.name)) in points:
                # A plain course's cell may be called "score".
                method = slot.method
                methods[f"cell {method}" if method in COLUMNS + LATER_COLUMNS else method].append(
                    key
                )
    table, asked = [], requests(db, name)
    for row in enrolled(db, name):
        is_late = (row.id in late and not row.is_withdrawn) or notes.MARKED_LATE in row.troubles
        values = [
            row.id,
            name,
            _plain(row.score),
            _plain(sum(points.values())),
            row.status,
            row.name,
        ]
        values += ["yes" if is_late else "", _plain(row.penalty or None), " ".join(row.notes)]
        record = dict(zip(COLUMNS, values, strict=True))
        for method, cells in methods.items():
            record[method] = (
                None if row.score is None else _plain(sum(row.cells.get(cell, 0) for cell in cells))
            )
        record["comments"] = _in_a_line(
            f"{cell}: {text}" for (_, cell), text in row.comments.items()
        )
        record["regrade_requests"] = _in_a_line(map(_in_words, asked.get(row.id, [])))
        table.append(record)
    return table


def legible(text: str) -> str:
    """With its lines, spaces and joiners, but nothing that steers a terminal or that xlsx forbids."""
    return re.sub(
        r"[^\n\t\xa0\u2000-\u200d\u202f\u3000]+",
        lambda part: printable(part[0]),
        text.replace("\r\n", "\n"),
    )


def _in_a_line(parts: Iterable[str]) -> str:
    return " | ".join(legible(" ".join(part.split())) for part in parts)


def _in_words(request: Request) -> str:
    before, after = (
        "no score" if score is None else _plain(score) for score in (request.before, request.after)
    )
    return f"{request.reason} ({request.day}: {before} -> {after})"


def _plain(number: float | None) -> float | None:
    return None if number is None else int(number) if number == int(number) else round(number, 4)


def as_rows(table: list[Record]) -> list[list[object]]:
    columns = list(dict.fromkeys([*COLUMNS, *(key for record in table for key in record)]))
    columns.sort(key=lambda column: column in LATER_COLUMNS)
    return [list(columns), *([record.get(column) for column in columns] for record in table)]


def as_xlsx(table: list[Record]) -> bytes:
    """Unlike CSV, this lets Excel keep an id's leading zeros."""
    return workbook(as_rows(table))


def workbook(rows: Iterable[Sequence[object]], widths: Sequence[int] = ()) -> bytes:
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
