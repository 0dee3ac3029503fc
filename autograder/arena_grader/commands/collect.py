"""`arena collect`"""

import time
from collections import Counter
from pathlib import Path

from arena_grader import api
from arena_grader.course import ArenaError, Course

MOST_LINES = 30


def collect(
    course: Course, name: str, path: Path, timezone: str | None = None, add_unknown: bool = False
) -> None:
    done = api.collect(course, name, path, timezone, add_unknown)
    counts = [f"{count} {outcome}" for outcome, count in Counter(done.outcomes.values()).items()]
    print(f"{name}, from {done.system}: {', '.join(counts) or 'nothing placed'}")
    if not done.has_roster:
        print("There is no roster, so students' ids come from the download.")
    if done.is_zone_guessed:
        print(f"Its times were read in this machine's zone, {time.strftime('%Z')}: see --timezone.")
    lines = done.listing.read_text(encoding="utf-8").splitlines()
    for line in lines[:MOST_LINES]:
        print(line)
    if len(lines) > MOST_LINES:
        listing = done.listing.relative_to(course.root)
        print(f"  ... and {len(lines) - MOST_LINES} more, all in {listing}")
    if not done.outcomes:
        raise ArenaError("nobody in the download matches the roster")
