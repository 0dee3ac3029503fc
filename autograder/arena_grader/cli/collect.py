"""`arena collect`: file a download under submitted/."""

import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from arena_grader import api, lms
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import ArenaError, Course
from lambda_arena.text import listed

MOST_LINES = 30
_DRY = "This was a dry run: nothing was changed."


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    about = (
        f"a {lms.any_system()} download or a folder of students' folders; with --student, any file"
    )
    parser.add_argument("path", nargs="?", type=Path, metavar="PATH", help=about)
    parser.add_argument("--student", metavar="S", help="collect only this student's work")
    lists = "; ".join(
        f"{each.name}: {each.times_file}" for each in lms.systems() if each.times_file
    )
    parser.add_argument("--times", type=Path, metavar="FILE", help=f"when each handed in ({lists})")
    parser.add_argument("--groups", type=Path, metavar="FILE", help="who is in which group")
    parser.add_argument("--timezone", metavar="ZONE", help="of times that name none")
    add_flag(parser, "--add-unknown", "add students who are not on the roster")
    add_flag(parser, "--dry-run", "say what would happen, and stop")
    add_flag(parser, "--undo", "take back the last collection")
    about = "take work that seems to be for another problem, is older, or undoes a fix by hand"
    add_flag(parser, "--force", about)


def run(args: Namespace) -> None:
    """Collect the download, or take the last collection back."""
    options = {name: getattr(args, name) for name in ("student", "times", "groups", "force")}
    if args.undo and (args.path or any(options.values())):
        raise ArenaError("--undo takes back all of the last collection: give it only the ID")
    if not (args.undo or args.path):
        raise ArenaError(f"say what to collect: arena collect {args.id} PATH")
    course = Course(args.course)
    if args.undo:
        _undo(course, args.id, args.dry_run)
    else:
        options["dry_run"] = args.dry_run
        collect(course, args.id, args.path, args.timezone, args.add_unknown, **options)


def collect(
    course: Course,
    name: str,
    path: Path,
    timezone: str | None = None,
    add_unknown: bool = False,
    **options: Any,
) -> None:
    """Collect a download and print what became of it. `options` are those of `api.collect`."""
    done = api.collect(course, name, path, timezone, add_unknown, **options)
    print(f"{name}, from {done.system}: {_counts(done.outcomes) or 'nothing placed'}")
    if not done.has_roster:
        print("There is no roster, so students' ids come from the download.")
    if done.is_zone_guessed:
        print(f"Its times were read in this machine's zone, {time.strftime('%Z')}: see --timezone.")
    lines, is_dry = done.lines, options.get("dry_run")
    for line in lines if is_dry else lines[:MOST_LINES]:
        print(line)
    if is_dry:
        print(_DRY)
    elif len(lines) > MOST_LINES:
        listing = done.listing.relative_to(course.root)
        print(f"  ... and {len(lines) - MOST_LINES} more, all in {listing}")
    if not done.outcomes:
        raise ArenaError("nobody in the download matches the roster")


def _undo(course: Course, name: str, dry_run: bool = False) -> None:
    done = api.undo_collect(course, name, dry_run)
    print(f"{name}, taking back {done.source}: {_counts(done.outcomes)}")
    if done.marked:
        print(f"Marked by hand, so their grades stand: {listed(done.marked)}")
    if dry_run:
        print(_DRY)
    else:
        regrade = " Run `arena grade` again." if "restored" in done.outcomes.values() else ""
        print(f"What it brought is in attempts/.{regrade}")


def _counts(outcomes: dict[str, str]) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in Counter(outcomes.values()).items())
