"""`arena report`: a page on what the class should be taught again."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena_grader import api
from arena_grader.cli.options import add_assignment
from arena_grader.course import Course


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)
    parser.add_argument(
        "--lecture",
        type=Path,
        metavar="FILE",
        help="also write a slide notebook on the commonest mistakes, with their answers",
    )


def run(args: Namespace) -> None:
    """Write the page and maybe the lecture, and say where they are."""
    course = Course(args.course)
    print(f"Wrote {api.write_report(course, args.id)}")
    if not args.lecture:
        return
    if topics := api.write_mistakes_lecture(course, args.id, args.lecture):
        print(f"Wrote {args.lecture}, which shows answers:")
        print(*(f"  {topic}" for topic in topics), sep="\n")
    else:
        print("No lecture was written: nobody failed a check that they had attempted")
