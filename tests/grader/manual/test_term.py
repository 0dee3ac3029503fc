"""Withdrawn grades, dropped students, requests, markers' sheets, changed cells and backups."""

import csv
import json
import shutil
import sqlite3
from pathlib import Path

import openpyxl
import pytest
from nbformat.v4 import new_markdown_cell
from nbgrader.api import Gradebook

from arena_grader.gradebook.backups import MOST_BACKUPS, backups
from helpers import arena, cell_of, copy_course, exported, read_notebook, score, sql
from plain_course import cell, hand_in

WRONG = "def square(x):\n    return 2 * x"
SCORES = {"007": 7.5, "amy": 7.5, "bo": 3.5, "late": 0}


@pytest.fixture(scope="module")
def graded(shared_plain, tmp_path_factory):
    course = copy_course(shared_plain, tmp_path_factory.mktemp("term"))
    hand_in(course, "amy", essay="=1+1, since\nit multiplies.")
    hand_in(course, "007", essay="因为相乘。")
    hand_in(course, "bo", square=WRONG)
    (hand_in(course, "late") / "timestamp.txt").write_text("2027-03-02 00:00:00 UTC")
    roster = course.root / "roster.csv"
    roster.write_text("id,name,email\namy,Amy A,amy@example.edu\n007,J B,\nbo,Bo B,\nlate,L L,\n")
    run(course, "roster", roster)
    run(course, "due", "ps1", "2027-03-01 00:00 UTC")
    run(course, "due", "ps1", "2027-03-05 00:00 UTC", "--student", "bo")
    (course.root / "summary.txt").write_text(run(course, "grade"))
    return course


@pytest.fixture
def term(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_course(graded, tmp_path)


def run(course, *words, **options):
    return arena(*words, "--course", course.root, **options)


def scores(course):
    return {student: score(row) for student, row in exported(course).items()}


def sheet(course, name, entries, source="out.csv"):
    """A marker's copy of the sheet, with {(student, cell): {column: text}} typed in."""
    with (course.root.parents[0] / source).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    path = course.root.parents[0] / name
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | entries.get((row["student_id"], row["cell"]), {}) for row in rows)
    return path


def test_waiting_for_manual_marks_is_one_count(graded):
    first, *rest = (graded.root / "summary.txt").read_text().splitlines()
    assert "4 graded" in first
    openings = [line.split(",")[0].strip() for line in rest]
    assert openings == ["Late", "Not sealed", "Needs a manual grade: 4 of 4"]
    assert scores(graded) == SCORES


def test_a_withdrawn_grade_stays_away_until_undone_or_replaced(term):
    withdraw = "withdraw", "ps1", "--student", "amy@example.edu"
    run(term, "feedback")
    assert "amy's grade in ps1 (7.5)" in run(term, *withdraw)
    assert "already withdrawn" in run(term, *withdraw)
    (term.submitted / "amy/ps1/timestamp.txt").write_text("2027-02-01 00:00:00 UTC")
    assert "Withdrawn, so left out: amy" in run(term, "grade")
    assert "--undo" in run(term, "grade", "--student", "amy", fails=True)
    run(term, "feedback")
    assert not (term.feedback / "amy/ps1").exists()
    row = exported(term)["amy"]
    assert (row["score"], row["name"], row["notes"]) == ("", "Amy A", "The grade was withdrawn.")

    (term.submitted / "amy/ps1/timestamp.txt").unlink()
    assert "(7.5) is back" in run(term, *withdraw, "--undo")
    assert scores(term) == SCORES
    assert (term.feedback / "amy/ps1/first.html").exists()

    run(term, *withdraw)
    hand_in(term, "amy", square=WRONG)
    assert "new work from amy" in run(term, "export", fails=True)
    assert "their new work counts: amy" in run(term, "grade")
    assert scores(term) == SCORES | {"amy": 3.5}


