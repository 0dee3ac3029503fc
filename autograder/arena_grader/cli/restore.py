"""`arena restore`: the gradebook's backups."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.options import add_flag
from arena_grader.course import Course
from arena_grader.gradebook.backups import Backup


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("number", nargs="?", type=int, metavar="N", help="go back to this backup")
    add_flag(parser, "--empty", "start afresh, if the gradebook is lost")


def run(args: Namespace) -> None:
    """Restore a backup, or list them if the gradebook is sound and none is named."""
    course = Course(args.course)
    done = api.restore(course, args.number, args.empty)
    if done.damaged:
        print(f"What was there is kept as {done.damaged.name}")
    if args.empty:
        print("The gradebook is empty. Run `arena build`, then enter the roster and the deadlines.")
    elif done.backup:
        print(f"Restored backup {_described(done.backup)}")
        print("Run `arena grade` for any work that came in since.")
        if done.undo:
            print(f"To take this back: arena restore {done.undo.number}")
    else:
        print(f"{course.gradebook.name} is sound. To go back, run `arena restore N`:")
        for earlier, backup in zip([None, *done.kept], done.kept, strict=False):
            if earlier and (changed := backup.changed_since(earlier)):
                print(f"      then a change to: {', '.join(changed)}")
            print(f"  {_described(backup)}{' (as it is now)' if backup == done.kept[-1] else ''}")


def _described(backup: Backup) -> str:
    contents = ", ".join(f"{what} {count}" for what, count in backup.contents.items())
    return f"{backup.number}, of {backup.taken:%Y-%m-%d %H:%M:%S} UTC: {contents or 'damaged'}"
