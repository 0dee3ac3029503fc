"""`arena withdraw`: take back one grade."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import Course, printable


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    parser.add_argument("--student", required=True, metavar="S", help="whose grade")
    add_flag(parser, "--undo", "bring the grade back")


def run(args: Namespace) -> None:
    """Withdraw the grade or bring it back, and say which."""
    done = api.withdraw(Course(args.course), args.id, args.student, args.undo)
    grade = printable(f"{done.student}'s grade in {args.id}")
    score = "" if done.score is None else f" ({done.score:g})"
    if not done.is_news:
        print(f"{grade} is {'not' if args.undo else 'already'} withdrawn.")
    elif args.undo:
        print(f"{grade}{score} is back." + ("" if score else " Run `arena grade`."))
    else:
        print(f"Withdrew {grade}{score}. Other work from them will count; --undo brings this back.")
        print("If you have uploaded that grade, take it out of your LMS too.")
