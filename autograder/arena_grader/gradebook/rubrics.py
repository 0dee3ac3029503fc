"""Rubrics: the items that markers tick, and the marks and comments that ticks give.

An assignment's rubrics are in rubrics/<id>.toml, outside source/ so that no handout gets them. Ticks
are stored beside an ordinary manual mark and comment, which Formgrader and the feedback page show.
"""

import json
import math
import re
import sqlite3
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook.lookup import find_cell
from arena_grader.gradebook.marks import Mark, Place, give_comment, marks_of
from arena_grader.gradebook.standings import CellKey, cell_points

_EXAMPLE = 'reason = { points = 2, comment = "Gives the reason." }'


class RubricItem(NamedTuple):
    """One thing that an answer may do. The student sees its comment and points."""

    points: float
    comment: str

    def __str__(self) -> str:
        return f"{self.comment} ({self.points:+g})" if self.points else self.comment


@dataclass
class Rubric:
    """One cell's items by name, and the cell's points."""

    items: dict[str, RubricItem]
    full_marks: float

    @property
    def start(self) -> float:
        """The mark before any item counts: 0, or full marks if no item gives points."""
        return 0 if any(item.points > 0 for item in self.items.values()) else self.full_marks

    def score(self, ticks: Iterable[str]) -> float:
        """Add up the ticked items, to no less than 0 and no more than full marks."""
        total = self.start + sum(self.items[name].points for name in ticks if name in self.items)
        return round(float(min(max(total, 0), self.full_marks)), 6)

    def lines(self, ticks: Iterable[str]) -> str:
        """Write the ticked items for the student, one a line."""
        chosen = set(ticks)
        return "\n".join(str(item) for name, item in self.items.items() if name in chosen)


def read_rubrics(course: Course, db: sqlite3.Connection, name: str) -> dict[CellKey, Rubric]:
    """Read the rubric of each cell that has one."""
    path = course.root / "rubrics" / f"{name}.toml"
    if not path.exists():
        return {}
    points, rubrics = cell_points(db, name), {}
    try:
        for title, items in tomllib.loads(path.read_text("utf-8-sig")).items():
            if not isinstance(items, dict) or not items:
                raise ArenaError(f"{title} must be a cell's id in brackets, above its items")
            cell = find_cell(points, title)
            named = {key.lower(): _item(key, fields) for key, fields in items.items()}
            if len(named) < len(items):
                raise ArenaError(f"two of {title}'s items have names that differ only in case")
            rubrics[cell] = Rubric(named, points[cell])
    except (ValueError, ArenaError) as error:
        raise ArenaError(f"{path}: {error}") from None
    return rubrics


def _item(name: str, fields: object) -> RubricItem:
    if not re.fullmatch(r"[\w-]+", name):
        raise ArenaError(f"{name!r} will not do as an item's name: use letters, digits, _ and -")
    match fields:
        case {"points": int(points) | float(points), "comment": str(comment), **others} if (
            not others
            and comment.strip()
            and math.isfinite(points)
            and not isinstance(points, bool)
        ):
            return RubricItem(points, " ".join(comment.split()))
    raise ArenaError(f"the item {name} needs just points and a comment, as in {_EXAMPLE}")


def store_ticks(
    db: sqlite3.Connection, name: str, place: Place, ticks: tuple[str, ...], rubric: Rubric | None
) -> str:
    """Record which items apply, and return their lines for the comment."""
    if not (ticks and rubric):
        where = "(assignment, student, notebook, cell) = (?, ?, ?, ?)"
        db.execute(f"DELETE FROM arena_ticked WHERE {where}", (name, *place))
        return ""
    scored = json.dumps(ticks), rubric.score(ticks), rubric.lines(ticks)
    db.execute("REPLACE INTO arena_ticked VALUES (?, ?, ?, ?, ?, ?, ?)", (name, *place, *scored))
    return rubric.lines(ticks)


def scored_by_old_rubric(
    course: Course, db: sqlite3.Connection, name: str
) -> dict[Place, tuple[Mark, Rubric]]:
    """Return the marks whose ticked items have changed since, each with today's rubric."""
    if not db.execute("SELECT 1 FROM arena_ticked WHERE assignment = ?", (name,)).fetchone():
        return {}
    rubrics, outdated = read_rubrics(course, db, name), {}
    for place, mark in marks_of(db, name).items():
        if mark.ticks and (rubric := rubrics.get(place[1:])):
            today = rubric.score(mark.ticks), rubric.lines(mark.ticks)
            if today != (mark.rubric_score, mark.rubric_lines):
                outdated[place] = mark, rubric
    return outdated


def apply_rubric(
    db: sqlite3.Connection, name: str, place: Place, mark: Mark, rubric: Rubric
) -> None:
    """Score a mark's ticks again. A mark or comment that a person has overruled stays."""
    lines = store_ticks(db, name, place, mark.ticks, rubric)
    if mark.manual == mark.rubric_score:
        # Not `give_mark`, which would also say that someone has looked at the work again.
        score = rubric.score(mark.ticks)
        db.execute("UPDATE grade SET manual_score = ? WHERE id = ?", (score, mark.grade_id))
    if mark.comment.startswith(mark.rubric_lines):
        give_comment(db, mark, f"{lines}\n{mark.words}".strip())
