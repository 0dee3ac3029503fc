"""Spreadsheets as people save them, read into rows of text; and CSV that is safe to open."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from arena_grader.formats.errors import ArenaError

MAX_MEGABYTES = 20
MAX_ROWS = 100_000
HEADER_WITHIN = 50  # rows


@dataclass
class Table:
    """A spreadsheet's rows, as text."""

    rows: list[list[str]]
    header: int  # its index in `rows`
    delimiter: str = ","
    encoding: str = ""
    merged: list[tuple[int, range]] = field(
        default_factory=list
    )  # a column, and rows that share a cell


def squashed(text: str) -> str:
    """Strip a header or a name of its case, accents, spaces and punctuation, to compare it."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_table(
    path: Path, merit: Callable[[Sequence[str]], int], encoding: str | None = None
) -> Table:
    """Read a CSV or xlsx file, and find its header.

    The header is the row that `merit` rates highest, under any delimiter and on any sheet.
    """
    if not path.is_file():
        raise ArenaError(f"there is no file {path}")
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise ArenaError(f"{path} is over {MAX_MEGABYTES} MB")
    content = path.read_bytes()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ArenaError(
            f"{path} is an old or password-protected Excel file: save it as .xlsx or CSV"
        )
    tables = (
        _sheets(path) if content.startswith(b"PK\x03\x04") else _delimited(path, content, encoding)
    )
    if not any(any(row) for table in tables for row in table.rows):
        raise ArenaError(f"{path} is empty")
    ranked = [
        (merit(row), -place, -index, table)
        for place, table in enumerate(tables)
        for index, row in enumerate(table.rows[:HEADER_WITHIN])
    ]
    best, _, index, table = max(ranked, key=lambda entry: entry[:3])
    table.header = -index if best else next((i for i, row in enumerate(table.rows) if any(row)), 0)
    if not table.encoding:  # a workbook may have a sheet for each section, under the same header
        header = table.rows[table.header]
        _fill_merged(table, table.header)
        for sheet in tables:
            if sheet is not table and header in sheet.rows[:HEADER_WITHIN]:
                _fill_merged(sheet, sheet.rows.index(header))
                table.rows += sheet.rows[sheet.rows.index(header) + 1 :]
    return table


def _delimited(path: Path, content: bytes, encoding: str | None) -> list[Table]:
    from lambda_arena.engine import decode

    try:
        text, encoding = (content.decode(encoding), encoding) if encoding else decode(content)
    except (UnicodeError, LookupError) as error:
        raise ArenaError(f"{path} cannot be read as {encoding}: {error}") from None
    if text.lstrip().startswith(("<", "%PDF")):
        raise ArenaError(f"{path} is a web page or a PDF: save the table as CSV or xlsx")
    if "\0" in text.rstrip("\0"):
        raise ArenaError(f"{path} holds NUL bytes, so it is damaged or not CSV")
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    tables = []
    # The commonest first, which settles a tie.
    for delimiter in sorted(",;\t|，", key=lambda each: -text.count(each)):
        lines = io.StringIO(text, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise ArenaError(f"{path} is not readable CSV: {error}") from None
        tables.append(Table(rows, 0, delimiter, encoding))
    return tables


def _sheets(path: Path) -> list[Table]:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [_sheet_table(sheet) for sheet in shown]
    except Exception as error:  # openpyxl raises many kinds for a damaged file
        raise ArenaError(f"{path} is not a readable xlsx file: {error}") from None


def _sheet_table(sheet: Any) -> Table:
    from openpyxl.utils import range_boundaries
    from openpyxl.xml.functions import iterparse

    sheet.reset_dimensions()  # some programs record them wrongly
    table = Table([list(map(_as_shown, row)) for row in islice(sheet.iter_rows(), MAX_ROWS)], 0)
    with sheet._get_source() as xml:  # openpyxl tells of merges only if it loads all of a workbook
        for _, element in iterparse(xml):
            if element.tag.endswith("}mergeCell"):
                column, top, _, bottom = range_boundaries(element.get("ref"))
                table.merged.append((column - 1, range(top - 1, min(bottom, len(table.rows)))))
            element.clear()
    return table


def _fill_merged(table: Table, header: int) -> None:
    """Give each row below the header the value of a merged cell that spans it."""
    for column, span in table.merged:
        rows = table.rows[span.start : span.stop] if span.start > header else []
        for row in rows:
            row += [""] * (column + 1 - len(row))
            row[column] = rows[0][column]


def _as_shown(cell: Any) -> str:
    """Write a cell as its reader sees it: 100% and TRUE are stored as 1, but do not mean that."""
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and "%" in (cell.number_format or ""):
        return f"{value * 100:g}%"
    if isinstance(value, int | float) and value == int(value):
        if abs(value) >= 10**15:
            return f"{value:E}"  # Excel has dropped its last digits
        zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if value is None else str(value)


def csv_text(
    rows: Iterable[Sequence[object]], delimiter: str = ",", verbatim: Container[int] = ()
) -> str:
    """Write rows as CSV, with an apostrophe before any text that looks like a formula.

    The `verbatim` columns get none: a program will read them back, and the apostrophe would show.
    """
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [cell if place in verbatim else _inert(cell) for place, cell in enumerate(row)]
        for row in rows
    )
    return text.getvalue()


def for_excel(text: str) -> str:
    """Add a byte order mark to text that is not ASCII, which Excel would misread without one."""
    return text if text.isascii() else f"\ufeff{text}"


def _inert(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula. A number or a lone dash is safe."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@"))
    return f"'{cell}" if is_formula and not re.fullmatch(r"[-+][\d.,]*", str(cell)) else cell
