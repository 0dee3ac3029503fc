"""The hand-in check, run from an unzipped handout."""

import json
import shutil
import subprocess
import sys

import pytest

from accidents import files_for
from arena_grader.files import write_files
from arena_grader.synthetic import Answer, solve
from helpers import cell_of, mistake


@pytest.fixture
def check(built, tmp_path):
    shutil.unpack_archive(built.release / "character.zip", tmp_path)
    folder = tmp_path / "character"

    def run(files, *arguments):
        write_files(folder, files)
        command = [sys.executable, "-X", "utf8", "-m", "lambda_arena", *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        assert done.stderr == ""
        return done.returncode, done.stdout

    run.folder = folder
    return run


def saved(notebook):
    return {"character.ipynb": json.dumps(notebook).encode()}


def test_right_work_is_ready(built, check):
    status, said = check(saved(solve(built, "character")))
    assert status == 0
    assert "100 of 100" in said


def test_the_handouts_own_library_is_used_and_not_an_installed_one(built, check):
    hints = check.folder / "lambda_arena/text/mistakes.toml"
    hints.write_text(hints.read_text("utf-8").replace("Replace `raise", "Swap `raise"), "utf-8")
    assert "Swap `raise" in check({})[1]


def test_a_script_gets_its_own_line_numbers(built, check):
    answer = cell_of(
        solve(built, "character", [Answer("Character.heal", "return 1 / 0")]), "character"
    )
    script = "from lambda_arena import Buff" + "\n" * 100 + answer["source"]
    number = script.split("\n").index("        return 1 / 0") + 1
    assert f"{number} | return 1 / 0" in check({"mine.py": script.encode()}, "mine.py")[1]
    assert (
        f"line {number}"
        in check({"mine.py": script.replace("1 / 0", "1 /").encode()}, "mine.py")[1]
    )


def test_wrong_work_gets_its_diagnosis(built, check):
    status, said = check(saved(solve(built, "character", [mistake("character", "buff-skipped")])))
    assert status == 1
    assert "90 of 100" in said
    assert "第二个效果被跳过了" in said


def test_code_that_needs_a_deleted_cell_is_caught(built, check):
    notebook = solve(built, "character", [Answer("Character.heal", "return helper(self, amount)")])
    cell_of(notebook, "heal-limit")["execution_count"] = 7
    status, said = check(saved(notebook))
    assert status == 1
    assert "Character.heal passed when you last ran it" in said
    assert "NameError" in said


@pytest.mark.parametrize(
    ("accident", "complaint"),
    [
        ("helper_defined_at_the_bottom", "top to bottom"),
        ("setup_deleted", "put back: setup"),
        ("truncated", "cut off"),
    ],
)
def test_damage_is_reported_as_the_grader_sees_it(built, check, accident, complaint):
    status, said = check(files_for(accident, solve(built, "character")))
    assert status == 1
    assert complaint in said
