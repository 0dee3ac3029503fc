"""Find the student or the cell that an instructor means by what they typed."""

import difflib
import sqlite3
from collections.abc import Collection

from arena_grader.course import ArenaError, Course, subfolders
from arena_grader.gradebook.exclusions import dropped_students
from arena_grader.gradebook.people import Directory, Person
from arena_grader.gradebook.standings import CellKey


def find_student(course: Course, db: sqlite3.Connection, typed: str) -> str:
    """Return the id of the student with this id, user name or email, or raise with a suggestion.

    Without a roster, a folder in submitted/ is enough.
    """
    directory = Directory(db)
    folders = {each.name for each in subfolders(course.submitted)}
    ids = directory.ids | folders | dropped_students(db)
    if typed in ids:
        return typed
    found = directory.candidates(Person(typed, [("login", typed), ("email", typed)]))
    if len(found) == 1:
        return found.pop()
    # A name or an LMS's number may be someone else's too, so it only earns a suggestion.
    found = found or directory.candidates(Person(typed, [("name", typed)]))
    found = found or directory.candidates(Person(typed, [(directory.lms_kind, typed)]))
    close = sorted(found) or difflib.get_close_matches(typed, sorted(ids), n=1, cutoff=0.75)
    advice = f"did you mean {' or '.join(close)}?" if close else "ids are in `arena export`"
    raise ArenaError(f"there is no student {typed!r}: {advice}")


def find_cell(cells: Collection[CellKey], cell: str, notebook: str = "") -> CellKey:
    """Find the cell that a person means. Write notebook/cell where two notebooks use one name."""
    if not notebook:
        notebook, _, cell = cell.rpartition("/")
    found = sorted(key for key in cells if key[1] == cell and notebook in ("", key[0]))
    if len(found) > 1:
        raise ArenaError(f"{cell} could be {' or '.join(map('/'.join, found))}")
    if not found:
        names = ", ".join(sorted({name for _, name in cells}))
        where = f" in {notebook}" if notebook else ""
        raise ArenaError(f"there is no cell {cell!r}{where}: the cells are {names}")
    return found[0]
