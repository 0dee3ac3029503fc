"""What a machine without `fork`, Landlock or memory limits does instead."""

import os
from functools import partial

import psutil
import pytest

from arena_grader.course import Course
from arena_grader.course.synthetic import solve
from arena_grader.sandbox import confinement, forked, runner
from arena_grader.sandbox.runner import Runner
from helpers import arena, exported, mistake, score, submit
from lambda_arena.engine import Job, run_to_end


@pytest.fixture
def strict(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "nbgrader_config.py").write_text(
        "c.Arena.cpu_seconds = 0.3\nc.Arena.wall_seconds = 2\nc.Arena.memory_mb = 150\n"
    )
    return Course(tmp_path)


def errors(course, cells):
    with Runner(course, {}, []) as running:
        results = run_to_end(partial(running.session, {}), list(map(Job, cells)))
    return [next((o["ename"] for o in outputs if "ename" in o), None) for outputs in results]


def test_without_fork_the_marks_are_the_same(course, monkeypatch):
    submit(course, "ada", "character", solve(course, "character"))
    wrong = [mistake("character", "buff-skipped"), mistake("character", "examples-only")]
    submit(course, "bob", "character", solve(course, "character", wrong))
    monkeypatch.delattr(os, "fork")
    monkeypatch.delattr(runner, "ForkingProcess")
    before = psutil.Process().children(recursive=True)
    arena("grade", "--course", course.root)
    assert [score(row) for row in exported(course, "character").values()] == [100, 82]
    assert psutil.Process().children(recursive=True) == before


def test_without_fork_a_run_goes_on_after_any_end(strict, monkeypatch):
    monkeypatch.delattr(os, "fork")
    cells = {
        "kept = 1; import os; os.write(1, b'stray'); assert not os.read(0, 1)": None,
        # As on Windows, which has no such timer.
        "import signal; signal.setitimer(signal.ITIMER_PROF, 0); sum(range(10**15))": "CpuLimit",
        "os._exit(0)": "Crash",
        "import time; time.sleep(60)": "WallLimit",
        "assert kept": None,
    }
    assert errors(strict, cells) == list(cells.values())


def test_memory_is_watched_where_the_system_ignores_its_limit(strict, monkeypatch):
    monkeypatch.setattr(forked, "ENFORCES_MEMORY_LIMITS", False)
    # Shared memory escapes Linux's limit, as all memory does on macOS.
    fill = "import mmap, time; mmap.mmap(-1, 2**28, mmap.MAP_SHARED | mmap.MAP_POPULATE), time.sleep(9)"
    assert errors(strict, [fill, "1"]) == ["MemoryError", None]


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="needs seccomp")
def test_without_landlock_the_network_stays_shut_and_the_warning_has_the_way_out(
    strict, monkeypatch
):
    monkeypatch.setattr(confinement, "landlock_version", lambda: 0)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert errors(strict, ["import socket; socket.socket()"]) == ["PermissionError"]
    with confinement.available_layers([], []) as layers:
        assert all(word in layers.shortfall for word in ("UNCONFINED", "WSL", "gradescope"))
        assert "network" not in layers.shortfall
