"""Take in markers' spreadsheets: all that they changed, or nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.formats.tables import read_table, squashed
from arena_grader.gradebook import Database, connect
from arena_grader.gradebook.freshness import fingerprints
from arena_grader.gradebook.lateness import apply_penalties
from arena_grader.gradebook.marks import Mark, Place, give_comment, give_mark, marks_of
from arena_grader.gradebook.standings import enrolled
from arena_grader.manual.sheet import WIDTHS, Key, digest, key_of
from arena_grader.manual.typed import find_cell, read_comment, read_mark

_TITLES = {squashed(title): title for title in WIDTHS} | {"marks": "mark", "comments": "comment"}
_KEY = re.compile("k" + "([0-9a-f]{6})" * len(Key._fields), re.IGNORECASE)
_FIELDS = ("mark", "comment")

Row = dict[str, str]
Value = float | str | None


class SheetsRefused(ArenaError):
    def __init__(self, problems: list[str]) -> None:
        more = f" (and {len(problems) - 1} more)" if problems[1:] else ""
        super().__init__(f"nothing was imported: {problems[0]}{more}")
        self.problems = problems


@dataclass
class Imported:
    marks: int  # how many changed
    comments: int
    waiting: int  # students who still need a manual grade
    untouched: list[Path]  # the sheets in which nothing was entered


@dataclass
class _Entry:
    """A mark or a comment that a marker changed."""

    where: str
    value: Value
    sent: Key | None


def import_marks(
    course: Course, name: str, sheets: Sequence[Path | str] | Path | str, force: bool = False
) -> Imported:
    """With `force`, the sheets win over what changed since they went out, but not over each other."""
    course.assignments(name)
    paths = [Path(sheets)] if isinstance(sheets, str | Path) else list(map(Path, sheets))
    rows = [(path, *row) for path in paths for row in _rows(path)]
    with course.lock(), connect(course) as db:
        book, problems = _Book(db, name), []
        entries: dict[tuple[Place, str], list[_Entry]] = defaultdict(list)
        untouched = dict.fromkeys(paths)
        for path, where, row in rows:
            try:
                for place, field, entry in book.entries_in(where, row):
                    entries[place, field].append(entry)
                    untouched.pop(path, None)
            except ArenaError as error:
                problems.append(f"{where}: {error}")
        problems += filter(
            None, (book.conflict(*at, found, force) for at, found in entries.items())
        )
        if problems:
            raise SheetsRefused(problems)
        changed = dict.fromkeys(_FIELDS, 0)
        with db:
            for (place, field), found in entries.items():
                mark, value = book.marks[place], found[0].value
                confirms = field == "mark" and any(book.confirms(place, each) for each in found)
                if _is_same(value, _held(mark, field)) and not confirms:
                    continue
                changed[field] += 1
                if isinstance(value, str):
                    give_comment(db, mark, value)
                else:
                    give_mark(db, mark, value)
        apply_penalties(course, db, name)
        waiting = sum(row.status != "missing" and bool(row.unmarked) for row in enrolled(db, name))
    return Imported(changed["mark"], changed["comment"], waiting, list(untouched))


def _rows(path: Path) -> Iterator[tuple[str, Row]]:
    table = read_table(path, lambda row: sum(squashed(cell) in _TITLES for cell in row))
    header = table.rows[table.header]
    titles = [_TITLES.get(squashed(cell), "") for cell in header]
    if not {"student_id", "cell"} <= set(titles) or not set(_FIELDS) & set(titles):
        raise ArenaError(
            f"{path} is not a marking sheet, with the columns student_id, cell, and mark or comment: "
            "`arena marks ID -o FILE` writes one"
        )
    if twice := [title for title in WIDTHS if titles.count(title) > 1]:
        raise ArenaError(f"{path} has two columns called {twice[0]}: keep one")
    for line, cells in enumerate(table.rows[table.header + 1 :], table.header + 2):
        where = f"{path}, row {line}"
        if any(cell.strip() for cell in cells[len(titles) :]):
            raise ArenaError(f"{where} has more cells than the header: is a comma not quoted?")
        row = defaultdict(str, zip(titles, map(_as_typed, cells), strict=False))
        if any(_KEY.search(text) for title, text in row.items() if title != "key"):
            raise ArenaError(f"{where}: a cell is missing, or a quotation mark is never closed")
        if (row["mark"] or row["comment"]) and cells != header:
            yield where, row


def _as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell.strip())


class _Book:
    """What the gradebook holds now."""

    def __init__(self, db: Database, name: str) -> None:
        self._name, self._work = name, fingerprints(db, name)
        self.marks = marks_of(db, name)
        self._cells = {place[1:] for place in self.marks}
        self._students = {row.id for row in enrolled(db, name) if row.status != "missing"}

    def entries_in(self, where: str, row: Row) -> Iterator[tuple[Place, str, _Entry]]:
        if row["assignment"] not in ("", self._name):
            raise ArenaError(f"it is for {row['assignment']}, not {self._name}")
        parts = _KEY.fullmatch(row["key"].lower())
        if row["key"] and not parts:
            raise ArenaError(f"{row['key']!r} is in the key column: have the cells shifted?")
        sent = Key(*parts.groups()) if parts else None
        changed = [field for field in _FIELDS if row[field] and not _is_as_sent(row, field, sent)]
        if not changed:  # so a row that was left alone may be for a student or a cell that has gone
            return
        place = self._place(row, sent)
        for field in changed:
            typed = row[field]
            if field == "comment" and _lost_letters(typed, self.marks[place].comment):
                continue
            value = read_mark(typed, self.marks[place]) if field == "mark" else read_comment(typed)
            yield place, field, _Entry(where, value, sent)

    def _place(self, row: Row, sent: Key | None) -> Place:
        if not row["cell"]:
            raise ArenaError("it names no cell: if it is a total or a remark, delete it")
        student, cell = row["student_id"], find_cell(self._cells, row["cell"], row["notebook"])
        if sent and digest((self._name, student, *cell)) != sent.place:
            # A spreadsheet may have made a number of the id, which the key still knows.
            owners = (s for s in self._students if digest((self._name, s, *cell)) == sent.place)
            student = next((each for each in owners if _may_show_as(each, student)), "")
            if not student:
                raise ArenaError(
                    f"its key is not that of {row['student_id']}'s {cell[1]}: was one column sorted "
                    "by itself? If you copied the row on purpose, empty its key"
                )
        if student not in self._students or (student, *cell) not in self.marks:
            raise ArenaError(
                f"{student!r} has no grade in {self._name}: is the id right, "
                "or were they dropped or withdrawn?"
            )
        return (student, *cell)

    def conflict(self, place: Place, field: str, entries: list[_Entry], force: bool) -> str | None:
        first, mark = entries[0], self.marks[place]
        what = f"{place[0]}'s {field} for {place[2]} is {_shown(first.value)} in {first.where}"
        if other := next((e for e in entries if not _is_same(e.value, first.value)), None):
            return f"{what}, but {_shown(other.value)} in {other.where}"
        held = _held(mark, field)
        if force or _is_same(first.value, held):
            return None
        now = self._key(place)
        sent = first.sent or now._replace(mark=digest(None), comment=digest(""))
        if sent.work != now.work:
            return f"{what}, but new work has come in since the sheet went out (--force takes it)"
        if getattr(sent, field) != getattr(now, field):
            return f"{what}, but the gradebook now has {_shown(held)} (--force takes the sheet's)"
        return None

    def confirms(self, place: Place, entry: _Entry) -> bool:
        """Whether the marker saw the new work, while the gradebook's mark is the old work's."""
        has_seen_it = entry.sent is not None and entry.sent.work == self._key(place).work
        return self.marks[place].is_for_earlier_work and has_seen_it

    def _key(self, place: Place) -> Key:
        return key_of(self._name, place, self.marks[place], self._work.get(place[0], ""))


def _is_as_sent(row: Row, field: str, sent: Key | None) -> bool:
    if not sent:
        return False
    if field == "comment":
        return digest(row[field]) == sent.comment
    try:
        return digest(float(row[field].replace(",", "."))) == sent.mark
    except ValueError:
        return False


def _lost_letters(typed: str, held: str) -> bool:
    """Saved in an encoding that lacks them, a comment's letters come back as question marks."""
    typed, held = (" ".join(text.split()) for text in (typed, held))
    pairs = zip(typed, held, strict=False)
    is_alike = all(new == old or (new == "?" and not old.isascii()) for new, old in pairs)
    return is_alike and len(typed) == len(held) and typed != held


def _may_show_as(student: str, shown: str) -> bool:
    """Without its leading zeros, or rounded as in 2.03E+11."""
    is_rounded = student.isdecimal() and re.fullmatch(r"\d([.,]\d+)?E\+?\d+", shown, re.IGNORECASE)
    return bool(is_rounded) or student.lstrip("0") == shown.removesuffix(".0").lstrip("0")


def _held(mark: Mark, field: str) -> Value:
    return mark.manual if field == "mark" else mark.comment


def _is_same(one: Value, other: Value) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return one.split() == other.split()
    return one == other


def _shown(value: Value) -> str:
    return f"{value:g}" if isinstance(value, float) else repr(value[:60]) if value else "none"
