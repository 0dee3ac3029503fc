"""Canvas: its download of submissions, and its exported gradebook."""

import re
from collections.abc import Sequence
from datetime import tzinfo
from itertools import takewhile
from pathlib import PurePath

from arena_grader.formats.tables import squashed
from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter, Download, Matches, Sheet, tidy

_REST = r"(?P<order>\d+)_(?P<file>.+)"
_NAMED = re.compile(rf"_(?:(?P<late>LATE)_)?(?P<id>\d+)_{_REST}")
_ANONYMOUS = re.compile(
    rf"(?:(?P<late>LATE_anon|anon_LATE)|anon)_(?P<id>[A-Za-z\d]+)_(?P<late_after>LATE_)?{_REST}"
)


class Canvas(Adapter):
    """Reads names like `lovelaceada_LATE_3143_207797_work.ipynb`."""

    name = "Canvas"
    pattern = r"(?:(?:LATE_anon|anon_LATE|anon)_[A-Za-z\d]+(?:_LATE)?|.*?_\d+)_\d+_.+"
    looseness = 2
    one_file_each = True  # it does not say which were sent together
    names_a_member = True
    marks_late = True
    times_file = "a CSV or JSON of its submissions"
    feedback_upload = "Re-upload submissions"
    sheet = "gradebook"
    wrong_sheet = "is not a Canvas gradebook: it needs Student, ID and Section columns"
    has_late_policy = True
    identity_ends_with = ("section",)
    headers = {"lms": "canvasid canvasuserid", "section": "section", "anonymous": "anonymousid"}

    def made(self, names: set[str]) -> bool:
        """Whether at least a third of the names fit."""
        # The pattern is loose enough to fit a stray file, so it needs many.
        matching = sum(bool(re.fullmatch(self.pattern, name)) for name in names)
        return matching > 0 and 3 * matching >= len(names)

    def sort(self, download: Download, matches: Matches, zone: tzinfo | None) -> None:
        """Sort the files by user id and attachment id."""
        hidden = [_ANONYMOUS.fullmatch(match[0]) for _, match in matches]
        # Canvas once put user ids after "anon". Now, one id of digits is only chance.
        has_user_ids = all(each["id"].isdigit() for each in hidden if each)
        for (item, whole), anonymous in zip(matches, hidden, strict=True):
            if match := anonymous:
                name = "anon"
                person = Person(
                    f"anon-{match['id']}", [(self.key, match["id"])] if has_user_ids else []
                )
            else:
                match = self._likeliest(download, whole[0])
                name, person = whole[0][: match.start()], self._person(match)
            attempt = download.attempt(match["id"], person, match["order"].zfill(20))
            attempt.late = bool(match["late"] or match.groupdict().get("late_after"))
            sender = download.senders[match["id"]]
            sender.is_anonymous, sender.name = not person.aliases, "" if anonymous else name
            file = re.sub(r"-\d+(?=\.\w+$)", "", match["file"])
            # Canvas takes the first two numbers for the user and the attachment.
            label = "".join(filter(str.isalpha, name)) or "group"
            address = f"{label}_{match['id']}_{match['order']}_feedback{PurePath(file).suffix}"
            attempt.items.append(item.moved(file, *item.parts[1:]).addressed(address))

    def _person(self, match: re.Match[str]) -> Person:
        name = match.string[: match.start()]
        return Person(f"{name}-{match['id']}", [(self.key, match["id"]), ("name", name)])

    def _likeliest(self, download: Download, name: str) -> re.Match[str]:
        """Split a name in the way that best fits the roster.

        There may be several: a group's name may end in a number, and a file's may start with one.
        """
        starts = (cut.start() for cut in re.finditer("(?<!_LATE)_", name))
        readings = [match for start in starts if (match := _NAMED.fullmatch(name, start))]
        return max(
            readings,
            key=lambda each: (
                download.familiarity(self._person(each)),
                bool(each["late"]),
                len(each["id"]) > 2,
            ),
        )

    def audience(self, address: str) -> str:
        """Return the attachment's id, which a group's members share even if graded one by one."""
        return address.split("_")[2]

    def claim(self, sheet: Sheet) -> bool:
        """Know it by its columns Student, ID and Section."""
        titles = set(map(squashed, sheet.titles))
        # A plain roster may have these columns too, but is not spelt so and has no more of Canvas's.
        is_split = {"lastname", "firstname"} <= titles and (
            {"LastName", "FirstName", "ID"} <= set(sheet.titles)
            or bool(titles & {"sisuserid", "sisloginid"} or self.grade_columns(sheet))
        )
        if "section" in sheet.places and "id" in titles and ("student" in titles or is_split):
            sheet.places["lms"] = sheet.places.pop("id")
            return True
        return False

    def is_student(self, sheet: Sheet, row: Sequence[str]) -> bool:
        """Leave out the rows that are not a student's."""
        # Canvas adds rows for the points possible and the posting policy, and a student of its own.
        name = sheet.get(row, "name") or f"{sheet.get(row, 'last')}, {sheet.get(row, 'first')}"
        return bool(sheet.get(row, "lms")) and name != "Student, Test"

    def claim_times(self, sheet: Sheet) -> None:
        """Take `user_id` for the student's id."""
        titles = list(map(squashed, sheet.titles))
        if "userid" in titles:
            sheet.places.setdefault("lms", titles.index("userid"))
            for role in ("id", "login"):  # `id` is the submission's own
                sheet.places.pop(role, None)

    def sender(self, sheet: Sheet, row: Sequence[str]) -> list[str]:
        """Return the row's anonymous id and user id."""
        return [sheet.get(row, "anonymous"), sheet.get(row, "lms")]

    def grade_columns(self, sheet: Sheet) -> dict[int, str]:
        """Return the columns whose titles end in an assignment's id."""
        return {at: title for at, title in enumerate(sheet.titles) if re.search(r"\(\d+\)$", title)}

    def maximum(self, sheet: Sheet, row: Sequence[str], place: int) -> str:
        """Read the points from the row "Points Possible"."""
        # Its label is translated, but it is the row of numbers above the first student.
        rows = sheet.table.rows[sheet.table.header + 1 :]
        labelled = [each for each in rows if "pointspossible" in map(squashed, each)]
        above = takewhile(lambda each: not sheet.get(each, "lms"), rows)
        for each in labelled or above:
            if place < len(each) and (labelled or re.search(r"\d", each[place])):
                return tidy(each[place])
        return ""


ADAPTER = Canvas()
