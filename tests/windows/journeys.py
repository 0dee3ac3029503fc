"""A student's and an instructor's path on Windows' Python, under Wine: `make windows-test`.

CI runs those that are not `thorough`.
"""

import csv
import json
import os
import shutil
import subprocess
from functools import partial
from itertools import islice
from pathlib import Path

import pytest

from accidents import code
from arena_grader.course import Course
from arena_grader.course.synthetic import Answer, solve, synthetic_work
from helpers import POINTS, REPO, arena, copy_course, exported, mistake, read_notebook, submit
from lambda_arena.text.mistakes import MISTAKES

HOME = REPO / ".venv" / "windows"
WINE = {
    "PATH": os.environ["PATH"],
    "HOME": str(HOME),
    "LC_ALL": "C.UTF-8",
    "WINEPREFIX": str(HOME / "wine"),
    "WINEDEBUG": "-all",
    # Microsoft's C library, which comes with that Python. Wine's own lacks a function for numpy.
    "WINEDLLOVERRIDES": "ucrtbase=native,builtin",
}
LOOPS = [Answer("Character.heal", "while True:\n    pass")]


def windows(folder, *arguments, status=0):
    """Run Windows' Python in this folder, and return all that it prints."""
    done = subprocess.run(
        ["wine", HOME / "env" / "Scripts" / "python.exe", *arguments],
        cwd=folder,
        env=WINE,
        input=b"",  # under Wine, each of Python's streams must be a pipe
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=600,
    )
    said = done.stdout.decode().replace("\r\n", "\n")
    assert done.returncode == status, said
    return said


def windows_arena(folder, *words, status=0):
    return windows(folder, "-m", "arena_grader", *words, status=status)


@pytest.fixture(scope="module", autouse=True)
def wine_server():
    """Otherwise Wine starts up anew for each command, and its services hold that command's pipe."""
    quietly = partial(
        subprocess.run, env=WINE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    quietly(["wineserver", "--persistent=60"])
    quietly(["wineboot"])
    yield
    quietly(["wineserver", "--kill"])  # only this WINEPREFIX's


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "我的 课程").mkdir()
    return tmp_path / "我的 课程"


def marks(rows):
    return {row["student_id"]: (row["score"], row["status"]) for row in rows}


def regraded_on_linux(course):
    arena("grade", "--force", "--course", course.root)
    return all_marks(course)


def all_marks(course):
    return {name: marks(exported(course, name).values()) for name in POINTS}


def test_right_and_wrong_work_gets_the_marks_that_it_gets_on_linux(built, folder):
    course = copy_course(built, folder)
    submit(course, "王 小明", "character", solve(course, "character"))
    submit(
        course,
        "bob",
        "character",
        solve(course, "character", [mistake("character", "buff-skipped")]),
    )
    assert "WSL" in windows_arena(course.root, "grade")
    assert all_marks(course)["character"] == {"王 小明": ("100", "graded"), "bob": ("90", "graded")}
    assert all_marks(course) == regraded_on_linux(course)


def test_the_hand_in_check_prints_its_marks_and_chinese_to_a_pipe(built, folder):
    shutil.unpack_archive(built.release / "rpsls.zip", folder)
    (folder / "rpsls" / "rpsls.ipynb").write_text(json.dumps(solve(built, "rpsls")))
    said = windows(folder / "rpsls", "-m", "lambda_arena")  # a pipe's code page is 1252
    assert "✓ Ready to hand in: rpsls.ipynb" in said
    assert "可以交作业了" in said


@pytest.mark.thorough
def test_from_download_to_upload(built, folder, monkeypatch):
    windows_arena(folder, "init", "第一 学期")
    on_windows, on_linux = folder / "第一 学期", shutil.copytree(built.root, folder / "linux")
    windows_arena(on_windows, "build", "character")
    monkeypatch.chdir(on_linux)
    for root, run in ((on_windows, partial(windows_arena, on_windows)), (on_linux, arena)):
        run("roster", "sample/canvas.csv")
        run("collect", "character", "sample/submissions.zip")
        submit(Course(root), "王 小明", "character", solve(built, "character", LOOPS))
        run("grade")
        run("feedback", "character")
        run("export", "character", "-o", "成绩 一.csv")
    theirs, ours = (
        marks(csv.DictReader((root / "成绩 一.csv").read_text("utf-8-sig").splitlines()))
        for root in (on_windows, on_linux)
    )
    assert theirs == ours
    assert {status for _, status in ours.values()} >= {"graded", "repaired", "ungradable"}
    page = on_windows / "feedback" / "王 小明" / "character" / "character.html"
    assert "Character.heal" in page.read_text("utf-8")
    assert not list(HOME.glob("wine/drive_c/users/*/**/Temp/arena-*"))

    # An open file cannot be replaced on Windows, whether Excel holds it or this code.
    held = "import sys, arena_grader.cli as c; held = open(sys.argv[-1]); sys.exit(c.main())"
    again = ("export", "character", "--force", "-o", "成绩 一.csv")
    said = windows(on_windows, "-c", held, *again, status=1)
    assert said.startswith("arena: 成绩 一.csv: ")
    assert "Excel" in said
    assert not list(on_windows.glob("*.part"))


@pytest.mark.thorough
def test_each_problem_gets_the_marks_that_it_gets_on_linux(built, folder):
    course = copy_course(built, folder)
    for name in POINTS:
        for number, work in enumerate(islice(synthetic_work(course, name), 6)):
            submit(course, f"s{number}", name, work)
    windows_arena(course.root, "grade")
    assert all_marks(course) == regraded_on_linux(course)


@pytest.mark.thorough
@pytest.mark.parametrize("flags", [[], ["--kernel"]])
def test_code_that_no_check_can_interrupt_is_stopped_from_outside(built, folder, flags):
    course = copy_course(built, folder)
    stuck = solve(course, "rpsls")
    stuck["cells"].insert(0, code("sum(range(10**15))"))
    submit(course, "ada", "rpsls", stuck)
    windows_arena(course.root, "grade", *flags)
    assert all_marks(course)["rpsls"]["ada"][0] == "100"
    assert all_marks(course) == regraded_on_linux(course)


def run_by_a_student(course, folder, name, answers=()):
    """Unzip a handout, and run it with these answers. Returns its folder, and its errors' text."""
    windows(folder, "-m", "zipfile", "-e", f"Z:{course.release / name}.zip", ".")
    path = folder / name / f"{name}.ipynb"
    path.write_text(json.dumps(solve(course, name, answers)))
    windows(path.parent, f"Z:{Path(__file__).with_name('run_notebook.py')}", path.name)
    outputs = [each for cell in read_notebook(path)["cells"] for each in cell.get("outputs", [])]
    return path.parent, [each["evalue"] for each in outputs if each["output_type"] == "error"]


@pytest.mark.thorough
@pytest.mark.parametrize("name", POINTS)
def test_a_solved_handout_runs_and_is_ready_to_hand_in(built, folder, name):
    handout, errors = run_by_a_student(built, folder, name)
    assert errors == []
    assert f"✓ Ready to hand in: {name}.ipynb" in windows(handout, "-m", "lambda_arena")


@pytest.mark.thorough
def test_an_endless_loop_is_stopped_and_named(built, folder):
    handout, errors = run_by_a_student(built, folder, "character", LOOPS)
    assert errors
    assert all("Character.heal" in error for error in errors)
    said = windows(handout, "-m", "lambda_arena", status=1)
    assert "✗" in said
    assert MISTAKES["endless-loop"].en[:30] in said
