"""A cell's name, a mark and a comment, as a person types them."""

import re
import unicodedata
from collections.abc import Collection

from arena_grader.course import ArenaError
from arena_grader.gradebook.marks import Mark
from arena_grader.gradebook.standings import CellKey
from arena_grader.reports.records import legible

NONE = "none"  # takes a mark or a comment away


def find_cell(cells: Collection[CellKey], cell: str, notebook: str = "") -> CellKey:
    """Find the cell that a person means. Write notebook/cell where two notebooks use one name."""
    if not notebook:
        notebook, _, cell = cell.rpartition("/")
    found = sorted(key for key in cells if key[1] == cell and notebook in ("", key[0]))
    if len(found) > 1:
        raise ArenaError(f"{cell} could be {' or '.join(map('/'.join, found))}")
    if not found:
        names = ", ".join(sorted({name for _, name in cells}))
        where = f" in {notebook}" if notebook else ""
        raise ArenaError(f"there is no cell {cell!r}{where}: the cells are {names}")
    return found[0]


def read_mark(typed: str, mark: Mark) -> float | None:
    """Read a number from 0 to the cell's points, or None for the word "none"."""
    text = unicodedata.normalize("NFKC", typed).strip()
    if text.lower() == NONE:
        return None
    if mark.points is None:
        raise ArenaError("this cell has no points of its own: mark one of its tests")
    # 1,000 could be one or a thousand.
    if not re.fullmatch(r"\+?(\d+(\.\d*)?|\.\d+|\d*,(\d{1,2}|\d{4,})|0,\d+)", text, re.ASCII):
        raise ArenaError(f"the mark {typed!r} is not a number from 0 to {mark.points:g}")
    score = round(float(text.replace(",", ".")), 6)
    if score > mark.points:
        raise ArenaError(f"the mark {score:g} is above the cell's {mark.points:g} points")
    return score


def read_comment(typed: str) -> str:
    """Read a comment. The word "none" gives an empty one."""
    text = legible(typed).strip()
    if re.fullmatch(r"#(NAME\?|(VALUE|REF|ERROR|DIV/0)!)|Err:\d+", text):
        raise ArenaError(f"the comment is {text}, a spreadsheet's error: type it again after a '")
    return "" if text.lower() == NONE else text
