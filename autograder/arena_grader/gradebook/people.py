"""Who is who: the students in the gradebook, by every name that a roster or an LMS gives them."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field

from arena_grader.formats.names import portable
from arena_grader.formats.tables import squashed
from arena_grader.gradebook.exclusions import dropped_students, set_dropped

Alias = tuple[str, str]
"""A kind and a value. The kinds are login (any id or user name), email, name, and one for each LMS."""

SENDER = "sender"  # the kind for the name in a download, until a roster claims that student
_CALLED = "called"  # every name that a roster has given them
_GROUP = "group"  # the group that the latest roster with groups put them in


@dataclass
class Person:
    """Someone as one file describes them."""

    id: str  # the id that they get if they are new
    aliases: list[Alias] = field(default_factory=list)  # the surest first
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    # A kind of number that someone else may have in another assignment, or a group may have.
    passing: str = ""
    group: str | None = field(default=None, repr=False)  # None if the file has no groups

    @property
    def label(self) -> str:
        """Their name, or else their id."""
        return f"{self.first_name} {self.last_name}".strip() or self.id


def is_folder_name(text: str) -> bool:
    """Whether an id can be a folder's name on any system."""
    is_short = 0 < len(text.encode(errors="replace")) <= 128
    return is_short and text.isprintable() and text[0] != "." and portable(text) == text


class Directory:
    """Finds students by their aliases, and stores new ones."""

    lms_kind = "lms"  # the kind of alias that nbgrader's lms_user_id is

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._students: dict[Alias, set[str]] = defaultdict(set)
        self._lms_ids: dict[str, str] = {}
        self._called: dict[str, set[str]] = defaultdict(set)
        self.added: list[tuple[str, str, str]] = []  # the rows that `remember` made, to take back
        self.groups: dict[str, str] = {}  # by student
        self.ids: set[str] = set()
        self.names: dict[str, str] = {}
        self.has_roster = False  # as against students that only their submissions made
        for row in db.execute("SELECT * FROM student"):
            first, last, email = (row[key] or "" for key in ("first_name", "last_name", "email"))
            self.ids.add(row["id"])
            self.names[row["id"]] = f"{first} {last}".strip() or email
            self.has_roster |= bool(first or last or email or row["lms_user_id"])
            known = [("login", row["id"]), (self.lms_kind, row["lms_user_id"] or "")]
            known += [("email", email), ("mailbox", email.partition("@")[0])]
            known += [("name", first + last), ("name", last + first)]
            for alias in known:
                self._learn(alias, row["id"])
        self.dropped = dropped_students(db)
        self._removed = self.dropped - self.ids  # by nbgrader
        for kind, value, student in db.execute("SELECT * FROM arena_alias"):
            if student in self.ids:
                self.has_roster |= kind == "roster"
                self._learn((kind, value), student)

    def _learn(self, alias: Alias, student: str) -> None:
        if alias[1]:
            self._students[_key(alias)].add(student)
            if alias[0] == self.lms_kind:
                self._lms_ids[student] = alias[1]
            elif alias[0] == _GROUP:
                self.groups[student] = alias[1]
            elif alias[0] in ("name", SENDER, _CALLED):
                self._called[student].add(squashed(alias[1]))

    def is_nameless(self, student: str) -> bool:
        """Whether no roster or download has given this student a name."""
        return not self._called[student]

    def may_be_called(self, student: str, name: str) -> bool:
        """Whether this name fits one of the student's, or they have none on record."""
        known, name = self._called[student], squashed(name)
        return not known or any(each in name or sorted(each) == sorted(name) for each in known)

    def candidates(self, person: Person) -> set[str]:
        """Return the students who match the person's surest alias that matches anyone."""
        lms_id, name = (dict(person.aliases).get(kind) for kind in (self.lms_kind, "name"))
        pseudonyms: set[str] = set()
        for alias in person.aliases:
            if alias[0] == "login" and alias[1] in self.ids:
                return {alias[1]}
            # A namesake with another id in the LMS is someone else.
            found = {
                student
                for student in self._students.get(_key(alias), ())
                if not lms_id or self._lms_ids.get(student, lms_id) == lms_id
            }
            if name and alias[0] == person.passing:
                found = {student for student in found if self.may_be_called(student, name)}
                if all(map(self.is_nameless, found)):
                    pseudonyms, found = found, set()  # the name may tell who they really are
            if found:
                return found
        return pseudonyms

    def remember(self, student: str, aliases: list[Alias]) -> None:
        """Add the student if they are new, and keep these aliases."""
        if student in self._removed:  # or else giving them a row again would bring them back
            set_dropped(self._db, student, True)
        self._db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (student,))
        if student not in self.ids:
            self.added.append(("", "", student))
        self.ids.add(student)
        for alias in aliases:
            if alias[1] and alias[0] not in ("name", "mailbox"):
                row = (*alias, student)
                if self._db.execute(
                    "INSERT OR IGNORE INTO arena_alias VALUES (?, ?, ?)", row
                ).rowcount:
                    self.added.append(row)
                self._learn(alias, student)

    def forget(self, added: list[tuple[str, str, str]]) -> None:
        """Take back what `remember` added. Whoever has been enrolled or graded since stays."""
        db, enrolled = self._db, "SELECT student FROM arena_alias WHERE kind = 'roster'"
        for kind, value, student in added:
            db.execute(
                "DELETE FROM arena_alias WHERE kind = ? AND alias = ? AND student = ?",
                (kind, value, student),
            )
            if not kind:
                db.execute(
                    f"DELETE FROM student WHERE id = ? AND id NOT IN ({enrolled}) "
                    "AND id NOT IN (SELECT student_id FROM submitted_assignment)",
                    (student,),
                )

    def enrol(self, student: str, person: Person) -> None:
        """Store a roster's details of a student. What it leaves empty stays as it was."""
        db = self._db
        if person.group is not None:
            db.execute("DELETE FROM arena_alias WHERE kind = ? AND student = ?", (_GROUP, student))
        more = [(_CALLED, person.first_name + person.last_name), (_GROUP, person.group or "")]
        self.remember(student, [("roster", student), *person.aliases, *more])
        db.execute("DELETE FROM arena_alias WHERE kind = ? AND student = ?", (SENDER, student))
        details = {"email": person.email, "lms_user_id": dict(person.aliases).get(self.lms_kind)}
        changed = {column: value for column, value in details.items() if value}
        if person.first_name or person.last_name:
            changed |= {"first_name": person.first_name, "last_name": person.last_name}
        for column, value in changed.items():
            db.execute(f"UPDATE student SET {column} = ? WHERE id = ?", (value or None, student))


def _key(alias: Alias) -> Alias:
    kind, value = alias
    return kind, squashed(value) if kind in ("name", SENDER) else value.casefold()
