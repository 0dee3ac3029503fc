"""Moodle: its download of submissions, and its offline grading worksheet."""

import re
from collections.abc import Sequence
from datetime import tzinfo

from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter, Download, Matches, Sheet, tidy

# The worksheet's first column, in any language: "Participant 812", "Teilnehmer/in 812".
_PARTICIPANT = re.compile(r"[^\W\d]+\.?(?:[ /:*]\w+)*?[\s_]*(\d+)")


class Moodle(Adapter):
    name = "Moodle"
    pattern = r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)"
    sheet = "worksheet"
    wrong_sheet = "is not a Moodle grading worksheet: it has no Identifier column"
    headers = {
        "moodle": "identifier 标识符 识别码 标识 kennung identifiant identificador",
        "grade": "grade 成绩 评分 分数 bewertung note calificacion",
        "maximum": "maximumgrade 最高成绩 最高分 最高评分 bestwertung notemaximale calificacionmaxima",
    }
    has_long_text = True

    def sort(self, download: Download, matches: Matches, zone: tzinfo | None) -> None:
        for item, match in matches:
            name, number = match["name"], match["id"]
            aliases = [(self.key, number), ("name", name)]
            person = Person(f"{'-'.join(name.split())}-{number}".lower(), aliases, name)
            parts = (*filter(None, [match["file"]]), *item.parts[1:])
            if match["kind"] != "file" or not parts:
                item = item.refused("it is text typed into Moodle, not a file")
            download.attempt(number, person).items.append(item.moved(*parts or item.parts))

    def claim(self, sheet: Sheet) -> bool:
        firsts = [tidy(row[0]) for row in sheet.table.rows[sheet.table.header + 1 :] if any(row)]
        words = {re.sub(r"\d+$", "", first) for first in firsts}
        if not all(map(_PARTICIPANT.fullmatch, firsts)):
            if "moodle" in sheet.places:
                sheet.places.setdefault("id", sheet.places.pop("moodle"))
        elif "maximum" in sheet.places or (len(words) == 1 and words.pop().endswith(" ")):
            sheet.places = {role: at for role, at in sheet.places.items() if at} | {"moodle": 0}
        return "moodle" in sheet.places

    def participant(self, sheet: Sheet, row: Sequence[str]) -> str:
        match = _PARTICIPANT.fullmatch(sheet.get(row, "moodle"))
        return match[1] if match else ""

    def usual_column(self, sheet: Sheet) -> int | None:
        return sheet.places.get("grade")

    def maximum(self, sheet: Sheet, row: Sequence[str], place: int) -> str:
        # It follows the grade, whatever it is called.
        return sheet.get(row, "maximum") or (tidy(row[place + 1]) if place + 1 < len(row) else "")


ADAPTER = Moodle()
