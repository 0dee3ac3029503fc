import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from arena_grader.course.synthetic import solve
from arena_grader.formats.files import read_files
from helpers import POINTS, arena, cell_of, edit_source, exported, read_notebook, submit


def test_handouts_hold_no_answer_to_their_own_problem(built):
    for assignment in POINTS:
        with zipfile.ZipFile(built.release / f"{assignment}.zip") as archive:
            names = archive.namelist()
            notebook = archive.read(f"{assignment}/{assignment}.ipynb").decode()
        assert f"{assignment}/environment.yml" in names
        assert f"{assignment}/lambda_arena/reference/{assignment}.py" not in names
        assert "BEGIN" not in notebook
        assert "# TODO" in notebook


def test_a_handout_brings_all_of_the_library_that_it_needs(built, tmp_path):
    shutil.unpack_archive(built.release / "player_boss.zip", tmp_path)
    setup = cell_of(solve(built, "player_boss"), "setup")["source"]
    # -S leaves out site-packages, and so the installed kit.
    subprocess.run([sys.executable, "-S", "-c", setup], cwd=tmp_path / "player_boss", check=True)


def test_a_rebuild_gives_the_same_bytes_and_keeps_grades(course):
    submit(course, "ada", "player_boss", solve(course, "player_boss"))
    arena("grade", "--course", course.root)
    before = read_files(course.release)
    shutil.rmtree(course.release / "player_boss")
    said = arena("build", "player_boss", "--course", course.root)
    assert "only after character closes" in said
    assert read_files(course.release) == before
    assert float(exported(course, "player_boss")["ada"]["score"]) == 150


MODEL_LINES = 'names = ["rock", "paper", "scissors", "spock", "lizard"]\nreturn names[number]'


@pytest.mark.parametrize(
    ("cell", "change", "complaint"),
    [
        ("choice_result", lambda s: s.replace("% 5", "% 3"), "choice_result-.*model answer gets 0"),
        ("choice_result-five", lambda s: "pass", "choice_result-five: the blank gets 25"),
        ("title", lambda s: s + MODEL_LINES, "number_to_choice: its answer is in"),
        (
            "choice_result-five",
            lambda s: s.replace("HIDDEN TESTS", "HIDDEN TEST"),
            "choice_result-five: its region",
        ),
        (
            "setup",
            lambda s: s + "\nimport lambda_arena.reference.rpsls",
            "choice_to_number: the handout's",
        ),
    ],
)
def test_a_bad_source_is_refused_by_cell_and_nothing_is_written(course, cell, change, complaint):
    before = read_files(course.release), course.gradebook.read_bytes()
    edit_source(course, "rpsls", cell, change)
    assert re.search(complaint, arena("build", "rpsls", "--course", course.root, fails=True))
    assert (read_files(course.release), course.gradebook.read_bytes()) == before


@pytest.mark.parametrize("fresh_clone", [False, True])
def test_work_done_in_release_is_not_overwritten_unasked(course, fresh_clone):
    path = course.release / "rpsls" / "rpsls.ipynb"
    path.write_text(json.dumps(solve(course, "rpsls")))
    if fresh_clone:
        shutil.rmtree(course.private)
    assert "--force" in arena("build", "rpsls", "--course", course.root, fails=True)
    assert "TODO" not in cell_of(read_notebook(path), "choice_result")["source"]


def test_check_finds_drift(course):
    assert "matches" in arena("build", "rpsls", "--check", "--course", course.root)
    edit_source(course, "rpsls", "title", lambda text: text + " More.")
    assert "out of date" in arena("build", "rpsls", "--check", "--course", course.root, fails=True)


def test_wrong_folders_and_ids_get_one_line(built, tmp_path):
    (tmp_path / "mine.txt").write_text("keep")
    assert "not an empty folder" in arena("init", tmp_path, fails=True)
    assert "not an empty folder" in arena("demo", tmp_path, "--no-lab", fails=True)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
    for command in ("build", "grade", "export"):
        assert "is not a course" in arena(command, "--course", tmp_path, fails=True)
        assert "no folder" in arena("--course", tmp_path / "nowhere", command, fails=True)
        assert "did you mean rpsls" in arena(command, "rpsl", "--course", built.root, fails=True)
