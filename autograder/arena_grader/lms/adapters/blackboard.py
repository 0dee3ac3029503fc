"""Blackboard: its download of attempts, and its Grade Center's file."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo
from itertools import takewhile

from arena_grader.formats.times import YEARS
from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter, Download, Matches, Sheet

_ATTEMPT = ("attempt", "尝试", "嘗試", "versuch", "tentative", "intento", "tentativa", "poging")
# "Homework 6 [Total Pts: 10 Score] |664617", whose words are translated.
_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<points>[^][]*)\])?\s*\|\d+")


class Blackboard(Adapter):
    """Reads names like `Homework 6_ada_attempt_2026-10-24-23-41-07_work.ipynb`."""

    name = "Blackboard"
    pattern = r"(?P<name>.+?)_(?P<word>[^\d_]+)_(?P<order>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
    looseness = 1
    has_local_times = True
    has_logins = True
    sheet = "Grade Center file"
    wrong_sheet = (
        "is not a Grade Center file: it needs Username, and a column that ends in |<number>"
    )
    headers = {"login": "benutzername nomdutilisateur nombredeusuario gebruikersnaam 使用者名稱"}
    has_long_text = True
    identity_ends_with = ("first", "last", "login", "id")

    def made(self, names: set[str]) -> bool:
        """Know it by the word "attempt" in some language, or by a receipt."""
        # "attempt" is translated. In a language that is not listed, a receipt gives it away.
        matches = filter(None, (re.fullmatch(self.pattern, name) for name in names))
        return any(match["word"].lower() in _ATTEMPT or not match["file"] for match in matches)

    def sort(self, download: Download, matches: Matches, zone: tzinfo | None) -> None:
        """Sort the files by user name and time."""
        names = [match["name"].split("_")[:-1] for _, match in matches]
        title = list(takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False)))
        for item, match in matches:
            # Both the title and the user name may hold underscores: offer the roster every cut.
            words = match["name"].split("_")
            logins = ["_".join(words[start:]) for start in range(1, len(words))] or words
            aliases = [(kind, login) for kind in ("login", "mailbox") for login in logins]
            if not (local := _time_in(match["order"])):
                download.strays.append(item.refused("its name holds no real time"))
                continue
            person = Person("_".join(words[len(title) :]), aliases)
            attempt = download.attempt(match["name"], person, match["order"])
            attempt.time = local.replace(tzinfo=zone) if zone else local.astimezone()
            attempt.items.append(
                item.moved(match["file"], *item.parts[1:])
                if match["file"]
                else item.refused("it is Blackboard's receipt")
            )

    def claim(self, sheet: Sheet) -> bool:
        """Know it by a user name, and a title that ends in a column's number."""
        return "login" in sheet.places and any(map(_COLUMN.fullmatch, sheet.titles))

    def is_student(self, sheet: Sheet, row: Sequence[str]) -> bool:
        """Leave out the instructor's preview user."""
        return not sheet.get(row, "login").endswith("_previewuser")

    def grade_columns(self, sheet: Sheet) -> dict[int, str]:
        """Return the numbered columns that take grades."""
        # A column of "up to" so many points is one that Blackboard works out.
        columns = {at: _COLUMN.fullmatch(title) for at, title in enumerate(sheet.titles)}
        return {
            at: column[0]
            for at, column in columns.items()
            if column and "up to" not in (column["points"] or "")
        }

    def maximum(self, sheet: Sheet, row: Sequence[str], place: int) -> str:
        """Read the points from the column's title."""
        column = _COLUMN.fullmatch(sheet.titles[place])
        points = re.search(r"\d(?:[\d., ]*\d)?", (column and column["points"]) or "")
        return points[0] if points else ""


def _time_in(name: str) -> datetime | None:
    try:
        time = datetime.strptime(name, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    return time if time.year in YEARS else None


ADAPTER = Blackboard()
