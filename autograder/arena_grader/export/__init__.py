"""`arena export`: the grades as a table, or filled into an LMS's own."""

import json
import os
import sqlite3
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.export.lms import fill_in
from arena_grader.export.records import as_rows, as_xlsx, records
from arena_grader.files import folder_digest, write_file
from arena_grader.gradebook import connect
from arena_grader.late import apply_penalties
from arena_grader.standings import standings
from arena_grader.tables import csv_text
from lambda_arena.handin.layout import listed


@dataclass
class Request:
    format: str | None = None
    output: Path | None = None
    by_method: bool = False
    template: Path | None = None
    column: str | None = None
    force: bool = False


def export(course: Course, only: str | None, request: Request) -> None:
    names, output = course.assignments(only), request.output
    kind = request.format or {".json": "json", ".xlsx": "xlsx"}.get(
        output.suffix if output else "", "csv"
    )
    for_lms = kind in ("canvas", "moodle")
    if output and output.exists() and not request.force:
        raise ArenaError(
            f"{output} already exists: choose another name, or overwrite it with --force"
        )
    if for_lms and not (request.template and only):
        raise ArenaError(
            f"--format {kind} needs an assignment, and --template with the file that {kind.title()} exports"
        )
    if (request.template or request.column) and not for_lms:
        raise ArenaError("--template and --column go with --format canvas or --format moodle")
    if kind == "xlsx" and not output:
        raise ArenaError("--format xlsx needs -o FILE")

    with connect(course) as db:
        for name in names:
            _refuse_stale_grades(course, db, name)
            apply_penalties(course, db, name)
        if request.template:
            text = fill_in(db, names[0], kind, request.template, request.column)
        else:
            table = [
                record for name in names for record in records(course, db, name, request.by_method)
            ]
            text = (
                json.dumps(table, ensure_ascii=False, indent=2) + "\n"
                if kind == "json"
                else csv_text(as_rows(table))
            )

    # Without the mark, Excel misreads Chinese. A program at the end of a pipe is better off without.
    mark = "\ufeff" * (
        kind != "json" and not text.isascii() and bool(output or _stdout_is_a_file())
    )
    if output:
        write_file(output, as_xlsx(table) if kind == "xlsx" else (mark + text).encode())
        print(f"Wrote {output}")
    else:
        sys.stdout.write(mark + text.replace("\r\n", "\n"))


def _stdout_is_a_file() -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


def _refuse_stale_grades(course: Course, db: sqlite3.Connection, name: str) -> None:
    """Work that is waiting would go out as missing, or with the score of an earlier attempt."""
    graded = {row.id for row in standings(db, name) if row.status != "missing"}
    rows = db.execute("SELECT student, fingerprint FROM arena_result WHERE assignment = ?", (name,))
    digests = {student: fingerprint.partition(" ")[0] for student, fingerprint in rows}
    waiting = [
        student
        for student in course.submitters(name)
        if student not in graded
        or (
            digests.get(student)
            and digests[student] != folder_digest(course.submitted / student / name, LIBRARY)
        )
    ]
    if waiting:
        raise ArenaError(f"{name} has new work from {listed(waiting)}: run `arena grade` first")