def test_a_dropped_student_is_left_out_and_comes_back_whole(term):
    before = exported(term)
    assert "did you mean amy" in run(term, "drop", "bo", "amyy", fails=True)
    assert "did you mean amy" in run(term, "drop", "A, Amy", fails=True)
    assert "Nobody" in run(term, "drop")
    run(term, "drop", "bo")
    run(term, "roster", term.root / "roster.csv")
    assert "Dropped, so left out: bo" in run(term, "grade")
    run(term, "feedback")
    assert (
        exported(term).keys() == {p.name for p in term.feedback.iterdir()} == SCORES.keys() - {"bo"}
    )
    run(term, "drop", "--student", "bo", "--undo")
    assert exported(term) == before


def test_grading_does_not_restore_whom_nbgrader_removed(term):
    with Gradebook(f"sqlite:///{term.gradebook}") as book:
        book.remove_student("bo")
    assert "Dropped, so left out: bo" in run(term, "grade")
    assert "bo" not in exported(term)


def test_one_student_is_graded_alone(term):
    hand_in(term, "amy", square=WRONG)
    hand_in(term, "bo")
    run(term, "drop", "late")
    said = run(term, "grade", "--student", "bo")
    assert "ps1: 1 graded" in said
    assert "bo: 3.5 -> 7.5 (+4)" in said
    assert "No longer" not in said
    assert "Dropped" not in said
    assert "new work from amy:" in run(term, "export", fails=True)


def test_a_request_keeps_its_reason_and_outcome(term):
    ask = "regrade", "ps1", "--student", "bo", "--reason", "=Doubling\nwas allowed"
    assert "above the cell's 2" in run(term, *ask, "--cell", "plain", "--mark", "3", fails=True)
    assert "the cells are" in run(term, *ask, "--cell", "plan", "--mark", "1", fails=True)
    assert "--cell" in run(term, *ask, "--mark", "1", fails=True)
    assert exported(term)["bo"]["regrade_requests"] == ""
    change = "--cell", "plain", "--mark", "1,5", "--comment", "Fair point"
    assert "bo: 3.5 -> 5 (+1.5)" in run(term, *ask, *change)
    assert "no change" in run(term, *ask, *change)
    run(term, *ask)
    assert "Regraded since" not in exported(term)["bo"]["notes"]
    row = exported(term, "--by-method")["bo"]
    assert list(row)[-2:] == ["comments", "regrade_requests"]
    assert row["comments"] == "plain: Fair point"
    assert row["regrade_requests"].startswith("'=Doubling was allowed (")
    assert row["regrade_requests"].endswith(": 3.5 -> 5)")
    with Gradebook(f"sqlite:///{term.gradebook}") as book:
        notebook = book.find_submission_notebook("first", "ps1", "bo")
        assert "Fair point" in [each.to_dict()["manual_comment"] for each in notebook.comments]


