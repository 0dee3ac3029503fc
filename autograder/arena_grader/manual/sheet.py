"""Write the markers' spreadsheets: one for all of them, or one for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.formats.files import write_file
from arena_grader.formats.tables import csv_text, for_excel
from arena_grader.gradebook import Database, connect
from arena_grader.gradebook.freshness import current_standings
from arena_grader.gradebook.markers import allot
from arena_grader.gradebook.people import is_folder_name
from arena_grader.gradebook.rubrics import Rubric
from arena_grader.manual.marking import SubmittedAnswer, Verdict, read_answers
from arena_grader.reports.records import legible, workbook
from lambda_arena.text import listed

# The columns in order, with their widths. One for each rubric item follows `rubric`.
WIDTHS = {
    "student_id": 14,
    "name": 18,
    "assignment": 12,
    "notebook": 12,
    "cell": 20,
    "answer": 60,
    "rubric": 45,
    "max_score": 10,
    "auto_score": 10,
    "mark": 8,
    "comment": 50,
    "note": 30,
    "marker": 10,
    "key": 42,
}
LONGEST_ANSWER = 5000

Row = dict[str, object]


@dataclass
class MarkerSheet:
    """One marker's share of the answers."""

    marker: str
    path: Path
    rows: int


def write_marks(
    course: Course, name: str, output: Path | str, every_cell: bool = False, force: bool = False
) -> int:
    """Write a sheet with a row for each student and cell, and return how many rows it has.

    It holds the cells that need a person or have had one, and with `every_cell` the tests too.
    """
    course.assignments(name)
    _check_output(Path(output), force)
    with connect(course) as db:
        answers = _answers_to_mark(course, db, name, every_cell)
    _write(Path(output), [_row(answer) for answer in answers])
    return len(answers)


def split_marks(
    course: Course,
    name: str,
    markers: Sequence[str] | str,
    output: Path | str | None = None,
    anonymous: bool = False,
    every_cell: bool = False,
    force: bool = False,
) -> list[MarkerSheet]:
    """Deal the answers that wait for a mark out to `markers`, with a sheet for each.

    Identical answers share one row. `output` is a folder, or a file's name to which each marker's
    is added. `anonymous` leaves out the students' names and ids.
    """
    course.assignments(name)
    paths = _sheet_paths(name, markers, Path(output or course.root / "marking"), force)
    with course.lock(), connect(course) as db, db:
        identical = defaultdict(list)
        for answer in _answers_to_mark(course, db, name, every_cell):
            if every_cell or _is_waiting(answer):
                key = answer.key()
                identical[answer.cell, key.answer, key.mark, key.comment].append(answer)
        if not identical:
            raise ArenaError(f"nothing in {name} waits for a mark: --all deals out every cell")
        rows: dict[str, list[Row]] = defaultdict(list)
        # In order of cell and then of digest, which tells nothing of whose answer it is.
        for number, (_, twins) in enumerate(sorted(identical.items())):
            marker = list(paths)[number % len(paths)]
            rows[marker].append(_shared_row(twins, anonymous) | {"marker": marker})
            for answer in twins:
                allot(db, name, answer.place, marker, answer.digest)
        for marker, share in rows.items():
            _write(paths[marker], share)
    return [MarkerSheet(marker, paths[marker], len(share)) for marker, share in rows.items()]


def anonymous_label(answer_digest: str) -> str:
    """Return what stands under student_id in an anonymous sheet."""
    return f"anon-{answer_digest[:6]}"


def _sheet_paths(
    name: str, markers: Sequence[str] | str, output: Path, force: bool
) -> dict[str, Path]:
    typed = markers.replace("，", ",").split(",") if isinstance(markers, str) else markers
    names = [marker.strip() for marker in typed if marker.strip()]
    if not names or not all(map(is_folder_name, names)):
        raise ArenaError("name the markers as in --split ann,bo,cy, with names fit for a file")
    if len({marker.casefold() for marker in names}) < len(names):
        raise ArenaError("a marker is named twice")
    if output.is_dir() or not output.suffix:
        output /= f"{name}.xlsx"
    paths = {marker: output.with_stem(f"{output.stem}-{marker}") for marker in names}
    for path in paths.values():
        _check_output(path, force)
    return paths


