"""The grades as a table, or filled into an LMS's own."""

import codecs
import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.formats.files import write_file
from arena_grader.formats.tables import csv_text, for_excel
from arena_grader.gradebook import built_assignments, connect
from arena_grader.gradebook.freshness import current_standings
from arena_grader.gradebook.handed_back import record_export
from arena_grader.gradebook.lateness import apply_penalties
from arena_grader.gradebook.standings import Standing
from arena_grader.gradebook.standings import graded_assignments as with_grades
from arena_grader.lms import either, formats, upload_formats
from arena_grader.lms.uploads import fill_in
from arena_grader.reports.caveats import caveats
from arena_grader.reports.records import Record, as_rows, records, workbook
from arena_grader.reports.totals import total_records


@dataclass
class Exported:
    """The exported grades."""

    text: str  # as JSON, or else as CSV
    records: list[Record]  # empty for an LMS's template
    remarks: list[str]  # on how that was filled in, on groups and on late work


def graded_assignments(course: Course, only: str | None = None) -> list[str]:
    """List the assignments that have grades. Raise if none has."""
    with connect(course) as db:
        return with_grades(course, db, only)


def standings(course: Course, name: str) -> list[Standing]:
    """Return every enrolled student's standing, or raise if `grade` must run first."""
    course.assignments(name)
    with connect(course) as db:
        apply_penalties(course, db, name)
        return current_standings(course, db, name)


def export(
    course: Course,
    only: str | None = None,
    *,
    format: str | None = None,
    output: Path | str | None = None,
    by_method: bool = False,
    template: Path | str | None = None,
    column: str | None = None,
    force: bool = False,
    totals: bool = False,
) -> Exported:
    """Returns the grades, and writes them to `output` if that is given."""
    names, output = course.assignments(only), Path(output) if output else None
    kind = format or {".json": "json", ".xlsx": "xlsx"}.get(output.suffix if output else "", "csv")
    _check_options(kind, only, output, by_method, template, column, force, totals)
    table: list[Record] = []
    rows: list[list[object]] = []
    remarks: list[str] = []
    with connect(course) as db:
        if not only:  # a problem that is still being written has nothing to export
            built = built_assignments(db)
            names = [name for name in names if name in built or course.submitters(name)]
        for name in names:
            current_standings(course, db, name)  # refuses stale grades
            apply_penalties(course, db, name)
            remarks += caveats(course, db, name)
        if template:
            text = fill_in(db, names[0], kind, Path(template), column, remarks.append)
        elif totals:
            if not (table := total_records(course, db, names)):
                raise ArenaError(f"{only or 'the course'} has no grades yet: run `arena grade`")
            rows = [list(table[0]), *(list(record.values()) for record in table)]
        else:
            table = [record for name in names for record in records(course, db, name, by_method)]
            rows = as_rows(table)
    if kind == "json":
        text = json.dumps(table, ensure_ascii=False, indent=2) + "\n"
    elif not template:
        text = csv_text(rows)

    if output and kind == "xlsx":
        write_file(output, workbook(rows))
    elif output and template and Path(template).read_bytes().startswith(codecs.BOM_UTF16_LE):
        write_file(output, codecs.BOM_UTF16_LE + text.encode("utf-16-le", "replace"))  # as it came
    elif output:
        write_file(output, (text if kind == "json" else for_excel(text)).encode(errors="replace"))
    if output:
        flags = {"--format": format, "--template": template, "--column": column, "-o": output}
        words = [str(word) for flag in flags.items() if flag[1] for word in flag]
        words += [
            flag for flag, is_on in (("--by-method", by_method), ("--totals", totals)) if is_on
        ]
        note_exported(
            course, only, shlex.join(["arena", "export", *filter(None, [only]), *words, "--force"])
        )
    return Exported(text, table, remarks)


def note_exported(course: Course, only: str | None, command: str = "") -> None:
    """Tell `arena status` that the grades are in a file, which `command` would write again."""
    with connect(course) as db:
        for name in built_assignments(db).intersection(course.assignments(only)):
            record_export(course, db, name, command)


def _check_options(
    kind: str,
    only: str | None,
    output: Path | None,
    by_method: bool,
    template: Path | str | None,
    column: str | None,
    force: bool,
    totals: bool,
) -> None:
    if kind not in formats():
        raise ArenaError(f"there is no format {kind!r}: choose {either(formats())}")
    lms = upload_formats().get(kind)
    if output and output.exists() and not force:
        raise ArenaError(
            f"{output} already exists: choose another name, or overwrite it with --force"
        )
    if totals and (lms or by_method):
        raise ArenaError("--totals goes with csv, xlsx or json, and not with --by-method")
    if lms and not (template and only):
        raise ArenaError(
            f"--format {kind} needs an assignment, and --template with the file that {lms.name} exports"
        )
    if (template or column) and not lms:
        flags = either(f"--format {key}" for key in upload_formats())
        raise ArenaError(f"--template and --column go with {flags}")
    if output and output.suffix == ".xlsx" and kind != "xlsx":
        raise ArenaError(f"--format {kind} does not write xlsx: choose another name for {output}")
    if kind == "xlsx" and not output:
        raise ArenaError("--format xlsx needs -o FILE")
