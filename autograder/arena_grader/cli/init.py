"""`arena init`: copy the course that comes with the package."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena_grader import api


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("folder", type=Path, metavar="DIR")


def run(args: Namespace) -> None:
    """Make the course, and say what to do next."""
    print(f"Made a course in {api.init(args.folder).root}. Next, in that folder: arena build")
