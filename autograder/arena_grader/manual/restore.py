"""Put one of the gradebook's backups in its place."""

from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import backups, connect
from arena_grader.gradebook.backups import Backup, GradebookLost


@dataclass
class Restored:
    """What a restore did, and the backups that there are."""

    backup: Backup | None  # the one that is the gradebook now
    kept: list[Backup]
    undo: Backup | None = None  # the sound gradebook that it replaced
    damaged: Path | None = None  # where a damaged one went


def restore(course: Course, number: int | None = None, empty: bool = False) -> Restored:
    """Replace the gradebook by backup `number`, or with `empty` by an empty one.

    With neither, replace only a lost or damaged gradebook, by the newest sound backup.
    """
    if empty and number is not None:
        raise ArenaError("give either a backup's number or --empty")
    with course.lock(), backups.explained_errors(course):
        chosen = None if number is None else _numbered(course, number)
        content = chosen.path.read_bytes() if chosen else b""  # the next backup may displace it
        undo = damaged = None
        try:
            with connect(course):
                undo = backups.backups(course)[-1]
        except GradebookLost:
            if not (chosen or empty):
                if not (chosen := backups.newest_whole(course)):
                    raise
                content = chosen.path.read_bytes()
            damaged = backups.set_aside(course)
        if undo and empty:
            raise ArenaError(f"{course.gradebook.name} is sound: --empty is only for a lost one")
        if chosen:
            backups.copy_database(content, course.gradebook)
        elif empty:
            from arena_grader.gradebook.creating import create_gradebook

            create_gradebook(course.gradebook)
        if chosen or empty:
            with connect(course, is_new=empty):
                pass  # which takes a backup, so that the newest one is the gradebook again
        return Restored(chosen, backups.backups(course), undo if chosen else None, damaged)


def _numbered(course: Course, number: int) -> Backup:
    found = next((each for each in backups.backups(course) if each.number == number), None)
    if not found:
        kept = ", ".join(str(each.number) for each in backups.backups(course)) or "none"
        raise ArenaError(f"there is no backup {number}: those kept are {kept}")
    if not found.contents:
        raise ArenaError(f"backup {number} is damaged too: choose another")
    return found