def test_marks_come_back_from_several_markers(term, tmp_path):
    for name in ("out.csv", "out.xlsx"):
        run(term, "marks", "ps1", "-o", name)
    assert "already exists" in run(term, "marks", "ps1", "-o", "out.csv", fails=True)
    first = sheet(
        term,
        "first.csv",
        {
            ("amy", "essay"): {"mark": "2,5", "comment": "- see me\n来找我 👨\u200d🎨"},
            ("007", "essay"): {"mark": "3", "student_id": "7"},
        },
    )
    book = openpyxl.load_workbook("out.xlsx")
    rows = {(row[0].value, row[4].value): row for row in book.active.iter_rows()}
    answer = rows["amy", "essay"][5]
    assert (answer.value, answer.data_type) == ("=1+1, since\nit multiplies.", "s")
    rows["amy", "style"][8].value = rows["late", "style"][8].value = 1
    book.save("second.xlsx")
    both = "marks", "ps1", first, "second.xlsx"
    assert "Marks changed: 4. Comments changed: 1." in run(term, *both)
    assert "Marks changed: 0. Comments changed: 0." in run(term, *both)
    assert scores(term) == SCORES | {"amy": 11, "007": 10.5}
    assert exported(term)["amy"]["comments"] == "essay: - see me 来找我 👨\u200d🎨"

    # What a marker left alone does not undo what was entered since.
    run(term, "marks", "ps1", "-o", "out.csv", "--force")
    run(term, "marks", "ps1", sheet(term, "a.csv", {("amy", "essay"): {"mark": "none"}}))
    assert "changed: 0. Comments changed: 0" in run(term, "marks", "ps1", "out.csv")
    assert scores(term)["amy"] == 8.5
    lossy = sheet(term, "b.csv", {("amy", "essay"): {"comment": "- see me\n??? ???"}})
    assert "Comments changed: 0" in (said := run(term, "marks", "ps1", lossy))
    assert f"Nothing was entered under mark or comment in {lossy}" in said


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({"mark": "1"}, "amy's mark for essay is 2 in good.csv, row 4, but 1 in bad.csv, row 4"),
        ({"mark": "4"}, "row 4: the mark 4 is above"),
        ({"mark": "-1"}, "not a number"),
        ({"comment": "#NAME?"}, "a spreadsheet's error"),
        ({"mark": "9", "student_id": "Total", "cell": "", "key": ""}, "if it is a total"),
        ({"mark": "2", "student_id": "bo"}, "key is not that of bo's essay"),
        ({"mark": "2", "student_id": "zed", "key": ""}, "'zed' has no grade"),
        ({"mark": "2", "assignment": "ps2"}, "is for ps2"),
    ],
)
def test_a_bad_row_is_named_and_the_sound_ones_are_imported(term, typed, complaint):
    run(term, "marks", "ps1", "-o", "out.csv")
    sheet(term, "good.csv", {("amy", "essay"): {"mark": "2"}, ("bo", "style"): {"mark": "1"}})
    sheet(term, "bad.csv", {("amy", "essay"): typed})
    assert complaint in run(term, "marks", "ps1", "good.csv", "bad.csv", fails=True)
    is_disputed = typed == {"mark": "1"}
    assert scores(term) == SCORES | {"amy": 7.5 if is_disputed else 9.5, "bo": 4.5}


def test_a_sheet_does_not_silently_overrule_later_marks_or_work(term):
    run(term, "marks", "ps1", "-o", "out.csv")
    run(term, "marks", "ps1", sheet(term, "a.csv", {("amy", "essay"): {"mark": "2"}}))
    later = "marks", "ps1", sheet(term, "b.csv", {("amy", "essay"): {"mark": "1"}})
    assert "the gradebook now has 2" in run(term, *later, fails=True)
    run(term, *later, "--force")
    assert scores(term)["amy"] == 8.5
    hand_in(term, "amy", essay="Another answer.")
    run(term, "grade")
    stale = sheet(term, "c.csv", {("amy", "style"): {"mark": "1"}})
    for flags in ([], ["--force"]):
        assert "new work has come in" in run(term, "marks", "ps1", stale, *flags, fails=True)

    # The old mark is confirmed only from a sheet that showed the new work.
    assert "Marks changed: 0" in run(term, *later)
    run(term, "marks", "ps1", "-o", "out.csv", "--force")
    assert ',,,"New work came in. Its earlier mark, 1,' in Path("out.csv").read_text("utf-8")
    again = "marks", "ps1", sheet(term, "d.csv", {("amy", "essay"): {"mark": "1"}})
    assert "Marks changed: 1" in run(term, *again)
    assert "Marks changed: 0" in run(term, *again)
    assert "New work" not in exported(term)["amy"]["notes"]


