"""Stock nbgrader, from release to export, on our course."""

import csv
import json
import shutil

import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from arena_grader import api
from arena_grader.course.synthetic import solve, unfinished
from arena_grader.formats.files import read_files
from helpers import STOCK, arena, edit_source, exported, nbgrader, submit


@pytest.fixture
def formgrader(course):
    """What Formgrader's buttons call."""
    return NbGraderAPI(CourseDirectory(config=course.config), config=course.config)


def test_the_whole_cycle(course, tmp_path):
    home = tmp_path / "student"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.course_id = 'lambda_arena'\n"
        f"c.Exchange.root = {course.config.Exchange.root!r}\n"
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    )
    ours = read_files(course.release)
    shutil.rmtree(course.release / "character")
    (course.release / "character.zip").unlink()
    nbgrader("generate_assignment", "character", cwd=course.root)
    assert read_files(course.release) == ours
    nbgrader("release_assignment", "character", cwd=course.root)

    nbgrader("fetch_assignment", "character", cwd=home)
    assert (home / "character" / "lambda_arena" / "rpg" / "items.py").exists()
    work = solve(course, "character", [unfinished("Character.heal")])
    (home / "character" / "character.ipynb").write_text(json.dumps(work))
    assert "FAILED ON 2 CELL(S)" in nbgrader("validate", "character/character.ipynb", cwd=home)
    nbgrader("submit", "character", cwd=home)

    nbgrader("collect", "character", cwd=course.root)
    nbgrader("autograde", "character", STOCK, cwd=course.root)
    nbgrader("export", cwd=course.root)
    with (course.root / "grades.csv").open() as file:
        (row,) = [row for row in csv.DictReader(file) if row["assignment"] == "character"]
    assert (row["score"], row["max_score"]) == ("85.0", "100.0")

    nbgrader("generate_feedback", "character", cwd=course.root)
    nbgrader("release_feedback", "character", cwd=course.root)
    nbgrader("fetch_feedback", "character", cwd=home)
    (page,) = home.glob("character/feedback/*/character.html")
    assert "Replace `raise NotImplementedError`" in page.read_text("utf-8").replace(
        "<code>", "`"
    ).replace("</code>", "`")
    assert "HIDDEN TESTS" not in page.read_text("utf-8")


def test_a_generate_that_fails_says_why_and_leaves_the_handout(course, formgrader):
    ours = read_files(course.release)
    with course.lock():
        assert "another arena command" in formgrader.generate_assignment("character")["log"]
    edit_source(course, "character", "setup", lambda source: f"{source}\n### BEGIN SOLUTION")
    assert not formgrader.generate_assignment("character")["success"]
    assert read_files(course.release) == ours


def test_generate_feedback_writes_our_pages_for_those_asked_for(course, formgrader):
    for student in ("ada", "bo"):
        submit(course, student, "character", solve(course, "character"))
    arena("grade", "--course", course.root)
    assert formgrader.generate_feedback("character", "bo")["success"]
    assert [folder.name for folder in course.feedback.iterdir()] == ["bo"]
    assert formgrader.generate_feedback("character")["success"]
    pages = read_files(course.feedback)
    arena("feedback", "--course", course.root)
    assert read_files(course.feedback) == pages

    submit(course, "cy", "character", b"")
    assert "run `arena grade` first" in formgrader.generate_feedback("character")["log"]
    assert read_files(course.feedback) == pages


def test_the_autograde_button_repairs_and_a_stock_regrade_takes_the_notes_away(course, formgrader):
    work = solve(course, "rpsls")
    answer = next(c for c in work["cells"] if "def choice_to_number" in c["source"])
    answer["source"] += "\n\ndef broken(:\n    pass"
    work["metadata"]["kernelspec"]["language"] = "R"
    submit(course, "ada", "rpsls", work)
    submit(course, "bo", "rpsls", solve(course, "rpsls"))
    said = formgrader.autograde("rpsls", "ada")
    assert "ada (repaired): 100 of 100" in said["log"]
    assert [folder.name for folder in course.autograded.iterdir()] == ["ada"]
    assert "(1 unchanged)" in arena("grade", "--course", course.root)
    ours = exported(course, "rpsls")
    assert ours["ada"]["notes"]

    nbgrader("autograde", "rpsls", "--student", "ada", "--force", STOCK, cwd=course.root)
    row = exported(course, "rpsls")["ada"]
    assert (row["status"], row["notes"]) == ("graded", "")
    assert float(row["score"]) < 100
    assert "nbgrader graded ada again" in api.export(course).remarks[0]
    arena("grade", "--course", course.root)
    assert exported(course, "rpsls") == ours
