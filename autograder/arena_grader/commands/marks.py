"""`arena marks`"""

from pathlib import Path

from arena_grader.course import ArenaError, Course, printable
from arena_grader.manual.sheet import write_marks
from arena_grader.manual.sheet_import import SheetsRefused, import_marks

MOST_LINES = 50


def marks(
    course: Course,
    name: str,
    sheets: list[Path],
    output: Path | None,
    every_cell: bool,
    force: bool,
) -> None:
    if bool(sheets) == bool(output):
        raise ArenaError("give either -o FILE, to write a sheet, or the sheets to take in")
    if output:
        rows = write_marks(course, name, output, every_cell, force)
        print(f"Wrote {output}. Rows: {rows}. Markers fill in the columns mark and comment.")
        print(f"Take their copies in with `arena marks {name} SHEET...`")
        return
    try:
        done = import_marks(course, name, sheets, force)
    except SheetsRefused as refusal:
        for problem in refusal.problems[1:MOST_LINES]:
            print(printable(problem))
        raise
    for path in done.untouched:
        print(f"Nothing was entered under mark or comment in {path}: was it saved?")
    print(f"Marks changed: {done.marks}. Comments changed: {done.comments}.")
    print(f"Students who still need a manual grade: {done.waiting}")
