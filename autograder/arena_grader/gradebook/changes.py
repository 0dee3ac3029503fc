"""Whose score a regrade changed, counting from before the build that led to it."""

import sqlite3
from typing import NamedTuple

from arena_grader.gradebook.standings import Standing, enrolled

Scores = dict[str, float | None]


class Change(NamedTuple):
    """One student's score before and after a regrade."""

    student: str
    before: float | None  # None for ungradable work
    after: float | None

    @property
    def difference(self) -> float | None:
        """The points gained, or None if either score is lacking."""
        if self.before is None or self.after is None:
            return None
        return round(self.after - self.before, 6)


def earlier_scores(db: sqlite3.Connection, assignment: str) -> Scores:
    """Return the scores that the instructor last saw, before any build removed a cell."""
    kept = db.execute(
        "SELECT student, score FROM arena_earlier_score WHERE assignment = ?", (assignment,)
    )
    now = {row.id: row.score for row in enrolled(db, assignment) if row.status != "missing"}
    return now | dict(kept.fetchall())


def keep_scores(db: sqlite3.Connection, assignment: str) -> None:
    """Store the present scores, for the next grading to compare with."""
    db.executemany(
        "INSERT OR IGNORE INTO arena_earlier_score VALUES (?, ?, ?)",
        [(assignment, *each) for each in earlier_scores(db, assignment).items()],
    )


def changes_since(
    db: sqlite3.Connection, assignment: str, earlier: Scores, rows: list[Standing]
) -> list[Change]:
    """List whose score differs from `earlier`, the largest change first.

    The scores that `keep_scores` stored for these students are deleted.
    """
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


def score_text(score: float | None) -> str:
    """Write a score for a message."""
    return "no score" if score is None else f"{score:g}"
