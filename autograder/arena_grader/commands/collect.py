"""`arena collect`"""

import time
from collections import Counter
from pathlib import Path
from typing import Any

from arena_grader import api
from arena_grader.course import ArenaError, Course
from lambda_arena.text import listed

MOST_LINES = 30
_DRY = "This was a dry run: nothing was changed."


def collect(
    course: Course,
    name: str,
    path: Path,
    timezone: str | None = None,
    add_unknown: bool = False,
    **options: Any,
) -> None:
    """`options` are those of `api.collect`."""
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


def undo(course: Course, name: str, dry_run: bool = False) -> None:
    done = api.undo_collect(course, name, dry_run)
    print(f"{name}, taking back {done.source}: {_counts(done.outcomes)}")
    if done.marked:
        print(f"Marked by hand, so their grades stand: {listed(done.marked)}")
    if dry_run:
        print(_DRY)
    else:
        regrade = " Run `arena grade` again." * ("restored" in done.outcomes.values())
        print(f"What it brought is in attempts/.{regrade}")


def _counts(outcomes: dict[str, str]) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in Counter(outcomes.values()).items())
