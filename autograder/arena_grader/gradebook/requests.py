"""Regrade requests: why each was made, and what came of it."""

import sqlite3
from collections import defaultdict
from typing import NamedTuple


class RegradeRequest(NamedTuple):
    """Why a student's grade was looked at again, and their score before and after."""

    reason: str
    day: str
    before: float | None
    after: float | None


def requests(db: sqlite3.Connection, assignment: str) -> dict[str, list[RegradeRequest]]:
    """Return each student's regrade requests, the oldest first."""
    found = defaultdict(list)
    for student, *request in db.execute(
        "SELECT student, reason, day, before, after FROM arena_request "
        "WHERE assignment = ? ORDER BY rowid",
        (assignment,),
    ):
        found[student].append(RegradeRequest(*request))
    return dict(found)


def record_request(
    db: sqlite3.Connection, assignment: str, student: str, request: RegradeRequest
) -> None:
    """Store a request. For a reason that is stored already, only update the outcome."""
    db.execute(
        "INSERT INTO arena_request VALUES (?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (assignment, student, reason) DO UPDATE SET after = excluded.after",
        (assignment, student, *request),
    )