def test_cells_are_added_removed_and_reweighted_after_grading(term):
    run(term, "marks", "ps1", "-o", "out.csv")
    given = {("amy", "essay"): {"mark": "3", "comment": "Good"}, ("amy", "style"): {"mark": "1"}}
    run(term, "marks", "ps1", sheet(term, "a.csv", given))
    deadlines = run(term, "due", "ps1")
    path = term.source / "ps1/first.ipynb"
    original, notebook = path.read_bytes(), read_notebook(path)
    notebook["cells"] = [each for each in notebook["cells"] if each["id"] not in ("shown", "essay")]
    notebook["cells"] += [
        cell("negative", "assert square(-3) == 9", 4),
        cell("why", "So.", 1, solution=True, make=new_markdown_cell),
    ]
    cell_of(notebook, "plain")["metadata"]["nbgrader"]["points"] = 5
    cell_of(notebook, "style")["metadata"]["nbgrader"]["points"] = 0.5
    cell_of(notebook, "partial")["metadata"]["nbgrader"]["grade_id"] = "renamed"
    path.write_text(json.dumps(notebook))
    run(term, "build", "--force")
    assert "run `arena grade`" in run(term, "export", fails=True)
    said = run(term, "grade")
    for line in (
        "4 graded in",
        "007: 7.5 -> 13.5 (+6)",
        "amy: 11.5 -> 14.5 (+3)",
        "bo: 3.5 -> 2.5 (-1)",
        "above its cell's points, and still counts: amy",
        "if you put them back: essay",
    ):
        assert line in said
    assert "bo,3.5,2.5,-1.0" in (term.root / "reports/changes-ps1.csv").read_text()
    assert "changed" not in run(term, "grade").replace("unchanged", "")
    assert run(term, "due", "ps1") == deadlines
    assert "HTML" not in (term.autograded / "bo/ps1/first.ipynb").read_text()
    with Gradebook(f"sqlite:///{term.gradebook}") as book:
        assert book.find_submission("ps1", "amy").score == 14.5

    hand_in(term, "new")  # on the handout that has the new cells
    path.write_bytes(original)
    run(term, "build")
    assert "5 graded" in run(term, "grade")
    assert scores(term) == SCORES | {"amy": 11.5, "new": 7.5}
    assert exported(term)["amy"]["comments"] == "essay: Good"
    for table in ("grade", "comment", "base_cell", "grade_cells", "source_cell"):
        assert sql(term, f"PRAGMA foreign_key_check({table})") == []


@pytest.mark.parametrize("size", [None, 0, 50, 4096, 50_000, -10], ids=str)
def test_a_lost_gradebook_is_named_and_restored(term, size):
    run(term, "due", "ps1", "2027-03-03 00:00 UTC")  # the last change must come back too
    before = exported(term)
    if size is None:
        term.gradebook.unlink()
    else:
        term.gradebook.write_bytes(term.gradebook.read_bytes()[:size])
    for command in ("grade", "export"):
        assert "`arena restore` brings back" in run(term, command, fails=True)
    assert "Restored backup" in run(term, "restore")
    assert "is sound" in run(term, "restore")
    assert exported(term) == before
    assert before["late"]["score"] == "7.5"


def test_neither_build_nor_nbgrader_hides_the_loss(term, shared_plain):
    term.gradebook.unlink()
    assert "is missing: `arena restore`" in run(term, "build", fails=True)
    shutil.copy(shared_plain.gradebook, term.gradebook)
    assert "one that nbgrader made" in run(term, "grade", fails=True)
    term.gradebook.unlink()
    shutil.rmtree(term.private)
    assert "there is no backup here" in run(term, "restore", fails=True)
    run(term, "restore", "--empty")
    assert "run `arena build`" in run(term, "grade", fails=True)


def test_a_change_is_taken_back_and_only_a_few_backups_are_kept(term):
    for day in range(10, 10 + MOST_BACKUPS):
        run(term, "due", "ps1", f"2027-03-{day} 00:00 UTC")
    kept = backups(term)
    run(term, "export")
    run(term, "grade")
    assert len(kept) == MOST_BACKUPS
    assert backups(term) == kept
    assert run(term, "restore").count("then a change to: deadlines\n") == MOST_BACKUPS - 1
    assert "is sound" in run(term, "restore", "--empty", fails=True)
    assert "no backup 999" in run(term, "restore", 999, fails=True)
    undo = run(term, "restore", backups(term)[0].number).split()[-1]
    assert "2027-03-10" in run(term, "due", "ps1")
    run(term, "restore", undo)
    assert "2027-03-19" in run(term, "due", "ps1")


@pytest.mark.parametrize("words", [[], ["--empty"]])
def test_a_restore_on_a_full_disk_says_so_and_can_be_run_again(term, words, monkeypatch):
    term.gradebook.write_bytes(b"damaged" * 100)
    connect = sqlite3.connect

    def on_a_full_disk(path, **options):
        db = connect(path, **options)
        if path == term.gradebook and not path.stat().st_size:
            db.execute("PRAGMA max_page_count = 2")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", on_a_full_disk)
        assert "is full: see that the disk has room" in run(term, "restore", *words, fails=True)
    run(term, "restore")
    assert scores(term) == SCORES
