"""Arguments that several commands take."""

from argparse import ArgumentParser


def add_assignment(parser: ArgumentParser, is_optional: bool = False) -> None:
    """Add ID, as `args.id`. If it is optional and left out, that is None."""
    if is_optional:
        parser.add_argument("id", nargs="?", metavar="ID", help="one assignment (default: all)")
    else:
        parser.add_argument("id", metavar="ID", help="the assignment")


def add_flag(parser: ArgumentParser, name: str, about: str) -> None:
    """Add an option that takes no value."""
    parser.add_argument(name, action="store_true", help=about)


def add_jobs(parser: ArgumentParser) -> None:
    """Add --jobs."""
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="how many at once (default: every core)"
    )
