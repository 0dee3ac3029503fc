"""Read the rows of a marker's spreadsheet, as the marker left them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import ArenaError
from arena_grader.formats.tables import read_table, squashed
from arena_grader.manual.marking import KEY_PATTERN, RowKey
from arena_grader.manual.sheet import WIDTHS

_TITLES = {squashed(title): title for title in WIDTHS} | {"marks": "mark", "comments": "comment"}
_ITEM_TITLE = re.compile(r"\[\s*([\w-]+)\s*\]")


@dataclass
class SheetRow:
    """One row of a sheet, as text."""

    path: Path
    line: int
    cells: defaultdict[str, str]  # by title
    items: dict[str, str]  # what stands under each rubric item

    @property
    def where(self) -> str:
        """Its file and line, for a message."""
        return f"{self.path}, row {self.line}"

    @property
    def sheet(self) -> str:
        """What a later version of this row has in common with it: its key, and its marker or file."""
        return (
            f"{self.cells['key'].lower()} {self.cells['marker'].casefold() or self.path.resolve()}"
        )

    def key(self) -> RowKey | None:
        """Parse its key. A sheet that was typed from scratch has none."""
        typed = self.cells["key"]
        if parts := KEY_PATTERN.fullmatch(typed.lower()):
            return RowKey(*parts.groups())
        if typed:
            raise ArenaError(f"{typed!r} is in the key column: have the cells shifted?")
        return None


def read_sheet(path: Path) -> Iterator[SheetRow]:
    """Yield the rows below the header. Raise if the columns are not those of a marking sheet."""
    table = read_table(path, lambda row: sum(squashed(cell) in _TITLES for cell in row))
    header = table.rows[table.header]
    titles = list(map(_title, header))
    items = {title: title.strip("[]") for title in titles if title.startswith("[")}
    if not {"student_id", "cell"} <= set(titles) or not (
        items or {"mark", "comment"} & set(titles)
    ):
        raise ArenaError(
            f"{path} is not a marking sheet, with the columns student_id, cell, and mark or comment: "
            "`arena marks ID -o FILE` writes one"
        )
    if twice := [title for title in titles if title and titles.count(title) > 1]:
        raise ArenaError(f"{path} has two columns called {twice[0]}: keep one")
    for line, cells in enumerate(table.rows[table.header + 1 :], table.header + 2):
        typed = defaultdict(str, zip(titles, map(_as_typed, cells), strict=False))
        row = SheetRow(path, line, typed, {item: typed[title] for title, item in items.items()})
        if any(cell.strip() for cell in cells[len(titles) :]):
            raise ArenaError(f"{row.where} has more cells than the header: is a comma not quoted?")
        if any(KEY_PATTERN.search(text) for title, text in typed.items() if title != "key"):
            raise ArenaError(f"{row.where}: a cell is missing, or a quotation mark is never closed")
        if cells != header:
            yield row


def _title(header: str) -> str:
    item = _ITEM_TITLE.fullmatch(header.strip())
    return f"[{item[1].lower()}]" if item else _TITLES.get(squashed(header), "")


def _as_typed(cell: str) -> str:
    """Strip the apostrophe that keeps a spreadsheet from running a cell."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell.strip())
