"""`arena restore`"""

from arena_grader.course import Course
from arena_grader.gradebook.backups import Backup
from arena_grader.manual import restore as restoring


def restore(course: Course, number: int | None, empty: bool) -> None:
    done = restoring.restore(course, number, empty)
    if done.damaged:
        print(f"What was there is kept as {done.damaged.name}")
    if empty:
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
