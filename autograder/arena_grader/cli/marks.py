"""`arena marks`: manual marking in spreadsheets."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import ArenaError, Course, printable
from arena_grader.manual.sheet import write_marks
from arena_grader.manual.sheet_import import SheetsRefused, import_marks

MOST_LINES = 50


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    parser.add_argument(
        "sheets", nargs="*", type=Path, metavar="SHEET", help="filled in, to take in"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write one: .xlsx or .csv"
    )
    add_flag(parser, "--all", "with -o, a row for every test too")
    add_flag(parser, "--force", "overwrite FILE, or marks that changed since it went out")


def run(args: Namespace) -> None:
    """Write a sheet, or take sheets in."""
    course, name, sheets, output = Course(args.course), args.id, args.sheets, args.output
    if bool(sheets) == bool(output):
        raise ArenaError("give either -o FILE, to write a sheet, or the sheets to take in")
    if output:
        rows = write_marks(course, name, output, args.all, args.force)
        print(f"Wrote {output}. Rows: {rows}. Markers fill in the columns mark and comment.")
        print(f"Take their copies in with `arena marks {name} SHEET...`")
        return
    try:
        done = import_marks(course, name, sheets, args.force)
    except SheetsRefused as refusal:
        for problem in refusal.problems[1:MOST_LINES]:
            print(printable(problem))
        raise
    for path in done.untouched:
        print(f"Nothing was entered under mark or comment in {path}: was it saved?")
    print(f"Marks changed: {done.marks}. Comments changed: {done.comments}.")
    print(f"Students who still need a manual grade: {done.waiting}")
