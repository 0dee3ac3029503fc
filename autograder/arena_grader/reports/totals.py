"""A record for each student, with a column for each assignment."""

from collections import defaultdict

from arena_grader.course import Course
from arena_grader.gradebook import Database
from arena_grader.gradebook.standings import enrolled
from arena_grader.reports.caveats import untimed_work
from arena_grader.reports.records import LATER_COLUMNS, Record, plain_number, records

_REMARKS = ("notes", *LATER_COLUMNS)
_FIXED = ("student_id", "name", "total", "max_total", *_REMARKS)


def total_records(course: Course, db: Database, names: list[str]) -> list[Record]:
    """Make a record for each student, with each assignment's score and their total.

    An assignment that nobody has handed in yet is left out, and adds nothing to the maximum.
    """
    table: dict[str, Record] = {}
    totals, maximum = defaultdict[str, float](float), 0.0
    remarks = defaultdict[tuple[str, str], list[str]](list)
    for name in names:
        rows, details = enrolled(db, name), records(course, db, name, by_method=False)
        if all(row.status == "missing" and not row.is_withdrawn for row in rows):
            continue
        untimed = untimed_work(course, db, name, rows)
        maximum += details[0]["max_score"]
        for row, detail in zip(rows, details, strict=True):
            record = table.setdefault(row.id, {"student_id": row.id, "name": row.name})
            record[f"assignment {name}" if name in _FIXED else name] = detail["score"]
            totals[row.id] += row.score or 0
            notes = [untimed.get(row.id, ""), "needs a manual grade" if row.unmarked else ""]
            why = row.status if row.score is None else "; ".join(filter(None, notes))
            detail["notes"] = "withdrawn" if row.is_withdrawn else why
            for column in filter(detail.get, _REMARKS):
                remarks[row.id, column].append(f"{name}: {detail[column]}")
    for student, record in table.items():
        record["total"], record["max_total"] = plain_number(totals[student]), plain_number(maximum)
        record |= {column: " | ".join(remarks[student, column]) for column in _REMARKS}
    return list(table.values())
