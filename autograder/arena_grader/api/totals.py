"""A record for each student, with a column for each assignment."""

from collections import defaultdict

from arena_grader.api.records import Record
from arena_grader.gradebook import Database
from arena_grader.gradebook.standings import cell_points, enrolled

_FIXED = ("student_id", "name", "total", "max_total", "notes")


def total_records(db: Database, names: list[str]) -> list[Record]:
    """An assignment that nobody has handed in yet is left out, and so adds nothing to the maximum."""
    table: dict[str, Record] = {}
    totals, notes, maximum = defaultdict[str, float](float), defaultdict(list), 0.0
    for name in names:
        rows = enrolled(db, name)
        if all(row.status == "missing" for row in rows):
            continue
        maximum += sum(cell_points(db, name).values())
        for row in rows:
            record = table.setdefault(row.id, {"student_id": row.id, "name": row.name})
            column = f"assignment {name}" if name in _FIXED else name
            record[column] = None if row.score is None else _plain(row.score)
            totals[row.id] += row.score or 0
            if row.score is None or row.unmarked:
                why = row.status if row.score is None else "waiting for a manual grade"
                why = "withdrawn" if row.is_withdrawn else why
                notes[row.id].append(f"{name} is {why}.")
    for student, record in table.items():
        record["total"], record["max_total"] = _plain(totals[student]), _plain(maximum)
        record["notes"] = " ".join(notes[student])
    return list(table.values())


def _plain(number: float) -> float:
    number = round(number, 4)
    return int(number) if number == int(number) else number
