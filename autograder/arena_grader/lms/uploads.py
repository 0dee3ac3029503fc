"""Fill the grades into the sheet that an LMS exports."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from html import escape
from itertools import takewhile
from pathlib import Path

from arena_grader.course import ArenaError
from arena_grader.formats.tables import csv_text, read_table, squashed
from arena_grader.gradebook import Database
from arena_grader.gradebook.standings import Standing, cell_points, standings
from arena_grader.lms import upload_formats
from arena_grader.lms.adapter import tidy
from arena_grader.lms.columns import Columns, LmsDirectory, header_merit

_UNMATCHED = "matching no one student"
_WAITING = "waiting for a manual grade"
_ADVICE = {
    _WAITING: "give those marks, then export again",
    _UNMATCHED: "import it with `arena roster` if ids differ",
    "missing": "has their work been collected and graded?",
}
_STUDENTS_TEXT = ("name", "first", "last", "typed")  # the LMS does not read these back
_IDENTITY = ("name", "first", "last", "id", "lms", "sis", "login")
_MOST_NAMED = 10


def fill_in(
    db: Database,
    name: str,
    system: str,
    template: Path,
    column: str | None,
    remark: Callable[[str], object] = str,
) -> str:
    """Return the CSV to upload: the template, with each finished grade in its column.

    `remark` is called with each line that the instructor should read, such as who was left out.
    """
    table = read_table(template, header_merit)
    columns, adapter = Columns(table), upload_formats()[system]
    if columns.adapter is not adapter:
        other = f" (it suits --format {columns.adapter.key})" if columns.adapter.sheet else ""
        raise ArenaError(f"{template} {adapter.wrong_sheet}{other}")
    place = _grade_column(columns, name, column)
    ours = sum(cell_points(db, name).values())
    grades = {row.id: row for row in standings(db, name)}
    directory, rows = LmsDirectory(db), [row for _, row in columns.student_rows()]
    matches = [directory.candidates(columns.person(row)) for row in rows]
    claims = Counter(student for found in matches for student in found)
    remarks: list[str] = []
    left, filled, penalised = defaultdict(list), [], []
    for row, found in zip(rows, matches, strict=True):
        student = min(found, default="")
        if len(found) != 1 or claims[student] > 1:
            left[_UNMATCHED].append(columns.person(row).label)
        elif why := _obstacle(grade := grades.pop(student, None), row[place : place + 1]):
            left[why].append(student)
        elif grade:
            _enter(columns, row, place, grade, ours, remarks)
            _comment(columns, row, grade)
            filled.append(row)
            if grade.penalty:
                penalised.append(student)
    reasons = [f"{len(who)} {why} ({_some(who)})" for why, who in left.items()]
    absent = [each for each in grades.values() if each.score is not None]
    if not filled:
        advice = next((f": {_ADVICE[why]}" for why in _ADVICE if why in left), "")
        if absent and left and not left.keys() & {_WAITING, _UNMATCHED}:
            advice = f": it lacks those who have one ({_some([each.id for each in absent])})"
        raise ArenaError(
            f"nobody in {template} has a grade to fill in: "
            f"{', '.join(reasons) or 'it lists no students'}{advice}"
        )
    remarks += [f"Left as it was: {reason}." for reason in reasons]
    remarks += [f"Not in the template: {each.id}, who has {each.score:g}." for each in absent]
    if penalised and adapter.has_late_policy:
        remarks.append(
            f"The late penalty is already taken off for {_some(penalised)}. If the course has a "
            f"late policy in {adapter.name} too, that deducts a second time: use only one."
        )
    for line in dict.fromkeys(
        [f"Grades filled in under {columns.titles[place]!r}: {len(filled)}.", *remarks]
    ):
        remark(line)
    return _upload_text(columns, place, filled)


def _upload_text(columns: Columns, place: int, filled: list[list[str]]) -> str:
    table, kept = columns.table, list(range(len(columns.titles)))
    rows = table.rows[table.header :]
    if roles := columns.adapter.identity_ends_with:
        # Any other cell would overwrite what has been entered since the template was exported.
        last = max(columns.places.get(role, 0) for role in roles)
        who = set(range(last + 1)).union(columns.places.get(role, 0) for role in _IDENTITY)
        kept = sorted(who - columns.adapter.grade_columns(columns).keys() | {place})
        above = takewhile(lambda row: not columns.person(row).id, rows[1:])
        rows = [rows[0], *(row for row in above if "".join(row[place : place + 1])), *filled]
        rows = [[row[at] if at < len(row) else "" for at in kept] for row in rows]
    typed = set(map(columns.places.get, _STUDENTS_TEXT))
    return csv_text(rows, table.delimiter, {new for new, at in enumerate(kept) if at not in typed})


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)


def _obstacle(grade: Standing | None, cell: list[str]) -> str:
    if grade is None:
        return "no longer in the class"
    if grade.is_withdrawn:
        return "withdrawn"
    if tidy("".join(cell)).upper() in ("EX", "EXEMPT"):
        return "excused"
    return grade.status if grade.score is None else _WAITING if grade.unmarked else ""


def _enter(
    columns: Columns, row: list[str], place: int, grade: Standing, ours: float, remarks: list[str]
) -> None:
    adapter = columns.adapter
    written = adapter.maximum(columns, row, place)
    theirs, mark = _maximum(written, ours) if adapter.has_thousands_marks else _number(written)
    if theirs is None and re.search(r"\w", written):
        raise ArenaError(
            f"{columns.titles[place]!r} takes no points: its maximum is {written[:60]!r}"
        )
    if theirs is None:
        remarks.append(f"Where the template gives no maximum, scores are out of {ours:g}.")
    if theirs and ours and theirs != ours:
        remarks.append(f"Scores were scaled from {ours:g} points to the template's {theirs:g}.")
    exact = (grade.score or 0) * (theirs / ours if theirs and ours else 1)
    score = round(exact, 2)
    if theirs and score > theirs and (exact <= theirs + 1e-9 or not adapter.takes_extra_credit):
        if exact > theirs + 1e-9:
            remarks.append(
                f"Capped: {grade.id} has {score:g}, but {adapter.name} takes {theirs:g}."
            )
        score = theirs
    row += [""] * (place + 1 - len(row))
    before = tidy(row[place])
    if re.search(r"\d", before) and _number(before)[0] != score:
        remarks.append(f"Changed: {grade.id} had {before}, and now has {score:.10g}.")
    row[place] = f"{score:.10g}".replace(".", mark)


def _comment(columns: Columns, row: list[str], grade: Standing) -> None:
    """The markers' comments, unless the LMS has one of its own. It reads them as HTML."""
    place = columns.places.get("comments", len(row))
    if place < len(row) and not row[place].strip():
        lines = (f"{cell}: {text}" for (_, cell), text in grade.comments.items())
        row[place] = "".join(f"<p>{'<br>'.join(escape(line).splitlines())}</p>" for line in lines)


