"""Canvas: its download of submissions, and its exported gradebook."""

import re
from collections.abc import Sequence
from datetime import tzinfo

from arena_grader.formats.tables import squashed
from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter, Download, Matches, Sheet, tidy


class Canvas(Adapter):
    name = "Canvas"
    pattern = r"(?P<name>.*?)_(?:(?P<late>LATE)_)?(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)"
    looseness = 2
    one_file_each = True  # it does not say which were sent together
    sheet = "gradebook"
    wrong_sheet = "is not a Canvas gradebook: it needs Student, ID and Section columns"
    headers = {"lms": "canvasid canvasuserid", "section": "section"}

    def made(self, names: set[str]) -> bool:
        # The pattern is loose enough to fit a stray file, so it needs many.
        matching = sum(bool(re.fullmatch(self.pattern, name)) for name in names)
        return matching > 0 and 3 * matching >= len(names)

    def sort(self, download: Download, matches: Matches, zone: tzinfo | None) -> None:
        for item, match in matches:
            name, number = match["name"], match["id"]
            person = Person(f"{name}-{number}", [(self.key, number)])
            if name != "anon":
                person.aliases.append(("name", name))
            attempt = download.attempt(number, person, match["order"].zfill(20))
            attempt.late = bool(match["late"])
            file = re.sub(r"-\d+(?=\.\w+$)", "", match["file"])
            attempt.items.append(item.moved(file, *item.parts[1:]))

    def claim(self, sheet: Sheet) -> bool:
        if "section" in sheet.places and {"id", "student"} <= set(map(squashed, sheet.titles)):
            sheet.places["lms"] = sheet.places.pop("id")
            return True
        return False

    def is_student(self, sheet: Sheet, row: Sequence[str]) -> bool:
        # Canvas adds rows for the points possible and the posting policy, and a student of its own.
        return bool(sheet.get(row, "lms")) and sheet.get(row, "name") != "Student, Test"

    def grade_columns(self, sheet: Sheet) -> dict[int, str]:
        return {at: title for at, title in enumerate(sheet.titles) if re.search(r"\(\d+\)$", title)}

    def maximum(self, sheet: Sheet, row: Sequence[str], place: int) -> str:
        rows = [each for each in sheet.table.rows if each and squashed(each[0]) == "pointspossible"]
        return tidy(rows[0][place]) if rows and place < len(rows[0]) else ""


ADAPTER = Canvas()
