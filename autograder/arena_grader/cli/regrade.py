"""`arena regrade`: answer one student's request."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.grade import in_words
from arena_grader.cli.options import add_assignment
from arena_grader.course import Course, printable
from arena_grader.gradebook.sharing import groups_of


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    parser.add_argument("--student", required=True, metavar="S", help="who asked")
    parser.add_argument(
        "--reason", required=True, metavar="TEXT", help="kept, and shown in the export"
    )
    parser.add_argument("--cell", metavar="CELL", help="the cell that --mark and --comment are for")
    parser.add_argument("--mark", metavar="N", help="its manual mark, or none to take that away")
    parser.add_argument("--comment", metavar="TEXT", help="shown on the student's feedback page")


def run(args: Namespace) -> None:
    """Regrade, and print the score before and after."""
    course = Course(args.course)
    change = api.regrade(
        course, args.id, args.student, args.reason, args.cell, args.mark, args.comment
    )
    print(printable(in_words(change)) + (" (no change)" if change.before == change.after else ""))
    groups = groups_of(course, args.id) if args.cell else {}
    if change.student in groups:
        group = groups[change.student][0]
        print(f"Others in {group} get this too, unless a member has another mark of their own.")
    if change.after is None:
        print("The work is ungradable. It gets a score once every cell has a manual mark.")
    print("The reason is in `arena export`. Run `arena feedback` to bring their page up to date.")
