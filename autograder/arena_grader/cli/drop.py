"""`arena drop`: leave students out."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.options import add_flag
from arena_grader.course import Course, printable


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("students", nargs="*", metavar="S", help="with none, list who is dropped")
    parser.add_argument("--student", action="append", default=[], metavar="S", help="the same as S")
    add_flag(parser, "--undo", "bring them back, with their grades")


def run(args: Namespace) -> None:
    """Drop the students or bring them back, and name them."""
    students, undo = args.students + args.student, args.undo
    done = api.drop(Course(args.course), students, undo)
    changed, unchanged, dropped = (
        printable(", ".join(ids)) for ids in (done.changed, done.unchanged, done.dropped)
    )
    if changed and undo:
        print(f"Brought back {changed}. Run `arena grade` for any work that came in meanwhile.")
    elif changed:
        print(f"Dropped {changed}. Their work and grades are kept: --undo brings them back.")
    if unchanged:
        print(f"{'Not' if undo else 'Already'} dropped: {unchanged}")
    if not students:
        print(f"Dropped: {dropped}" if dropped else "Nobody is dropped.")