def _grade_column(columns: Columns, name: str, wanted: str | None) -> int:
    if not wanted and (usual := columns.adapter.usual_column(columns)) is not None:
        return usual
    titles = columns.adapter.grade_columns(columns)
    key = squashed(wanted or name)
    bare = {
        at: squashed(re.sub(r"\(\d+\)$|(\[[^][]*\])?\s*\|\d+$", "", titles[at])) for at in titles
    }
    exact = [at for at, title in titles.items() if key in (squashed(title), bare[at])]
    # Homework 1 is not Homework 10.
    within = re.compile(rf"(?<!\d(?=\d)){re.escape(key)}(?!(?<=\d)\d)")
    fitting = exact or [
        at
        for at, title in titles.items()
        if within.search(bare[at]) or key == re.sub(r".*?(\d+)\)?$", r"\1", title)
    ]
    if len(fitting) != 1:
        raise ArenaError(
            f"say with --column which is the column for {name}: "
            f"{'; '.join(titles.values()) or 'there is none'}"
        )
    return fitting[0]


def _maximum(written: str, ours: float) -> tuple[float | None, str]:
    """Read a maximum as `_number` does, from a system that may mark thousands."""
    value, mark = _number(written)
    if not value or value == ours or not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", written):
        return value, mark
    thousands = round(value * 1000)
    if thousands != ours and not re.search(r",\d\d0$", written):
        raise ArenaError(
            f"the template's maximum {written} could be {thousands} or {value:g}: write it so there"
        )
    return thousands, "," if mark == "." else "."


def _number(written: str) -> tuple[float | None, str]:
    """Return a number's value and its decimal mark, which is the last mark unless that repeats."""
    parts = re.fullmatch(r"(\d[\d., ']*?)(?:([.,])(\d+))?", written)
    if not parts:
        return None, "."
    whole, mark, fraction = parts[1], parts[2] or ".", parts[3] or "0"
    value = float(f"{re.sub('[^0-9]', '', whole)}.{fraction}")
    return (round(value * 1000), "," if mark == "." else ".") if mark in whole else (value, mark)
