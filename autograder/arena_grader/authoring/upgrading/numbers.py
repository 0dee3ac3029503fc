"""This release's files with the course's own numbers, so that an upgrade keeps those."""

import tempfile
from pathlib import Path

from arena_grader.authoring.rules.changing import Undoable, renumber
from arena_grader.authoring.rules.rewording import checked_numbers
from arena_grader.course import ArenaError, Course
from arena_grader.course.rules import read_rules
from arena_grader.formats.files import Files, write_files


def with_courses_numbers(course: Course, ours: Files) -> Files:
    """Do to a new course what `arena rules` has done to this one, and return its files."""
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), ours)
        fresh = Course(folder, standalone=True)
        changes = {}
        try:
            for name in fresh.assignments():
                chosen, known = (read_rules(each.root, name).numbers for each in (course, fresh))
                kept = {rule: value for rule, value in chosen.items() if rule in known}
                changes[name] = checked_numbers(fresh, name, kept)
            if any(changes.values()):
                renumber(fresh, changes, Undoable())
        except ArenaError as error:
            raise ArenaError(f"this release cannot take the course's numbers: {error}") from None
        return {name: (fresh.root / name).read_bytes() for name in ours}