def _check_output(output: Path, force: bool) -> None:
    if output.suffix.lower() not in (".csv", ".xlsx"):
        raise ArenaError(f"{output} must end in .xlsx or .csv")
    if output.exists() and not force:
        raise ArenaError(
            f"{output} already exists, and may hold marks: choose another name, or use --force"
        )


def _answers_to_mark(
    course: Course, db: Database, name: str, every_cell: bool
) -> list[SubmittedAnswer]:
    current_standings(course, db, name)  # refuses stale grades
    answers = read_answers(course, db, name)
    every_cell |= not any(answer.mark.is_manual or answer.rubric for answer in answers)
    if wanted := [answer for answer in answers if _is_wanted(answer, every_cell)]:
        return wanted
    raise ArenaError(f"{name} has no graded work to mark: run `arena grade`")


def _is_wanted(answer: SubmittedAnswer, every_cell: bool) -> bool:
    mark = answer.mark
    if mark.points is None:
        return bool(mark.comment)
    is_touched = mark.manual is not None or bool(mark.comment)
    return every_cell or mark.is_manual or bool(answer.rubric) or mark.auto is None or is_touched


def _is_waiting(answer: SubmittedAnswer) -> bool:
    mark = answer.mark
    is_unmarked = mark.points is not None and mark.manual is None and mark.auto is None
    return is_unmarked or mark.is_for_earlier_work


def _row(answer: SubmittedAnswer) -> Row:
    mark, standing = answer.mark, answer.standing
    verdict = Verdict() if mark.is_for_earlier_work else answer.verdict
    row: Row = {
        "student_id": standing.id,
        "name": standing.name,
        "assignment": answer.assignment,
        "notebook": answer.cell[0],
        "cell": answer.cell[1],
        "answer": legible(answer.text[:LONGEST_ANSWER]),
        "max_score": mark.points,
        "auto_score": mark.auto,
        "mark": verdict.mark,
        "comment": legible(mark.words),
        "note": _note(answer),
        "key": "".join(answer.key()),
    }
    if answer.rubric:
        row["rubric"] = _rubric_text(answer.rubric)
        row |= {f"[{item}]": "x" if item in verdict.ticks else "" for item in answer.rubric.items}
    return row


def _shared_row(twins: list[SubmittedAnswer], anonymous: bool) -> Row:
    first, *others = twins
    row = _row(first)
    if anonymous:
        row["student_id"] = anonymous_label(first.digest)
        del row["name"]
    if others:
        who = f"{len(others)} more" if anonymous else listed([each.standing.id for each in others])
        row["note"] = f"This row also marks {who}, with the same answer. {row['note']}".strip()
    return row | {"key": "".join(first.key("s", str(row["student_id"])))}


def _rubric_text(rubric: Rubric) -> str:
    lines = [f"[{name}] {item}" for name, item in rubric.items.items()]
    return "\n".join([f"Starts at {rubric.start:g}.", *lines])


def _note(answer: SubmittedAnswer) -> str:
    mark = answer.mark
    if mark.is_for_earlier_work:
        return f"New work came in. Its earlier mark, {mark.manual:g}, counts until you give one."
    if answer.standing.was_ungradable:
        return "The work could not be read: see submitted/. It counts once every cell has a mark."
    return "The answer is cut short: see Formgrader." if len(answer.text) > LONGEST_ANSWER else ""


def _write(output: Path, rows: list[Row]) -> None:
    used = dict.fromkeys(title for row in rows for title in row)
    items = [title for title in used if title not in WIDTHS]
    titles = [title for title in WIDTHS if title in used]
    after_rubric = titles.index("max_score")
    titles[after_rubric:after_rubric] = items
    # A dash shows that an item is another cell's.
    table: list[Sequence[object]] = [titles]
    table += ([row.get(title, "-" if title in items else "") for title in titles] for row in rows)
    if output.suffix.lower() == ".xlsx":
        write_file(output, workbook(table, [WIDTHS.get(title, len(title) + 2) for title in titles]))
    else:
        write_file(output, for_excel(csv_text(table)).encode(errors="replace"))
