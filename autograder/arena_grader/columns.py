"""The columns of a roster or an LMS's gradebook, and the person that a row describes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from arena_grader.people import Person
from arena_grader.tables import Table, squashed

# Each role's headers, squashed. Moodle translates its own.
_HEADERS = {
    "id": "studentid id studentnumber studentno sid idnumber idno matriculationnumber matrikelnummer "
    "学号 學號 学生学号 学生编号 学籍号 学工号 idnummer",
    "login": "sisloginid username loginid login userid netid user 用户名 账号 帐号 anmeldename",
    "sis": "sisuserid",
    "github": "github githubusername githubid githublogin",
    "lms": "lmsuserid canvasid canvasuserid",
    "moodle": "identifier 标识符 识别码 标识 kennung identifiant identificador",
    "email": "email emailaddress mail studentemail 邮箱 电子邮箱 电子邮件 电子邮件地址 email地址 邮箱地址 "
    "emailadresse adressedecourriel direcciondecorreo",
    "first": "firstname givenname forename first 名 名字 vorname prenom",
    "last": "lastname surname familyname last 姓 姓氏 nachname nomdefamille apellidos",
    "name": "name fullname student studentname 姓名 全名 学生姓名 学生 "
    "vollstandigername nomcomplet nombrecompleto",
    "section": "section",
    "grade": "grade 成绩 评分 分数 bewertung note calificacion",
    "maximum": "maximumgrade 最高成绩 最高分 最高评分 bestwertung notemaximale calificacionmaxima",
}
_TOTALS = ("total", "合计", "总计", "总人数")
_ROLES = {header: role for role, headers in _HEADERS.items() for header in headers.split()}
_PARTICIPANT = re.compile(r"[^\W\d]+\.?(?:[ /:*]\w+)*?[\s_]*(\d+)")


def role_of(header: str) -> str | None:
    """A header may also be bilingual or carry a remark, as in "学号 (Student ID)"."""
    parts = [header, *re.split(r"[/()（）\[\]\n]", header), re.sub("[ -~]", "", header)]
    if re.search(r"\(\d+\)\s*$|\|\d+\s*$", header):
        return None  # an assignment in Canvas or Blackboard, whatever it is called
    return next(filter(None, (_ROLES.get(squashed(part)) for part in parts)), None)


def header_merit(row: Sequence[str]) -> int:
    return len({role_of(cell) for cell in row if len(cell) < 60} - {None})


def tidy(cell: str) -> str:
    """Without stray spaces, and without what people type to make Excel keep leading zeros."""
    text = " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", cell)).split())
    kept = re.fullmatch(r"""="(.*)"|'(\d+)""", text)
    return kept[1] or kept[2] or "" if kept else text


class Columns:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.titles = [tidy(cell) for cell in table.rows[table.header]]
        self.places: dict[str, int] = {}
        roles = [role_of(title) for title in self.titles]
        bare = [squashed(title) == "id" for title in self.titles]
        self.is_canvas = (
            any(bare) and "section" in roles and "student" in map(squashed, self.titles)
        )
        # In "ID, Student ID", the first is only a row number.
        for place in sorted(range(len(roles)), key=bare.__getitem__):
            if role := roles[place]:
                self.places.setdefault(role, place)
        if self.is_canvas:
            self.places["lms"] = self.places.pop("id")
        # Moodle's first column, in any language: "Participant 812", "Teilnehmer/in 812".
        firsts = [tidy(row[0]) for row in table.rows[table.header + 1 :] if any(row)]
        words = {re.sub(r"\d+$", "", first) for first in firsts if _PARTICIPANT.fullmatch(first)}
        is_worksheet = "maximum" in self.places or (len(words) == 1 and words.pop().endswith(" "))
        if is_worksheet and all(map(_PARTICIPANT.fullmatch, firsts)):
            self.places = {role: place for role, place in self.places.items() if place} | {
                "moodle": 0
            }
        elif "moodle" in self.places and not all(map(_PARTICIPANT.fullmatch, firsts)):
            self.places.setdefault("id", self.places.pop("moodle"))

    def get(self, row: Sequence[str], role: str) -> str:
        place = self.places.get(role, len(row))
        text = tidy(row[place]) if place < len(row) else ""
        return re.sub(r"^(\d+)\.0+$", r"\1", text)  # pandas writes 101 as 101.0

    def student_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each with its line number."""
        for line, row in enumerate(self.table.rows[self.table.header + 1 :], self.table.header + 2):
            cells = [tidy(cell) for cell in row]
            # Canvas adds rows for the points possible and the posting policy, and a student of its own.
            canvas_own = self.is_canvas and (
                not self.get(row, "lms") or self.get(row, "name") == "Student, Test"
            )
            first = next(filter(None, map(squashed, cells)), "")
            if first not in ("", *_TOTALS) and cells != self.titles and not canvas_own:
                yield line, row

    def person(self, row: Sequence[str]) -> Person:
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
        participant = _PARTICIPANT.fullmatch(self.get(row, "moodle"))
        aliases = [("canvas", self.get(row, "lms")), *(("login", login) for login in logins)]
        aliases += [
            ("email", email),
            ("moodle", participant[1] if participant else ""),
            ("name", first + last),
        ]
        fallback = (
            self.get(row, "lms")
            or email.partition("@")[0]
            or (participant and f"participant-{participant[1]}")
        )
        # A plain roster's empty id is a slip, but an LMS leaves ids empty for some students.
        is_plain = (
            "id" in self.places
            and not participant
            and not {"first", "last", "email"} <= self.places.keys()
        )
        chosen = logins[0] if logins else "" if is_plain else fallback or ""
        return Person(chosen, [alias for alias in aliases if alias[1]], first, last, email)
