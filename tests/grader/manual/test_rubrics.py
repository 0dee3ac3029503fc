"""Rubrics, sheets for each marker, and importing a corrected sheet."""

import csv
import hashlib
from pathlib import Path

import openpyxl
import pytest

from arena_grader import api
from arena_grader.formats.files import read_files
from helpers import arena, copy_course, exported, score, sql
from plain_course import hand_in

RUBRIC = """
[essay]
why = { points = 2, comment = "Says why." }
example = { points = 1, comment = "Gives an <example>." }

[style]
neat = { points = 0, comment = "Neat." }
messy = { points = -0.5, comment = "Hard to read." }
"""
ESSAYS = {
    "amy": "It multiplies.",
    "bob": "It multiplies.  \n",
    "cyd": "Like 3 * 3.",
    "dee": "Magic.",
}


@pytest.fixture(scope="module")
def graded(shared_plain, tmp_path_factory):
    course = copy_course(shared_plain, tmp_path_factory.mktemp("rubric"))
    for student, essay in ESSAYS.items():
        hand_in(course, student, essay=essay)
    api.grade(course)
    (course.root / "rubrics").mkdir()
    (course.root / "rubrics/ps1.toml").write_text(RUBRIC)
    return course


@pytest.fixture
def term(graded, tmp_path, monkeypatch):
    course = copy_course(graded, tmp_path)
    monkeypatch.chdir(course.root)
    return course


def marks(*words, **options):
    return arena("marks", "ps1", *words, **options)


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill(path, typed, cell="essay", into=None):
    """Type {student: {column: text}} into the rows of these students' answers."""
    rows = rows_of(path)
    for row in rows:
        for student, entries in typed.items():
            if row["cell"] == cell and ESSAYS[student].strip() in row["answer"]:
                row |= entries
    with Path(into or path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return into or path


def given(course):
    """Each student's manual marks, beside the 7.5 that the tests give."""
    return {student: score(row) - 7.5 for student, row in exported(course).items()}


def test_each_marker_gets_a_share_and_identical_answers_are_marked_once(term):
    marks("--split", "ann, ben", "--anonymous", "-o", "m.csv")
    sheets = ["m-ann.csv", "m-ben.csv"]
    rows = [row for sheet in sheets for row in rows_of(sheet)]
    assert [len(rows_of(sheet)) for sheet in sheets] == [4, 3]
    assert sum(row["cell"] == "essay" for row in rows) == 3
    assert not [
        student
        for student in ESSAYS
        if student in str([r | {"key": "", "student_id": ""} for r in rows])
    ]
    assert all(row["student_id"].startswith("anon-") for row in rows)
    assert "[why] Says why. (+2)" in rows[0]["rubric"]

    both = {"[why]": "X", "[example]": "TRUE", "comment": "Good."}
    for sheet in sheets:
        fill(sheet, {"amy": {"[why]": "x"}, "cyd": both})
        fill(sheet, {"cyd": {"[messy]": "1"}, "dee": {"[neat]": "x"}}, cell="style")
    assert "Marks changed: 5. Comments changed: 1." in marks(*sheets)
    assert given(term) == {"amy": 2, "bob": 2, "cyd": 3.5, "dee": 1}
    arena("feedback")
    page = (term.feedback / "cyd/ps1/first.html").read_text("utf-8")
    assert "Says why. (+2)<br />\nGives an &lt;example&gt;. (+1)<br />\nGood." in page
    assert "Says why" not in (term.feedback / "dee/ps1/first.html").read_text("utf-8")
    assert "may hold marks" in marks("--split", "ann", "-o", "m.csv", fails=True)
    assert "Rows: 3." in marks("--split", "cy")


def test_a_marker_reads_an_answer_that_looks_like_html_as_it_was_typed(term):
    essay = "It is <class 'int'> if a<b and c>d.\n\nThen it multiplies."
    hand_in(term, "eve", essay=essay)
    api.grade(term)
    marks("-o", "all.csv")
    assert essay in [row["answer"] for row in rows_of("all.csv")]


def test_a_marker_corrects_their_sheet_and_overrules_nobody(term):
    marks("--split", "ann", "-o", "m.csv")
    sheet = fill("m-ann.csv", {student: {"mark": "1"} for student in ESSAYS})
    marks(sheet)
    api.regrade(term, "ps1", "cyd", "Asked", "essay", 3)
    sheet = fill(sheet, {"amy": {"mark": "", "[why]": "x"}}, into="second version.csv")
    assert "bob, essay: 1 -> [why]" in marks(sheet)
    assert given(term) == {"amy": 2, "bob": 2, "cyd": 3, "dee": 1}

    hand_in(term, "dee", essay="Another answer.")
    arena("grade")
    fill(sheet, {"amy": {"[example]": "x"}, "dee": {"mark": "0"}})
    assert "new work has come in" in marks(sheet, "--force", fails=True)
    assert given(term) == {"amy": 3, "bob": 3, "cyd": 3, "dee": 1}
    fill(sheet, {"amy": {"[why]": "", "[example]": ""}, "dee": {"mark": "1"}})
    assert "its ticks are gone" in marks(sheet, fails=True)
    fill(sheet, {"amy": {"mark": "none"}})
    marks(sheet)
    assert (given(term)["amy"], exported(term)["amy"]["comments"]) == (0, "")


def test_a_correction_may_go_back_to_what_was_sent(term):
    marks("-o", "first.csv")
    marks(fill("first.csv", {"dee": {"mark": "1"}}))
    marks("-o", "second.csv")
    for mark in (2, 3, 1):
        marks(fill("second.csv", {"dee": {"mark": mark}}))
        assert given(term)["dee"] == mark


def test_a_changed_item_shows_who_would_change_and_then_rescores(term):
    marks("-o", "m.csv")
    why = {"[why]": "x"}
    marks(fill("m.csv", {"amy": why | {"comment": "Yes."}, "cyd": why | {"mark": "3"}}))
    Path("rubrics/ps1.toml").write_text(RUBRIC.replace("points = 2", "points = 1.5"))
    assert "the rubric has changed" in api.export(term).remarks[0]
    before = read_files(term.root)
    said = marks("--rescore", "--dry-run")
    assert "would change: 2\n  amy: 9.5 -> 9 (-0.5)\n" in said
    assert "typed over the ticks stays: cyd" in said
    assert read_files(term.root) == before
    marks("--rescore")
    assert given(term) == {"amy": 1.5, "bob": 1.5, "cyd": 3, "dee": 0}
    assert exported(term)["amy"]["comments"] == "essay: Says why. (+1.5) Yes."
    assert "Marks changed: 0. Comments changed: 0." in marks("m.csv")
    assert not api.export(term).remarks


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (RUBRIC.replace("[essay]", "[esay]"), "no cell 'esay'"),
        (RUBRIC.replace("points = 2", 'points = "2"'), "the item why needs just points"),
        (RUBRIC.replace("points = 2", "points = true"), "the item why needs just points"),
        (RUBRIC.replace("2,", "2"), "line 3"),
        ("essay = 3", "in brackets"),
    ],
)
def test_a_bad_rubric_is_named(term, text, complaint):
    Path("rubrics/ps1.toml").write_text(text)
    assert complaint in marks("--split", "ann", fails=True)


