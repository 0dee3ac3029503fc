"""`arena similar`: pairs of submissions that are worth a person's look."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena_grader import api
from arena_grader.cli.options import add_assignment
from arena_grader.course import Course, printable
from lambda_arena.text import listed

MOST_LINES = 20
FEWEST_TELLING = 10  # submissions


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    about = "more work to compare with, such as last year's submitted/ or download"
    parser.add_argument("--against", type=Path, metavar="FOLDER", help=about)


def run(args: Namespace) -> None:
    """List the strongest pairs, and say where their page is."""
    found = api.similar(Course(args.course), args.id, args.against)
    outside = f", and {found.outside} from {args.against}" if args.against else ""
    print(f"{args.id}: {found.compared} compared{outside}. Pairs worth a look: {len(found.pairs)}")
    for pair in found.pairs[:MOST_LINES]:
        evidence = f"{pair.lines} lines alike, strength {pair.strength:.1f}"
        print(printable(f"  {pair.first} and {pair.second}: {evidence}"))
    if len(found.pairs) > MOST_LINES:
        print(f"  ... and {len(found.pairs) - MOST_LINES} more")
    if found.unread:
        print(printable(f"No work could be read from: {listed(found.unread)}"))
    if found.compared + found.outside < FEWEST_TELLING:
        print("So few submissions hardly show what is rare: only a long copy would be listed.")
    if found.pairs:
        print(f"Side by side: {os.path.relpath(found.page)}")
        print("Alike is not proof of copying. No mark has changed.")
