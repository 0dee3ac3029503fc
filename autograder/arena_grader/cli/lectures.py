"""`arena lectures`: the lectures as pages for students."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.course import Course


def add_arguments(parser: ArgumentParser) -> None:
    """Declare no arguments: the command takes only --course."""


def run(args: Namespace) -> None:
    """Write the pages, and list them."""
    for page in api.write_lecture_pages(Course(args.course)):
        print(f"Wrote {page}")