@pytest.mark.parametrize(
    ("column", "value", "style", "complaint"),
    [
        ("mark", 1, "0%", "the mark '100%' is not a number"),
        ("mark", True, "General", "the mark 'TRUE' is not a number"),
        ("[why]", 2, "General", "'2' is under [why]"),
        ("[why]", "×", "General", "'×' is under [why]"),
        ("[messy]", "x", "General", "the rubric of essay has no item messy"),
    ],
)
def test_what_a_workbook_shows_is_what_is_read(term, column, value, style, complaint):
    marks("-o", "m.xlsx")
    book = openpyxl.load_workbook("m.xlsx")
    cell = book.active.cell(2, [each.value for each in book.active[1]].index(column) + 1)
    cell.value, cell.number_format = value, style
    book.save("m.xlsx")
    assert complaint in marks("m.xlsx", fails=True)
    assert not any(given(term).values())


def test_a_sheet_that_the_second_release_gave_out(term):
    (fingerprint,), *_ = sql(term, "SELECT fingerprint FROM arena_result WHERE student = 'amy'")
    parts = repr(("ps1", "amy", "first", "essay")), fingerprint.split()[0], "None", ""
    key = "k" + "".join(hashlib.sha256(part.encode()).hexdigest()[:6] for part in parts)
    Path("old.csv").write_text(f"student_id,notebook,cell,mark,key\namy,first,essay,2,{key}\n")
    marks("old.csv")
    assert given(term) == {"amy": 2, "bob": 0, "cyd": 0, "dee": 0}
