"""A manual mark or comment for one member of a group goes to the others who have the same work.

Formgrader knows no groups, so the copies are made afterwards. They follow the mark that they were
copied from. A member who is given another keeps it, and it is passed on to nobody.
"""

import sqlite3
from collections import defaultdict

from arena_grader.course import Course
from arena_grader.course.receipts import kept_receipt
from arena_grader.gradebook.marks import Mark, Place, give_comment, give_mark, marks_of

Value = float | str | None


def groups_of(course: Course, assignment: str) -> dict[str, tuple[str, str]]:
    """For each student whose work came from a group: its name, and the work's digest."""
    folders = {each: course.submitted / each / assignment for each in course.submitters(assignment)}
    receipts = {student: kept_receipt(folder) for student, folder in folders.items()}
    return {student: (r.group, r.work) for student, r in receipts.items() if r and r.group}


def share_marks(course: Course, db: sqlite3.Connection, assignment: str) -> None:
    """Copy each group's manual marks and comments to the members who have none of their own."""
    if not (groups := groups_of(course, assignment)):
        return
    cells: dict[object, dict[Place, Mark]] = defaultdict(dict)
    for place, mark in marks_of(db, assignment).items():
        if place[0] in groups:
            cells[groups[place[0]], place[1:]][place] = mark
    query = "SELECT student, notebook, cell, field, value FROM arena_shared WHERE assignment = ?"
    copies = {(row[:3], row[3]): row[4] for row in map(tuple, db.execute(query, (assignment,)))}
    with db:
        for members in cells.values():
            for field in ("manual", "comment"):
                own = {
                    place: value
                    for place, mark in members.items()
                    if (value := _held(mark, field)) not in (None, copies.get((place, field)))
                }
                if len(set(own.values())) > 1:
                    continue
                source = members[min(own)] if own else Mark(None)
                for place in members.keys() - own.keys():
                    _copy(db, (assignment, *place, field), source, members[place])


def _held(mark: Mark, field: str) -> Value:
    return mark.manual if field == "manual" else mark.comment or None


def _copy(db: sqlite3.Connection, key: tuple[str, ...], source: Mark, mark: Mark) -> None:
    field = key[-1]
    if (value := _held(source, field)) != _held(mark, field):
        if field == "manual":
            give_mark(db, mark, source.manual)
        else:
            give_comment(db, mark, source.comment)
        db.execute("INSERT OR REPLACE INTO arena_shared VALUES (?, ?, ?, ?, ?, ?)", (*key, value))
    elif field == "manual" and value is not None:
        # After a regrade, one second look does for the whole group.
        db.execute(
            "UPDATE grade SET needs_manual_grade = 0 WHERE id = ? AND needs_manual_grade "
            "AND NOT (SELECT needs_manual_grade FROM grade WHERE id = ?)",
            (mark.grade_id, source.grade_id),
        )
