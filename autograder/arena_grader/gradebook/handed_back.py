"""Remember which grades the feedback and the export last showed, to tell when they are out of date.

The records are files in .arena/, not rows: restoring a backup does not unwrite a page.
"""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from arena_grader.course import Course
from arena_grader.formats.files import write_file
from arena_grader.gradebook.exclusions import dropped_students, withdrawals

Output = Literal["feedback", "export"]


class GradeState(NamedTuple):
    """A grade in brief. It is far quicker to read than a `Standing`."""

    digest: str  # of all that a page or an export says of it
    is_ungradable: bool  # and not marked by hand since
    is_unmarked: bool  # some cell waits for a manual mark


@dataclass
class HandedBack:
    """The grades that one output showed when it was last written."""

    digests: dict[str, str] = field(default_factory=dict)  # by student
    command: str = ""  # which would write it again


def grade_states(course: Course, db: sqlite3.Connection, name: str) -> dict[str, GradeState]:
    """Return the state of each grade that counts: none is a dropped student's, or withdrawn."""
    comments = defaultdict(list)
    for student, *comment in db.execute(
        "SELECT student, cell, manual_comment FROM comments WHERE assignment = ?", (name,)
    ):
        comments[student].append(comment)
    # A term has too many marks to read one by one in a second, so SQL makes a checksum of them.
    # Each row has a weight of its own, so that points moved from one cell to another show too.
    rows = db.execute(
        """
        SELECT student, scored, cells, status, checksum, by_hand, penalty, notes, fingerprint
        FROM (
            SELECT assignment, student, count(coalesce(manual_score, auto_score)) AS scored,
                count(*) AS cells, count(manual_score) AS by_hand, round(total(penalty), 4) AS penalty,
                round(total((coalesce(manual_score, auto_score, -1) + ifnull(extra_credit, 0))
                    * (grade.rowid * grade.rowid % 9973 + 1)), 4) AS checksum
            FROM notebooks JOIN grade USING (notebook_id) WHERE assignment = ? GROUP BY student
        ) LEFT JOIN arena_result USING (assignment, student) WHERE scored OR status NOT NULL
        """,
        (name,),
    )
    left_out, states = dropped_students(db) | withdrawals(db, name).keys(), {}
    policy = course.setting("Arena", "late_policy", {})
    for student, scored, cells, status, *more, fingerprint in rows:
        if student not in left_out:
            work = (fingerprint or "").partition(" ")[0]
            shown = status, more, sorted(comments[student]), work, policy
            digest = hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
            is_ungradable = status == "ungradable" and scored < cells
            states[student] = GradeState(
                digest, is_ungradable, scored < cells and not is_ungradable
            )
    return states


def last_handed_back(course: Course, name: str, output: Output) -> HandedBack | None:
    """Read the record of an output, or return None if this release has not written it."""
    with suppress(OSError, ValueError, TypeError):
        return HandedBack(**json.loads(_path(course, name, output).read_bytes()))
    return None


def record_feedback(
    course: Course, db: sqlite3.Connection, name: str, students: Iterable[str]
) -> None:
    """Note that these students' pages show their present grades."""
    record = last_handed_back(course, name, "feedback") or HandedBack()
    states = grade_states(course, db, name)
    record.digests |= {each: states[each].digest for each in students if each in states}
    write_file(_path(course, name, "feedback"), json.dumps(asdict(record)).encode())


def record_export(course: Course, db: sqlite3.Connection, name: str, command: str = "") -> None:
    """Note that an export shows the present grades."""
    digests = {student: state.digest for student, state in grade_states(course, db, name).items()}
    record = HandedBack(digests, command)
    write_file(_path(course, name, "export"), json.dumps(asdict(record)).encode())


def _path(course: Course, name: str, output: Output) -> Path:
    return course.private / "handed-back" / output / f"{name}.json"
