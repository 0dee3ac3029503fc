"""Import a roster. A bad row stops the import, so that it is all of the students or none."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.formats.names import portable
from arena_grader.formats.tables import read_table, squashed
from arena_grader.gradebook import connect
from arena_grader.gradebook.exclusions import dropped_students
from arena_grader.gradebook.people import SENDER, Directory, Person, is_folder_name
from arena_grader.lms.columns import Columns, LmsDirectory, header_merit


@dataclass
class Roster:
    """The students that a file listed, and how that changed the gradebook."""

    students: dict[str, Person]  # by id
    new: set[str]
    renamed: dict[str, str]  # their earlier names
    encoding: str  # empty for a workbook
    dropped: list[str] = field(default_factory=list)  # who are listed, but stay dropped


def import_roster(course: Course, path: Path | str, encoding: str | None = None) -> Roster:
    """Add or update the students in a CSV or xlsx file, or an LMS's export."""
    path, renamed = Path(path), {}
    columns = Columns(read_table(path, header_merit, encoding))
    people = _people(path, columns)
    with course.lock(), connect(course) as db, db:
        directory = LmsDirectory(db)
        students = _identify(path, people, directory, by_name=bool(columns.adapter.name))
        new = students.keys() - directory.ids
        for student, person in students.items():
            if columns.adapter.has_nicknames and directory.names.get(student):
                person.first_name = person.last_name = ""
            directory.enrol(student, person)
            was, now = directory.names.get(student, ""), person.first_name + person.last_name
            if was and now and sorted(squashed(was)) != sorted(squashed(now)):
                renamed[student] = was
        dropped = sorted(dropped_students(db) & students.keys())
    return Roster(students, new, renamed, columns.table.encoding, dropped)


def _people(path: Path, columns: Columns) -> dict[int, Person]:
    if not columns.has_ids:
        raise columns.lacks(path, "ids (such as id, student id, username, email or 学号)")
    people: dict[int, Person] = {}
    seen = set()
    for line, row in columns.student_rows():
        person = columns.person(row)
        where = f"{path}, row {line}"
        if (
            any("\n" in cell and cell.count(columns.table.delimiter) > 1 for cell in row)
            and not columns.adapter.has_long_text
        ):
            raise ArenaError(f"{where}: a quotation mark is never closed")
        if any(cell.strip() for cell in row[len(columns.titles) :]):
            raise ArenaError(f"{where} has more cells than the header: is there a comma in a name?")
        if not person.id:
            raise ArenaError(f"{where} has no id")
        if re.fullmatch(r"\d[.,]\d+E\+?\d+", person.id, re.IGNORECASE):
            raise ArenaError(
                f"{where}: a spreadsheet has rounded the id to {person.id}; format that column as text"
            )
        if "/" not in person.id:  # AD\amy is filed as AD_amy, and known by both
            person.id = portable(person.id) if person.id.isprintable() else person.id
        if not is_folder_name(person.id):
            raise ArenaError(f"{where}: the id {person.id!r} cannot be a folder's name")
        if (
            len([cell for cell in row if cell.strip()]) == 1 < len(columns.places)
            and " " in person.id
            and not columns.adapter.has_nicknames
        ):
            raise ArenaError(
                f"{where}: {person.id!r} looks like a remark, not a student; delete that row"
            )
        if (same := repr(person)) not in seen:  # a row may be there twice
            seen.add(same)
            people[line] = person
    if not people:
        raise ArenaError(f"{path} has a header but no students")
    return people


def _identify(
    path: Path, people: dict[int, Person], directory: Directory, by_name: bool
) -> dict[str, Person]:
    """Give each row the id of the student that it already is, or else its own."""
    students: dict[str, Person] = {}
    lines: dict[str, int] = {}
    names = Counter(person.label for person in people.values())
    for line, person in people.items():
        # An LMS's export may share nothing with an earlier roster but the names.
        trust_name = by_name and names[person.label] == 1
        aliases = [alias for alias in person.aliases if alias[0] != "name" or trust_name]
        if names[person.label] == 1:  # they may have handed in before there was a roster
            first, last = person.first_name, person.last_name
            aliases += [(SENDER, first + last), (SENDER, last + first)]
        found = directory.candidates(Person(person.id, aliases))
        if len(found) > 1:
            raise ArenaError(f"{path}, row {line} could be any of {', '.join(sorted(found))}")
        is_taken = person.id in directory.ids or person.id.casefold() in lines
        from_email = person.id == person.email.partition("@")[0] and "login" not in dict(aliases)
        if not found and is_taken and from_email and directory.names.get(person.id) != "":
            person.id = person.email  # wei@a.edu and wei@b.edu are two people
        student = found.pop() if found else person.id
        if (earlier := lines.setdefault(student.casefold(), line)) != line:
            raise ArenaError(
                f"{path}, rows {earlier} and {line} differ, but both are the student {student!r}"
            )
        students[student] = person
    return students
