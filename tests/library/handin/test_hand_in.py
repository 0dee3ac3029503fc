"""The hand-in check, run from an unzipped handout."""

import json
import os
import socket

import pytest

from accidents import code, files_for, in_heal
from arena_grader.course.synthetic import Answer, solve, unfinished
from arena_grader.formats.files import write_files
from arena_grader.sandbox.confinement import landlock_version
from handouts import Unzipped
from helpers import arena, cell_of, copy_course, exported, mistake, read_notebook, score, submit


@pytest.fixture
def check(built, tmp_path):
    return Unzipped(built, tmp_path)


@pytest.fixture(scope="module")
def strict(built, tmp_path_factory):
    """A course with low limits, and files of its own beside the notebook."""
    course = copy_course(
        built,
        tmp_path_factory.mktemp("strict"),
        "c.Arena.cpu_seconds = 0.5; c.Arena.wall_seconds = 2",
        "c.Arena.memory_mb = 200; c.Arena.file_mb = 1",
        "c.Autograde.exclude_overwriting = {'character': ['yours.txt']}",
    )
    write_files(course.source / "character", {"data/one.txt": b"1\n", "yours.txt": b"0"})
    arena("build", "character", "--course", course.root)
    return course


def saved(notebook):
    return {"character.ipynb": json.dumps(notebook).encode()}


def test_right_work_is_ready(built, check):
    status, said = check(saved(solve(built, "character")))
    assert status == 0
    assert "100 of 100" in said
    assert "Ready to hand in: character.ipynb" in said


def test_the_handouts_own_library_is_used_and_not_an_installed_one(built, check):
    hints = check.folder / "lambda_arena/checks/hints.toml"
    hints.write_text(hints.read_text("utf-8").replace("Replace `raise", "Swap `raise"), "utf-8")
    assert (
        "Swap `raise" in check(saved(solve(built, "character", [unfinished("Character.heal")])))[1]
    )


@pytest.mark.thorough
def test_a_script_gets_its_own_line_numbers(built, check):
    answer = cell_of(
        solve(built, "character", [Answer("Character.heal", "return 1 / 0")]), "character"
    )
    script = "from lambda_arena import Buff" + "\n" * 100 + answer["source"]
    number = script.split("\n").index("        return 1 / 0") + 1
    assert f"{number} | return 1 / 0" in check({"mine.py": script.encode()}, "mine.py")[1]
    assert (
        f"Line {number}, "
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


def test_an_untouched_notebook_gets_one_line(check):
    status, said = check({})
    assert (status, said.count("\n✗ ")) == (1, 2)  # that line, and the verdict
    assert "holds no answer yet" in said


def test_a_copied_cell_is_to_be_deleted(built, check):
    assert (
        "delete the copy"
        in check(files_for("answer_and_test_copied", solve(built, "character")))[1]
    )


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("import mine", "mine.py"),
        ("import sys; sys.path.append('code'); import mine", "code/mine.py"),
        ("open('data/mine.txt').close()", "data/mine.txt"),
    ],
)
def test_a_file_of_their_own_is_named(built, check, monkeypatch, line, name):
    monkeypatch.setenv("PYTHONPATH", str(check.folder))  # as PyCharm does
    notebook = solve(built, "character")
    in_heal(notebook, line)
    status, said = check(saved(notebook) | {name: b"pass"})
    assert status == 1
    assert "85 of 100" in said
    assert f"Your code needs {name}, but the grader gets only character.ipynb" in said


def test_a_notebook_that_only_imports_the_script_is_not_the_file_to_hand_in(built, check):
    notebook = solve(built, "character")
    answer = cell_of(notebook, "character")
    script = "from lambda_arena import Buff\n" + answer["source"]
    answer["source"] = "from character import Character"
    status, said = check({"character.py": script.encode()} | saved(notebook))
    assert status == 0
    assert "Ready to hand in: character.py" in said
    assert "No answer is in character.ipynb" in said

    status, said = check({}, "character.ipynb")
    assert status == 1
    assert "character.ipynb holds no answer, but character.py does" in said
    assert "Ctrl+S" not in said


def test_the_newest_copy_is_checked(built, check):
    wrong = solve(built, "character", [mistake("character", "buff-skipped")])
    write_files(check.folder, saved(solve(built, "character")))
    os.utime(check.folder / "character.ipynb", (1e9, 1e9))
    status, said = check({"final.ipynb": json.dumps(wrong).encode()})
    assert status == 1
    assert "Checked final.ipynb" in said
    assert "do not hand in: character.ipynb" in said


