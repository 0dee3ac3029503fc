"""The closing summary: the counts, and who needs attention."""

import sqlite3
from collections import Counter

from arena_grader.course import printable
from arena_grader.standings import cell_points, standings
from lambda_arena.marking.layout import listed

MOST_LINES = 25


def summarise(
    db: sqlite3.Connection, assignment: str, students: list[str], unchanged: int, seconds: float
) -> None:
    submitted = set(students)
    everyone = standings(db, assignment)
    rows = [row for row in everyone if row.id in submitted]
    counts = Counter(row.status for row in rows)
    scores = [row.score for row in rows if row.score is not None]
    line = ", ".join(
        f"{counts[status]} {status}"
        for status in ("graded", "repaired", "ungradable")
        if counts[status]
    )
    line += f" ({unchanged} unchanged)" * bool(unchanged) + f" in {seconds:.1f} s"
    if scores:
        line += f"; mean {sum(scores) / len(scores):.1f} of {sum(cell_points(db, assignment).values()):g}"
    print(f"{assignment}: {line}")
    if late := [row.id for row in rows if row.penalty]:
        print(f"  Late, with a penalty: {listed(late)}")
    if gone := [row.id for row in everyone if row.id not in submitted and row.score is not None]:
        print(f"  No longer in submitted/, but their grades stand: {listed(gone)}")
    rows.sort(key=lambda row: (row.status != "ungradable", not row.concerns))
    noted = [row for row in rows if row.notes]
    # Every ungradable submission is named, however many there are.
    shown = max(MOST_LINES, counts["ungradable"])
    for row in noted[:shown]:
        print(printable(f"  {row.id} ({row.status}): {' '.join(row.notes)}"))
    if len(noted) > shown:
        print(f"  ... and {len(noted) - shown} more: see the notes in `arena export`")
