"""`arena gradescope`: an autograder zip for Gradescope."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.options import add_assignment
from arena_grader.course import Course


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)


def run(args: Namespace) -> None:
    """Write the zip, and say where it is."""
    bundle = api.write_bundle(Course(args.course), args.id)
    print(f"Wrote {bundle}. It holds the answers: keep it private.")
