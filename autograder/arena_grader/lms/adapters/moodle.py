"""Moodle: its download of submissions, and its offline grading worksheet."""

import re
from collections.abc import Sequence
from datetime import tzinfo

from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter, Download, Matches, Sheet, tidy

# The worksheet's first column, in any language: "Participant 812", "Teilnehmer/in 812".
_PARTICIPANT = re.compile(r"[^\W\d]+\.?(?:[ /:*]\w+)*?[\s_]*(\d+)")
_BLIND = re.compile(
    r"(?i)(?:.*-)?(?:parti?e?cipante?|teilnehmer.?in|deelnemer|参与者|参加者|參與者)"
)
_DRAFT = re.compile(r"(?i)\s*(draft|草稿|entwurf|brouillon|borrador|rascunho|bozza|concept|下書き)")


class Moodle(Adapter):
    """Reads names like `Ada Lovelace_812_assignsubmission_file/work.ipynb`."""

    name = "Moodle"
    pattern = r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)"
    has_passing_numbers = True
    times_file = "its grading worksheet"
    feedback_upload = "Upload multiple feedback files in a zip"
    sheet = "worksheet"
    wrong_sheet = "is not a Moodle grading worksheet: it has no Identifier column"
    headers = {
        "moodle": "identifier 标识符 识别码 标识 kennung identifiant identificador",
        "grade": "grade 成绩 评分 分数 bewertung note calificacion",
        "maximum": "maximumgrade 最高成绩 最高分 最高评分 bestwertung notemaximale calificacionmaxima",
        "time": "lastmodifiedsubmission 最后修改提交 最后修改作业 zuletztgeandertabgabe",
        "status": "status 状态 狀態 statut estado stato ステータス",
        "comments": "feedbackcomments 反馈评语 反馈意见 feedbackalskommentar",
        "typed": "onlinetext 在线文本 texteingabeonline texteenligne textoenlinea",
    }
    has_long_text = True
    has_thousands_marks = False
    takes_extra_credit = False

    def sort(self, download: Download, matches: Matches, zone: tzinfo | None) -> None:
        """Sort the files by participant number."""
        names, numbers = ({match[part] for _, match in matches} for part in ("name", "id"))
        for item, match in matches:
            name, number = match["name"], match["id"]
            is_blind = bool(_BLIND.fullmatch(name)) or len(names) == 1 < len(numbers) - 1
            aliases = [(self.key, number)] if is_blind else [(self.key, number), ("name", name)]
            own_id = f"{'-'.join(name.split())}-{number}".lower()
            person = Person(own_id, aliases, name, passing=self.key)
            item = item.addressed(f"{name.replace('_', ' ')}_{number}_assignsubmission_file_/")
            parts = (*filter(None, [match["file"]]), *item.parts[1:])
            if match["kind"] != "file" or not parts:
                item = item.refused("it is text typed into Moodle, not a file")
            download.attempt(number, person).items.append(item.moved(*parts or item.parts))
            sender = download.senders[number]
            sender.name, sender.is_anonymous = name, is_blind

    def claim(self, sheet: Sheet) -> bool:
        """Know it by its headers or, in an unknown language, by its column of participants."""
        if {"moodle", "maximum"} <= sheet.places.keys():
            return True
        firsts = [tidy(row[0]) for row in sheet.table.rows[sheet.table.header + 1 :] if any(row)]
        words = {re.sub(r"\d+$", "", first) for first in firsts}
        if "github" in sheet.places or not all(map(_PARTICIPANT.fullmatch, firsts)):
            if "moodle" in sheet.places:
                sheet.places.setdefault("id", sheet.places.pop("moodle"))
        elif "maximum" in sheet.places or (len(words) == 1 and words.pop().endswith(" ")):
            sheet.places = {role: at for role, at in sheet.places.items() if at} | {"moodle": 0}
        return "moodle" in sheet.places

    def is_student(self, sheet: Sheet, row: Sequence[str]) -> bool:
        """Whether the row has a participant number."""
        return bool(self.participant(sheet, row))

    def participant(self, sheet: Sheet, row: Sequence[str]) -> str:
        """Read the number in "Participant 812"."""
        match = _PARTICIPANT.fullmatch(sheet.get(row, "moodle"))
        return match[1] if match else ""

    def claim_times(self, sheet: Sheet) -> None:
        """Find the column of hand-in times, if its header is in an unknown language."""
        # It is the first column of times after the maximum. A marking workflow adds one between.
        rows = [row for row in sheet.table.rows[sheet.table.header + 1 :] if any(row)]
        for place in range(sheet.places.get("maximum", len(sheet.titles)) + 1, len(sheet.titles)):
            cells = [tidy(row[place]) for row in rows if place < len(row) and tidy(row[place])]
            if cells and all(cell == "-" or re.search(r"\d{4}", cell) for cell in cells):
                sheet.places.setdefault("time", place)

    def sender(self, sheet: Sheet, row: Sequence[str]) -> list[str]:
        """Return the row's participant number."""
        return [self.participant(sheet, row)]

    def is_draft(self, sheet: Sheet, row: Sequence[str]) -> bool:
        """Whether the row's status is "Draft" in a known language."""
        return bool(_DRAFT.match(sheet.get(row, "status")))

    def usual_column(self, sheet: Sheet) -> int | None:
        """Return the worksheet's one column for grades."""
        return sheet.places.get("grade")

    def maximum(self, sheet: Sheet, row: Sequence[str], place: int) -> str:
        """Read the row's "Maximum Grade"."""
        # It follows the grade, whatever it is called.
        return sheet.get(row, "maximum") or (tidy(row[place + 1]) if place + 1 < len(row) else "")


ADAPTER = Moodle()
