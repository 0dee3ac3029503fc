"""Fill the grades into Canvas's exported gradebook or Moodle's offline worksheet."""

import re
import sqlite3
import sys
from collections import Counter
from pathlib import Path

from arena_grader.columns import Columns, header_merit, tidy
from arena_grader.course import ArenaError, printable
from arena_grader.people import Directory
from arena_grader.standings import cell_points, standings
from arena_grader.tables import csv_text, read_table, squashed


def fill_in(
    db: sqlite3.Connection, name: str, system: str, template: Path, column: str | None
) -> str:
    """A cell is left as it was unless the student has a finished grade."""
    table = read_table(template, header_merit)
    columns = Columns(table)
    if system == "canvas" and not columns.is_canvas:
        raise ArenaError(
            f"{template} is not a Canvas gradebook: it needs Student, ID and Section columns"
        )
    if system == "moodle" and "moodle" not in columns.places:
        raise ArenaError(
            f"{template} is not a Moodle grading worksheet: it has no Identifier column"
        )
    place = _grade_column(columns, name, column)
    ours = sum(cell_points(db, name).values())
    grades = {row.id: row for row in standings(db, name)}
    directory, rows = Directory(db), [row for _, row in columns.student_rows()]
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
        written, theirs = _maximum(columns, row, place)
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
    for remark in dict.fromkeys(
        [f"Filled in {filled} grades under {columns.titles[place]!r}.", *remarks]
    ):
        print(printable(remark), file=sys.stderr)
    return csv_text(table.rows[table.header :], table.delimiter)


def _grade_column(columns: Columns, name: str, wanted: str | None) -> int:
    titles = dict(enumerate(columns.titles))
    if columns.is_canvas:
        titles = {place: title for place, title in titles.items() if re.search(r"\(\d+\)$", title)}
    elif not wanted and "grade" in columns.places:
        return columns.places["grade"]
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


def _maximum(columns: Columns, row: list[str], place: int) -> tuple[str, float | None]:
    """The LMS's full marks, as written and as a number."""
    if columns.is_canvas:
        possible = [
            each for each in columns.table.rows if each and squashed(each[0]) == "pointspossible"
        ]
        written = tidy(possible[0][place]) if possible and place < len(possible[0]) else ""
    else:  # it follows the grade, whatever it is called
        written = columns.get(row, "maximum") or (
            tidy(row[place + 1]) if place + 1 < len(row) else ""
        )
    return written, _number(written)


def _number(written: str) -> float | None:
    """With a decimal point or comma, and maybe thousands marked by the other."""
    parts = re.fullmatch(r"(\d[\d., ]*?)(?:[.,](\d{1,2}|\d{5}))?", written)
    return float(f"{re.sub('[., ]', '', parts[1])}.{parts[2] or 0}") if parts else None
