"""Equal work gets equal marks, whatever chance or the machine does."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial

import psutil
import pytest

import plain_course
from accidents import code
from arena_grader.course import Course
from arena_grader.course.synthetic import Answer, solve
from arena_grader.sandbox.runner import Runner
from helpers import arena, exported, read_notebook, score, submit, thorough
from lambda_arena.engine import Job, run_to_end

CHANCE = """
import os, random, secrets, uuid
import numpy
class Thing:
    pass
things = [Thing() for _ in range(30)]
print([things.index(each) for each in set(things)], list({"a", "b", "c", None, print}))
print(random.random(), random.Random().random(), secrets.token_hex(), uuid.uuid4())
print(numpy.random.rand(), numpy.random.default_rng().random(), os.urandom(4))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there are addresses fixed")
def test_every_run_starts_from_the_same_heap(runner):
    # A set's order can stay the same by luck, where addresses have moved.
    cell = "class Thing: pass\nprint(*map(id, [Thing() for _ in range(300)]))"
    runs = [run_to_end(partial(runner.session, {}), [Job(cell)]) for _ in range(20)]
    assert len({run[0][0]["text"] for run in runs}) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only there are addresses fixed")
@pytest.mark.parametrize("length", [1, 20, 40, 60])
def test_a_first_grading_has_the_same_heap_as_a_later_one(tmp_path, length):
    folder = tmp_path / ("c" * length)
    cell = "class Thing: pass\nprint(*map(id, [Thing() for _ in range(300)]))"
    printed = set()
    for new_folder in ("source", "autograded", "feedback"):
        (folder / new_folder).mkdir(parents=True)
        with Runner(Course(folder), {}, []) as runner:
            printed.add(run_to_end(partial(runner.session, {}), [Job(cell)])[0][0]["text"])
    assert len(printed) == 1


def test_chance_and_the_order_of_sets_repeat(course):
    notebook = solve(course, "rpsls")
    notebook["cells"].append(code(CHANCE))
    for student in range(6):
        submit(course, str(student), "rpsls", notebook)
    printed = set()
    for jobs in (1, 2):
        arena("grade", "--force", "--jobs", jobs, "--course", course.root)
        for path in course.autograded.glob("*/rpsls/rpsls.ipynb"):
            (output,) = read_notebook(path)["cells"][-1]["outputs"]
            printed.add(output["text"])
    assert len(printed) == 1


@pytest.mark.parametrize(
    ("victim", "flags"), [("child", []), ("warm", []), thorough("child", ["--kernel"])]
)
def test_a_process_killed_from_outside_costs_nothing(course, victim, flags):
    notebook = solve(course, "rpsls")
    pause = "import time\nopen('running', 'w').close()\ntime.sleep(0.5)\n"
    next(cell for cell in notebook["cells"] if cell["id"] == "choice_result")["source"] += (
        f"\n{pause}"
    )
    submit(course, "ada", "rpsls", notebook)
    killed = []

    def kill_once():
        deadline = time.monotonic() + 60
        while not killed and time.monotonic() < deadline:
            for process in psutil.Process().children(recursive=True):
                try:
                    if os.path.exists(f"{process.cwd()}/running"):  # noqa: PTH110
                        (process.parent() if victim == "warm" else process).send_signal(
                            signal.SIGKILL
                        )
                        return killed.append(process)
                except psutil.Error:
                    pass
            time.sleep(0.02)
        return None

    killer = threading.Thread(target=kill_once)
    killer.start()
    arena("grade", "--course", course.root, *flags)
    killer.join()
    row = exported(course, "rpsls")["ada"]
    assert (len(killed), score(row), row["status"], row["notes"]) == (1, 100, "graded", "")


def test_work_that_is_killed_every_time_is_named_and_not_cached(course):
    dies = Answer("number_to_choice", "import os\nos.kill(os.getpid(), 9)")
    submit(course, "ada", "rpsls", solve(course, "rpsls", [dies]))
    assert "ended from outside" in arena("grade", "--course", course.root)
    assert "unchanged" not in arena("grade", "--course", course.root)


@pytest.mark.parametrize("caught", [False, True])
def test_a_full_disk_is_not_stored_as_the_students_fault(course, monkeypatch, caught):
    logs = "return None" if caught else "raise OSError(28, 'No space left on device')"
    submit(course, "ada", "rpsls", solve(course, "rpsls", [Answer("number_to_choice", logs)]))
    monkeypatch.setattr(Runner, "is_out_of_room", lambda _: caught)
    assert "temporary folder was full" in arena("grade", "--course", course.root)
    assert score(exported(course, "rpsls")["ada"]) is None
    monkeypatch.undo()
    assert "unchanged" not in arena("grade", "--course", course.root)
    assert score(exported(course, "rpsls")["ada"]) == (85 if caught else None)


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    """A temporary folder of 12 MB."""
    disk = tmp_path / "small"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount")
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_right_work_keeps_its_marks_through_a_disk_that_really_fills(
    plain, small_disk, monkeypatch
):
    # SQLite's error has no number, and it frees the room again as it fails.
    logs = (
        "import sqlite3; sqlite3.connect('log').execute('CREATE TABLE t AS SELECT zeroblob(15e6)')"
    )
    plain_course.hand_in(plain, "ada", f"{logs}\n{plain_course.RIGHT}")
    assert "temporary folder was full" in arena("grade", "--course", plain.root)
    assert score(exported(plain)["ada"]) is None
    (small_disk / "ballast").write_bytes(bytes(shutil.disk_usage(small_disk).free - 50_000))
    assert arena("grade", "--course", plain.root, fails=True).endswith("or set TMPDIR\n")
    monkeypatch.undo()
    arena("grade", "--course", plain.root)
    row = exported(plain)["ada"]
    assert (score(row), row["status"]) == (7.5, "graded")