@pytest.mark.thorough
def test_the_handouts_files_are_there_but_must_be_as_given(strict, tmp_path):
    check, notebook = Unzipped(strict, tmp_path), solve(strict, "character")
    in_heal(notebook, "amount *= int(open('data/one.txt').read()) * int(open('yours.txt').read())")
    status, said = check(saved(notebook) | {"data/one.txt": b"1\r\n", "yours.txt": b"1"})
    assert status == 0
    assert "Ready to hand in: character.ipynb, yours.txt" in said

    items = (check.folder / "lambda_arena/rpg/items.py").read_bytes() + b"MINE = 1"
    status, said = check({"data/one.txt": b"01", "lambda_arena/rpg/items.py": items})
    assert status == 1
    assert "changed or removed: data/one.txt, lambda_arena/rpg/items.py." in said


def test_a_package_that_the_grader_may_lack_is_mentioned(built, check):
    notebook = solve(built, "character")
    in_heal(notebook, "import math, psutil")
    assert "Your answer imports psutil, which" in check(saved(notebook))[1]


@pytest.mark.skipif(not landlock_version(), reason="needs Landlock")
def test_what_the_grader_denies_is_denied(strict, tmp_path, monkeypatch):
    monkeypatch.setenv("MINE", "1")
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    check, notebook = Unzipped(strict, tmp_path), solve(strict, "character")
    with socket.create_server(("127.0.0.1", 0)) as server:
        denied = [
            "end = time.process_time() + 1\nwhile time.process_time() < end: pass",
            "time.sleep(4)",
            "len(bytes(250 * 2**20))",
            "open('big', 'wb').write(bytes(2 * 2**20))",
            "input()",
            "os.environ['MINE']",
            f"open({str(check.folder / 'README.md')!r})",
            f"open({str(tmp_path / 'outside.txt')!r}, 'w')",
            f"import socket; socket.create_connection({server.getsockname()})",
            "import multiprocessing; multiprocessing.get_context('spawn').Pool(1)",
        ]
        allowed = [
            "assert sys.flags.utf8_mode and not sys.flags.hash_randomization",
            "len(bytes(100 * 2**20))",
            "import tempfile; tempfile.TemporaryFile().write(b'x'); open('~', 'w').write('x')",
            "import asyncio; asyncio.new_event_loop().close()",
            "import multiprocessing as m\nwith m.Pool(2) as p: p.map(abs, [m.Value('i', 1).value])",
            "import decimal, sqlite3; os.makedirs('a/b'); os.listdir()",
        ]
        # Each cell that gets to its end leaves its number, which heal then holds against the list.
        cells = [f"{line}\nran.append({n})" for n, line in enumerate(allowed + denied)]
        notebook["cells"][:0] = map(code, ["import os, sys, time; ran = []", *cells])
        in_heal(notebook, f"assert ran == {list(range(len(allowed)))}, ran")
        said = check(saved(notebook))[1]
        submit(strict, "ada", "character", notebook)
        arena("grade", "--course", strict.root)
    assert "100 of 100" in said
    assert score(exported(strict, "character")["ada"]) == 100


def test_a_missing_colon_is_the_one_thing_to_mend(built, check):
    notebook = solve(built, "character")
    answer = cell_of(notebook, "character")
    answer["source"] = answer["source"].replace("def heal(self, amount):", "def heal(self, amount)")
    status, said = check(saved(notebook))
    slip, verdict = [line for line in said.splitlines() if line.startswith("✗")]
    assert status == 1
    assert "`def heal(self, amount)`. Type a colon" in slip
    assert "Not ready" in verdict
    assert "unzip" not in said


def test_a_written_question_must_be_answered(course, tmp_path):
    path = course.source / "character" / "character.ipynb"
    source, marks = read_notebook(path), {"grade": True, "solution": True, "locked": False}
    label = {"grade_id": "why", "points": 0, "schema_version": 3, **marks}
    question = {
        "cell_type": "markdown",
        "id": "why",
        "metadata": {"nbgrader": label},
        "source": "So.",
    }
    path.write_text(json.dumps(source | {"cells": [*source["cells"], question]}))
    arena("build", "character", "--course", course.root)
    check, notebook = Unzipped(course, tmp_path), solve(course, "character")
    for answer, status in [("YOUR ANSWER HERE", 1), ("Because.", 0)]:
        cell_of(notebook, "why")["source"] = answer
        found, said = check(saved(notebook))
        assert (found, "question “why” has no answer yet" in said) == (status, bool(status)), said


def test_the_output_is_utf_8_whatever_the_code_page(check, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "✗ There is no file none.py.\n  找不到文件" in check({}, "none.py")[1]
