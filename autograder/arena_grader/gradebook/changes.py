"""Whose score a regrade changed, counting from before the build that led to it."""

import sqlite3
from typing import NamedTuple

from arena_grader.gradebook.standings import Standing, enrolled

Scores = dict[str, float | None]


class Change(NamedTuple):
    student: str
    before: float | None  # None for ungradable work
    after: float | None

    @property
    def difference(self) -> float | None:
        if self.before is None or self.after is None:
            return None
        return round(self.after - self.before, 6)


def earlier_scores(db: sqlite3.Connection, assignment: str) -> Scores:
    """Those that the instructor last saw: a build may have taken a cell's marks away since."""
    kept = db.execute(
        "SELECT student, score FROM arena_earlier_score WHERE assignment = ?", (assignment,)
    )
    now = {row.id: row.score for row in enrolled(db, assignment) if row.status != "missing"}
    return now | dict(kept.fetchall())


def keep_scores(db: sqlite3.Connection, assignment: str) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO arena_earlier_score VALUES (?, ?, ?)",
        [(assignment, *each) for each in earlier_scores(db, assignment).items()],
    )


def changes_since(
    db: sqlite3.Connection, assignment: str, earlier: Scores, rows: list[Standing]
) -> list[Change]:
    """The largest first. The scores that were kept for these students have now served."""
    with db:
        db.executemany(
            "DELETE FROM arena_earlier_score WHERE assignment = ? AND student = ?",
            [(assignment, row.id) for row in rows if row.id in earlier],
        )
    changes = [Change(row.id, earlier.get(row.id, row.score), row.score) for row in rows]
    return sorted(
        (change for change in changes if change.before != change.after),
        key=lambda change: -abs(change.difference or float("inf")),
    )
