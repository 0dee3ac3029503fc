"""The columns of a roster or an LMS's gradebook, and the person that a row describes."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from arena_grader.formats.errors import ArenaError
from arena_grader.formats.tables import Table, squashed
from arena_grader.gradebook.people import Directory, Person
from arena_grader.lms import systems
from arena_grader.lms.adapter import Adapter, Sheet, tidy

# Each role's headers, squashed. Adapters add their own.
_HEADERS = {
    "id": "studentid id studentnumber studentno sid idnumber idno matriculationnumber matrikelnummer "
    "学号 學號 学生学号 学生编号 学籍号 学工号 idnummer",
    "login": "sisloginid username loginid login userid netid user 用户名 账号 帐号 anmeldename",
    "sis": "sisuserid",
    "github": "github githubusername githubid githublogin",
    "lms": "lmsuserid",
    "email": "email emailaddress mail studentemail 邮箱 电子邮箱 电子邮件 电子邮件地址 email地址 邮箱地址 "
    "emailadresse adressedecourriel direcciondecorreo",
    "first": "firstname givenname forename first 名 名字 vorname prenom",
    "last": "lastname surname familyname last 姓 姓氏 nachname nomdefamille apellidos",
    "name": "name fullname student studentname 姓名 全名 学生姓名 学生 "
    "vollstandigername nomcomplet nombrecompleto",
    "group": "group groupname team teamname 小组 群组 分组 组名 群組 gruppe groupe grupo",
    "time": "submittedat submitted submissiontime submissiondate datesubmitted timestamp handedin "
    "提交时间",
    "late": "late",
}
_TOTALS = ("total", "合计", "总计", "总人数")


class LmsDirectory(Directory):
    """The directory of a gradebook whose `lms_user_id` holds Canvas's ids, as ours always has."""

    lms_kind = "canvas"  # as gradebooks have it on record


@cache
def _roles() -> dict[str, str]:
    tables = [_HEADERS, *(each.headers for each in systems())]
    return {word: role for each in tables for role, words in each.items() for word in words.split()}


def role_of(header: str) -> str | None:
    """Return what a column holds, such as "id" or "email", or None for an unknown header.

    A header may be bilingual or carry a remark, as in "学号 (Student ID)".
    """
    parts = [header, *re.split(r"[/()（）\[\]\n]", header), re.sub("[ -~]", "", header)]
    if re.search(r"\(\d+\)\s*$|\|\d+\s*$", header):
        return None  # an assignment in Canvas or Blackboard, whatever it is called
    return next(filter(None, (_roles().get(squashed(part)) for part in parts)), None)


def header_merit(row: Sequence[str]) -> int:
    """Count the known headers in a row, to find the header among the rows."""
    return len({role_of(cell) for cell in row if len(cell) < 60} - {None})


class Columns(Sheet):
    """A table of students, with the role of each column and the LMS that exported it."""

    def __init__(self, table: Table) -> None:
        super().__init__(table, [tidy(cell) for cell in table.rows[table.header]], {})
        # In "ID, Student ID", the first is only a row number.
        for place, title in sorted(enumerate(self.titles), key=lambda at: squashed(at[1]) == "id"):
            if role := role_of(title):
                self.places.setdefault(role, place)
        self.adapter = next((each for each in systems() if each.claim(self)), Adapter())
        self.is_canvas = self.adapter.key == "canvas"  # a released name

    def student_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each student's row with its line number, skipping totals and repeated headers."""
        for line, row in enumerate(self.table.rows[self.table.header + 1 :], self.table.header + 2):
            cells = [tidy(cell) for cell in row]
            first = next(filter(None, map(squashed, cells)), "")
            if (
                first not in ("", *_TOTALS)
                and cells != self.titles
                and self.adapter.is_student(self, row)
            ):
                yield line, row

    def person(self, row: Sequence[str]) -> Person:
        """Read the person in a row. Their id is the first that the row has."""
        first, last, name, email = (
            self.get(row, role) for role in ("first", "last", "name", "email")
        )
        if name and not (first and last):
            if "," in name:
                last, first = (part.strip() for part in name.split(",", 1))
            elif last:  # "Name" beside "Surname"
                first = name
            else:
                first, _, last = name.rpartition(" ")
        logins = [
            login for role in ("id", "login", "sis", "github") if (login := self.get(row, role))
        ]
        participant = self.adapter.participant(self, row)
        aliases = [(LmsDirectory.lms_kind, self.get(row, "lms"))]
        aliases += [("login", login) for login in logins]
        aliases += [("email", email), (self.adapter.key, participant), ("name", first + last)]
        fallback = (
            self.get(row, "lms")
            or email.partition("@")[0]
            or (participant and f"participant-{participant}")
        )
        # A plain roster's empty id is a slip, but an LMS leaves ids empty for some students.
        is_plain = (
            "id" in self.places
            and not participant
            and not {"first", "last", "email"} <= self.places.keys()
        )
        chosen = logins[0] if logins else "" if is_plain else fallback or ""
        person = Person(chosen, [alias for alias in aliases if alias[1]], first, last, email)
        person.passing = self.adapter.key if self.adapter.has_passing_numbers else ""
        person.group = self.get(row, "group") if "group" in self.places else None
        self.adapter.amend(self, row, person)
        return person

    @property
    def has_ids(self) -> bool:
        """Whether some column can tell one student from another."""
        roles = {"id", "login", "sis", "lms", "email", "github"}
        return bool(self.places.keys() & roles or self.adapter.name)

    def lacks(self, path: Path, what: str) -> ArenaError:
        """Make the error for a missing column, which quotes the header."""
        found = ", ".join(filter(None, self.titles))[:200]
        return ArenaError(f"{path} has no column of {what}: its header is {found}")
