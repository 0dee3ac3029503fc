"""Regrade requests: why each was made, and what came of it."""

import sqlite3
from collections import defaultdict
from typing import NamedTuple


class Request(NamedTuple):
    reason: str
    day: str
    before: float | None
    after: float | None


def requests(db: sqlite3.Connection, assignment: str) -> dict[str, list[Request]]:
    """Each student's, the oldest first."""
    found = defaultdict(list)
    for student, *request in db.execute(
        "SELECT student, reason, day, before, after FROM arena_request "
        "WHERE assignment = ? ORDER BY rowid",
        (assignment,),
    ):
        found[student].append(Request(*request))
    return dict(found)


def record_request(db: sqlite3.Connection, assignment: str, student: str, request: Request) -> None:
    """The same reason again is the same request, and only its outcome is brought up to date."""
    db.execute(
        "INSERT INTO arena_request VALUES (?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (assignment, student, reason) DO UPDATE SET after = excluded.after",
        (assignment, student, *request),
    )
