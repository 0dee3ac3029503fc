"""The base class of an LMS's adapter, and the data that it works on."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from arena_grader.formats.tables import Table
from arena_grader.gradebook.people import Alias, Person

if TYPE_CHECKING:  # adapters load for every command, so they stay light
    from arena_grader.formats.archives import Item

Matches = list[tuple["Item", re.Match[str]]]


@dataclass
class Attempt:
    """The files of one upload."""

    order: str = ""  # later attempts sort later; empty where the download cannot tell
    time: datetime | None = None
    late: bool = False
    items: list["Item"] = field(default_factory=list)  # with paths from the student's own top


@dataclass
class Sender:
    """A student or a group as a download names them, with their attempts."""

    person: Person
    attempts: dict[str, Attempt] = field(default_factory=dict)
    guesses: list[Alias] = field(default_factory=list)  # to try if the whole name is unknown
    is_loose: bool = False  # a lone file, whose name may not be anyone's
    name: str = ""  # as the download has it, which may be a group's
    is_anonymous: bool = False  # the LMS hides who this is


@dataclass
class Download:
    """A download's files, sorted by sender and attempt."""

    system: str  # its adapter's name
    senders: dict[str, Sender] = field(default_factory=dict)
    strays: list["Item"] = field(default_factory=list)  # each with its refusal
    # For a name that can be read in several ways: 0 for a stranger, and more the surer the roster is.
    familiarity: Callable[[Person], int] = lambda person: 0

    def attempt(self, key: str, person: Person, order: str = "") -> Attempt:
        """Return a sender's attempt, adding either if it is new."""
        return self.senders.setdefault(key, Sender(person)).attempts.setdefault(
            order, Attempt(order)
        )


def tidy(cell: str) -> str:
    """Clean a cell of stray spaces, and of what people type to make Excel keep leading zeros."""
    text = " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", cell)).split())
    kept = re.fullmatch(r"""="(.*)"|'(\d+)""", text)
    return kept[1] or kept[2] or "" if kept else text


@dataclass
class Sheet:
    """A table, with its header's titles and the role of each known column."""

    table: Table
    titles: list[str]
    places: dict[str, int]  # the column of each role, such as id or email

    def get(self, row: Sequence[str], role: str) -> str:
        """Return the row's cleaned cell for this role, or "" if there is no such column."""
        place = self.places.get(role, len(row))
        text = tidy(row[place]) if place < len(row) else ""
        return re.sub(r"^(\d+)\.0+$", r"\1", text)  # pandas writes 101 as 101.0


class Adapter:
    """What is particular to one LMS. The defaults suit a plain roster and plain folders."""

    name = ""

    # Its download
    pattern = ""  # of the names at the top of it
    looseness = 0  # the strictest patterns are tried first
    one_file_each = False  # the files of one upload come as separate attempts
    has_local_times = False  # in a zone that it does not name
    has_logins = False  # in its names, where they may hold a backslash
    names_a_member = False  # a group's file bears one member's number, not the group's
    has_passing_numbers = False  # a student's number differs for each assignment
    marks_late = False  # in its names
    times_file = ""  # what `--times` takes, if the download has no times
    feedback_upload = ""  # where it takes a zip of feedback, named by each item's `address`

    # Its export, which serves as a roster and as the template for an upload
    sheet = ""  # what it calls that; empty if it takes no upload
    wrong_sheet = ""  # what to say of another file
    headers: Mapping[str, str] = {}  # more headers for each role, squashed
    has_long_text = False  # its cells may run over several lines
    has_nicknames = False  # which must not replace the names on record
    has_thousands_marks = True  # in its numbers
    takes_extra_credit = True  # a grade above the maximum
    has_late_policy = False  # of its own, which deducts from what is uploaded
    # If it imports every cell of an upload: the roles of the last columns that say who a row is.
    identity_ends_with: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Its `--format`, and the kind of alias that its own numbers are."""
        return self.name.lower()

    def made(self, names: set[str]) -> bool:
        """Whether these are the names at the top of its download."""
        return bool(self.pattern) and any(re.fullmatch(self.pattern, name) for name in names)

    def sort(self, download: Download, matches: Matches, zone: tzinfo | None) -> None:
        """Put each file whose name fits `pattern` in an attempt."""

    def audience(self, address: str) -> str:
        """Return a key that two feedback addresses share if each is shown to the other's student."""
        return address

    def claim(self, sheet: Sheet) -> bool:
        """Whether this is its export. It may correct `sheet.places`."""
        return False

    def is_student(self, sheet: Sheet, row: Sequence[str]) -> bool:
        """Whether this row of its export is a real student's."""
        return True

    def participant(self, sheet: Sheet, row: Sequence[str]) -> str:
        """A number for this student that only this LMS uses."""
        return ""

    def amend(self, sheet: Sheet, row: Sequence[str], person: Person) -> None:
        """Correct the person that was read from this row."""

    def claim_times(self, sheet: Sheet) -> None:
        """Correct `sheet.places` for a file of times that goes with its download."""

    def sender(self, sheet: Sheet, row: Sequence[str]) -> list[str]:
        """The keys that this row's student may have in its download."""
        return []

    def is_draft(self, sheet: Sheet, row: Sequence[str]) -> bool:
        """Whether this row's work was saved but never submitted."""
        return False

    def grade_columns(self, sheet: Sheet) -> dict[int, str]:
        """The titles of the columns that can take grades, by place."""
        return dict(enumerate(sheet.titles))

    def usual_column(self, sheet: Sheet) -> int | None:
        """Where grades go, if that does not depend on the assignment's name."""
        return None

    def maximum(self, sheet: Sheet, row: Sequence[str], place: int) -> str:
        """The full marks for this cell, as written."""
        return ""
