"""`arena report`: a page on what the class should be taught again."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.options import add_assignment
from arena_grader.course import Course


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)


def run(args: Namespace) -> None:
    """Write the page, and say where it is."""
    print(f"Wrote {api.write_report(Course(args.course), args.id)}")
