"""Fill the grades into the sheet that an LMS exports."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from arena_grader.course import ArenaError
from arena_grader.formats.tables import csv_text, read_table, squashed
from arena_grader.gradebook import Database
from arena_grader.gradebook.standings import cell_points, standings
from arena_grader.lms import upload_formats
from arena_grader.lms.adapter import tidy
from arena_grader.lms.columns import Columns, LmsDirectory, header_merit


def fill_in(
    db: Database,
    name: str,
    system: str,
    template: Path,
    column: str | None,
    remark: Callable[[str], object] = str,
) -> str:
    """A cell is left as it was unless the student has a finished grade. `remark` hears why."""
    table = read_table(template, header_merit)
    columns, adapter = Columns(table), upload_formats()[system]
    if columns.adapter is not adapter:
        raise ArenaError(f"{template} {adapter.wrong_sheet}")
    place = _grade_column(columns, name, column)
    ours = sum(cell_points(db, name).values())
    grades = {row.id: row for row in standings(db, name)}
    directory, rows = LmsDirectory(db), [row for _, row in columns.student_rows()]
    matches = [directory.candidates(columns.person(row)) for row in rows]
    claims = Counter(student for found in matches for student in found)
    remarks, filled = [], 0
    for row, found in zip(rows, matches, strict=True):
        student = min(found, default="")
        if len(found) != 1 or claims[student] > 1:
            remarks.append(f"Left as it was: {columns.person(row).label} matches no one student.")
            continue
        grade = grades.pop(student)
        if grade.score is None or grade.unmarked:
            why = grade.status if grade.score is None else "waiting for a manual grade"
            remarks.append(f"Left as it was: {student} is {why}.")
            continue
        written = adapter.maximum(columns, row, place)
        theirs = _number(written)
        if theirs and ours and theirs != ours:
            remarks.append(f"Scores were scaled from {ours:g} points to the template's {theirs:g}.")
        score = f"{round(grade.score * (theirs / ours if theirs and ours else 1), 2):g}"
        row += [""] * (place + 1 - len(row))
        before = tidy(row[place])
        if before.upper() == "EX":
            remarks.append(f"Left as it was: {student} is excused.")
            continue
        if before and _number(before) != float(score):
            remarks.append(f"Changed: {student} had {before}, and now has {score}.")
        row[place] = score.replace(".", ",") if re.search(r",\d\d$", written) else score
        filled += 1
    remarks += [
        f"Not in the template: {each.id}, who has {each.score:g}."
        for each in grades.values()
        if each.score is not None
    ]
    if not filled:
        raise ArenaError(
            f"nobody in {template} has a grade to fill in: import it with `arena roster` if ids differ"
        )
    for line in dict.fromkeys(
        [f"Filled in {filled} grades under {columns.titles[place]!r}.", *remarks]
    ):
        remark(line)
    return csv_text(table.rows[table.header :], table.delimiter)


def _grade_column(columns: Columns, name: str, wanted: str | None) -> int:
    if not wanted and (usual := columns.adapter.usual_column(columns)) is not None:
        return usual
    titles = columns.adapter.grade_columns(columns)
    key = squashed(wanted or name)
    exact = [
        place
        for place, title in titles.items()
        if key in (squashed(title), squashed(title.rpartition("(")[0]))
    ]
    fitting = exact or [place for place, title in titles.items() if key in squashed(title)]
    if len(fitting) != 1:
        raise ArenaError(
            f"say with --column which is the column for {name}: "
            f"{'; '.join(titles.values()) or 'there is none'}"
        )
    return fitting[0]


def _number(written: str) -> float | None:
    """With a decimal point or comma, and maybe thousands marked by the other."""
    parts = re.fullmatch(r"(\d[\d., ]*?)(?:[.,](\d{1,2}|\d{5}))?", written)
    return float(f"{re.sub('[., ]', '', parts[1])}.{parts[2] or 0}") if parts else None
