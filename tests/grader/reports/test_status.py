"""`arena status`, through a week."""

import csv
from pathlib import Path

from arena_grader import api
from arena_grader.formats.files import read_files
from helpers import arena, cell_of, configure, read_notebook, sql, submit
from plain_course import hand_in


def line():
    """ps1's cells after its deadline, and the next command."""
    _, row, *_, command = arena("status").splitlines()
    return " ".join(row.split()[3:]), command.strip()


def mark(sheet, share):
    with Path(sheet).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with Path(sheet).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"mark": share * float(row["max_score"])} for row in rows)
    arena("marks", "ps1", sheet)


def test_a_week(plain, monkeypatch):
    course = configure(plain, "c.Arena.timezone = 'Asia/Shanghai'")
    monkeypatch.chdir(course.root)
    assert "`arena status`" in arena()
    Path("roster.csv").write_text("id\namy\nbo\ncy\ndi\ned\n")
    arena("roster", "roster.csv")
    arena("drop", "ed")
    arena("due", "ps1", "2020-03-01 23:59")
    assert "2020-03-01 23:59" in arena("status")
    assert line() == ("0 4 0 0 0 not yet not yet", "arena collect ps1 DOWNLOAD")

    hand_in(course, "amy", essay="So.")
    hand_in(course, "bo", essay="Thus.")
    submit(course, "cy", "ps1", b"{", "first.ipynb")
    assert line() == ("3 1 0 3 0 not yet not yet", "arena grade ps1")
    arena("grade")
    assert line() == ("3 1 1 0 2 not yet not yet", "arena marks ps1 --split NAME,NAME")
    assert "Missing: di\nDamaged: cy\nUnmarked: amy, bo" in arena("status", "ps1")

    arena("withdraw", "ps1", "--student", "cy")
    arena("marks", "ps1", "--split", "ann,ben", "-o", "m.csv")
    mark("m-ann.csv", 0.5)
    assert "Markers of ps1: ann 2 of 2, mean 50%; ben 0 of 2\n" in arena("status")
    mark("m-ben.csv", 1)
    assert line() == ("2 2 0 0 0 not yet not yet", "arena feedback ps1")
    arena("feedback")
    arena("export")  # only looked at
    assert line()[1] == "arena export ps1 -o ps1-grades.csv"
    arena("export", "--totals", "-o", "all.csv")
    assert line() == ("2 2 0 0 0 up to date up to date", "Nothing to do.")

    api.regrade(course, "ps1", "bo", "Too kind", "plain", 1)
    assert line() == ("2 2 0 0 0 1 out of date 1 out of date", "arena feedback ps1")
    arena("feedback", "--student", "bo")
    assert line()[1] == "arena export -o all.csv --totals --force"
    sql(course, "UPDATE comment SET manual_comment = 'From Formgrader'")
    before = read_files(course.root), read_files(course.private)
    assert api.status(course)[0].old_feedback == ["amy", "bo"]
    assert (read_files(course.root), read_files(course.private)) == before

    (course.source / "ps1/limit.txt").write_text("8")
    assert api.status(course)[0].stale == ["amy", "bo"]
    notebook = read_notebook(course.source / "ps1/second.ipynb")
    cell_of(notebook, "sum")["source"] += "  # edited"
    submit(course, "amy", "ps1", notebook, "x.ipynb").replace(course.source / "ps1/second.ipynb")
    assert line()[1] == "arena build ps1"


def test_a_course_that_is_not_built(tmp_path):
    course = api.init(tmp_path / "new")
    assert "Next:\n  arena build character\n" in arena("status", "--course", course.root)
    assert not course.gradebook.exists()
