"""`arena upgrade`: bring this release's files into the course."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena_grader import api
from arena_grader.cli.options import add_flag
from arena_grader.course import CONFIG_NAME, ArenaError, Course

MOST_DIFF_LINES = 16


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_flag(parser, "--dry-run", "only say what would change")


def run(args: Namespace) -> None:
    """Upgrade, and list every file that it added, replaced or kept."""
    course, dry_run = Course(args.course), args.dry_run

    def short(path: Path) -> str:
        return os.path.relpath(path, course.root)

    def say(did: str, would: str, what: str) -> None:
        print(f"{f'Would {would}' if dry_run else did} {what}")

    done = api.upgrade(course, dry_run)
    for path in done.added:
        say("Added", "add", short(path))
    for path in done.replaced:
        say("Updated", "update", short(path))
    for path in done.hints_moved:
        say("Moved", "move", f"the hints that you had edited to {short(path)}")
    for kept in done.kept:
        say("Kept", "keep", f"your {short(kept.path)}, with ours beside it as {short(kept.ours)}:")
        for line in kept.difference[2:][:MOST_DIFF_LINES]:
            print(f"    {line[:140]}")
        if (more := len(kept.difference) - 2 - MOST_DIFF_LINES) > 0:
            print(f"    ... and {more} more lines{'' if dry_run else f' in {short(kept.diff)}'}")
    if done.rebuilt:
        say(
            "Rebuilt",
            "rebuild",
            f"{', '.join(done.rebuilt)} with this release's library and checks",
        )
    if done.copies:
        print(f"The earlier files are in {short(done.copies)}")
    for name, reason in done.not_rebuilt.items():
        print(f"{name} stays as it was built: {reason}")
    if done.rebuilt and not dry_run:
        print("No grade has changed. The next `arena grade` uses the new checks.")
    elif not (done.added or done.replaced or done.kept or done.rebuilt or done.not_rebuilt):
        print("The course is up to date.")
    if done.missing_settings:
        print(f"For Formgrader's buttons to do what `arena` does, add this to {CONFIG_NAME}:")
        print(*(f"    {line}" for line in done.missing_settings), sep="\n")
    if done.not_rebuilt and not dry_run:
        raise ArenaError(f"the upgrade of {', '.join(done.not_rebuilt)} needs you")
