"""`arena export`: the grades as a table, or filled into an LMS's own."""

import json
import os
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.export.lms import fill_in
from arena_grader.export.records import as_rows, as_xlsx, records
from arena_grader.files import write_file
from arena_grader.freshness import refuse_stale_grades
from arena_grader.gradebook import connect
from arena_grader.late import apply_penalties
from arena_grader.tables import csv_text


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
    if output and output.suffix == ".xlsx" and kind != "xlsx":
        raise ArenaError(f"--format {kind} does not write xlsx: choose another name for {output}")
    if kind == "xlsx" and not output:
        raise ArenaError("--format xlsx needs -o FILE")

    with connect(course) as db:
        if not only:  # a problem that is still being written has nothing to export
            built = {name for (name,) in db.execute("SELECT name FROM assignment")}
            names = [name for name in names if name in built or course.submitters(name)]
        for name in names:
            refuse_stale_grades(course, db, name)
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
        write_file(
            output, as_xlsx(table) if kind == "xlsx" else (mark + text).encode(errors="replace")
        )
        print(f"Wrote {output}")
    else:
        sys.stdout.write(mark + text.replace("\r\n", "\n"))


def _stdout_is_a_file() -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False
