"""Read a mark, a tick and a comment as a person types them."""

import re
import unicodedata

from arena_grader.course import ArenaError
from arena_grader.gradebook.marks import Mark
from arena_grader.reports.records import legible

NONE = "none"  # takes a mark or a comment away
_TICKS = ("x", "1", "y", "yes", "true", "✓", "✔", "☑", "✅", "√", "是")  # not ×, which may mean no
_NO_TICKS = ("", "-", "0", "n", "no", "false", "☐", "否")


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


def is_ticked(typed: str, item: str) -> bool:
    """Read what stands in a rubric item's column."""
    text = unicodedata.normalize("NFKC", typed).casefold().strip("\ufe0f ").removesuffix(".0")
    if text not in (*_TICKS, *_NO_TICKS):
        raise ArenaError(f"{typed!r} is under [{item}]: type x, or leave it empty")
    return text in _TICKS


def read_comment(typed: str) -> str:
    """Read a comment. The word "none" gives an empty one."""
    text = legible(typed).strip()
    if re.fullmatch(r"#(NAME\?|(VALUE|REF|ERROR|DIV/0)!)|Err:\d+", text):
        raise ArenaError(f"the comment is {text}, a spreadsheet's error: type it again after a '")
    return "" if text.lower() == NONE else text
