"""`arena marks`: manual marking in spreadsheets."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena_grader import api
from arena_grader.cli.grade import in_words
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import ArenaError, Course, printable
from arena_grader.manual.sheet_import import Imported, SheetsRefused

MOST_LINES = 50


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    parser.add_argument(
        "sheets", nargs="*", type=Path, metavar="SHEET", help="filled in, to take in"
    )
    about = "write a sheet: .xlsx or .csv; with --split, a folder will do (default: marking/)"
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=about)
    about = "deal the unmarked answers out, with a sheet for each marker"
    parser.add_argument("--split", metavar="ANN,BO", help=about)
    add_flag(parser, "--anonymous", "with --split, leave out the students' names and ids")
    add_flag(parser, "--all", "write a row for every test too")
    add_flag(parser, "--rescore", "score the ticks again, after a change to rubrics/ID.toml")
    add_flag(parser, "--dry-run", "with --rescore, only say who would change")
    add_flag(parser, "--force", "overwrite FILE, or marks that changed since a sheet went out")


def run(args: Namespace) -> None:
    """Write sheets, take sheets in, or rescore."""
    is_split = args.split is not None
    if [bool(args.sheets), bool(args.output) or is_split, args.rescore].count(True) != 1:
        raise ArenaError(
            "give either -o FILE or --split NAMES, the sheets to take in, or --rescore"
        )
    if (args.anonymous and not is_split) or (args.dry_run and not args.rescore):
        raise ArenaError("--anonymous goes with --split, and --dry-run with --rescore")
    course = Course(args.course)
    if args.rescore:
        _rescore(course, args.id, args.dry_run)
    elif args.sheets:
        _take_in(course, args)
    else:
        _write(course, args)


def _write(course: Course, args: Namespace) -> None:
    if args.split is None:
        rows = api.write_marks(course, args.id, args.output, args.all, args.force)
        print(f"Wrote {args.output}. Rows: {rows}.")
    else:
        options = args.output, args.anonymous, args.all, args.force
        for sheet in api.split_marks(course, args.id, args.split, *options):
            path = sheet.path if args.output else os.path.relpath(sheet.path)
            print(f"Wrote {path}. Rows: {sheet.rows}.")
    print("Markers type x under each rubric item that applies, or a mark, and may add a comment.")
    print(f"Take their copies in with `arena marks {args.id} SHEET...`")


def _take_in(course: Course, args: Namespace) -> None:
    try:
        _show_import(api.import_marks(course, args.id, args.sheets, args.force))
    except SheetsRefused as refusal:
        _show_import(refusal.imported)
        for problem in refusal.problems[1:MOST_LINES]:
            print(printable(f"Not imported: {problem}"), flush=True)
        raise


def _show_import(done: Imported) -> None:
    for path in done.untouched:
        print(f"Nothing was entered under mark or comment in {path}: was it saved?")
    print(f"Marks changed: {done.marks}. Comments changed: {done.comments}.")
    for line in done.corrected[:MOST_LINES]:
        print(printable(f"  {line}"))
    print(f"Students who still need a manual grade: {done.waiting}", flush=True)


def _rescore(course: Course, name: str, dry_run: bool) -> None:
    done = api.rescore(course, name, dry_run)
    print(f"Scores that {'would change' if dry_run else 'changed'}: {len(done.changes)}")
    for change in done.changes:
        print(printable(f"  {in_words(change)}"))
    if done.reworded:
        print(printable(f"Only the comment: {', '.join(done.reworded)}"))
    if done.overruled:
        print(printable(f"A mark typed over the ticks stays: {', '.join(done.overruled)}"))
    if dry_run and (done.changes or done.reworded or done.overruled):
        print(f"To make it so: arena marks {name} --rescore")
