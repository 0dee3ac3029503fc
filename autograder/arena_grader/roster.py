"""`arena roster`: import students, all of them or none."""

import re
from collections import Counter
from pathlib import Path

from arena_grader.columns import Columns, header_merit
from arena_grader.course import ArenaError, Course, printable
from arena_grader.gradebook import connect
from arena_grader.people import SENDER, Directory, Person, is_folder_name
from arena_grader.tables import read_table, squashed


def import_roster(course: Course, path: Path, encoding: str | None = None) -> None:
    columns = Columns(read_table(path, header_merit, encoding))
    people = _people(path, columns)
    with course.lock(), connect(course) as db, db:
        directory = Directory(db)
        known = set(directory.ids)
        students = _identify(
            path, people, directory, by_name="moodle" in columns.places or columns.is_canvas
        )
        for student, person in students.items():
            directory.remember(student, [("roster", student), *person.aliases])
            db.execute("DELETE FROM arena_alias WHERE kind = ? AND student = ?", (SENDER, student))
            was, now = directory.names.get(student, ""), person.first_name + person.last_name
            if was and now and sorted(squashed(was)) != sorted(squashed(now)):
                print(printable(f"Renamed {student} from {was} to {person.label}."))
            details = {"email": person.email, "lms_user_id": dict(person.aliases).get("canvas")}
            changed = {column: value for column, value in details.items() if value}
            if person.first_name or person.last_name:
                changed |= {"first_name": person.first_name, "last_name": person.last_name}
            for column, value in changed.items():
                db.execute(
                    f"UPDATE student SET {column} = ? WHERE id = ?", (value or None, student)
                )
    new = len(students.keys() - known)
    print(f"Students: {new} new, {len(students) - new} already known.")
    read_as = columns.table.encoding
    # A guessed encoding shows in a name, so show one that could have gone wrong.
    student, person = max(students.items(), key=lambda entry: not entry[1].label.isascii())
    print(printable(f"For example, {student} is {person.label}."))
    if read_as and not read_as.lower().startswith("utf"):
        print(
            f"The file was read as {read_as}. If names look wrong, import it again with --encoding."
        )


def _people(path: Path, columns: Columns) -> dict[int, Person]:
    if not columns.places.keys() & {"id", "login", "sis", "lms", "moodle", "email", "github"}:
        found = ", ".join(filter(None, columns.titles))[:200]
        raise ArenaError(
            f"{path} has no column of ids (such as id, student id, username, email or 学号): "
            f"its header is {found}"
        )
    people: dict[int, Person] = {}
    seen = set()
    for line, row in columns.student_rows():
        person = columns.person(row)
        where = f"{path}, row {line}"
        if (
            any("\n" in cell and cell.count(columns.table.delimiter) > 1 for cell in row)
            and "moodle" not in columns.places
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
        if not is_folder_name(person.id):
            raise ArenaError(f"{where}: the id {person.id!r} cannot be a folder's name")
        if (
            len([cell for cell in row if cell.strip()]) == 1 < len(columns.places)
            and " " in person.id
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
