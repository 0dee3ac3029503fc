"""`arena new`: start another problem."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import Course


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    add_flag(parser, "--example", "start from the author guide's example")


def run(args: Namespace) -> None:
    """Write the new source notebook, and say what to do next."""
    path = api.new_problem(Course(args.course), args.id, args.example)
    print(f"Wrote {path}. Edit it, then: arena build {args.id}")
