import gc
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import plain_course
from arena_grader.course import Course
from arena_grader.sandbox.runner import Runner
from helpers import arena, copy_course
from lambda_arena.checks import tally

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# pyproject.toml puts the shadows on this process's path. Those that it starts need them too.
os.environ["PYTHONPATH"] = str(Path(__file__).parent / "support" / "shadows")


@pytest.fixture(autouse=True)
def no_checks_run_yet():
    tally._latest.clear()


@pytest.fixture(autouse=True, scope="module")
def garbage_stays_with_its_module():
    """Otherwise whichever test runs next is blamed for a file or socket left open."""
    yield
    gc.collect()


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, request):
    """Make a folder by `make(folder)`, unless another worker has. Tests must not change it."""
    shared = tmp_path_factory.getbasetemp()
    if hasattr(request.config, "workerinput"):
        shared = shared.parent

    def made(name, make):
        folder, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                make(folder)
                done.touch()
        return folder

    return made


@pytest.fixture(scope="session")
def built(made_once):
    """A built course that all tests share. What `arena build` said lies beside it."""

    def make(folder):
        arena("init", folder)
        folder.with_suffix(".txt").write_text(arena("build", "--course", folder), "utf-8")

    return Course(made_once("built", make))


@pytest.fixture(scope="session")
def shared_plain(made_once):
    return Course(made_once("plain", plain_course.make))


@pytest.fixture
def plain(shared_plain, tmp_path):
    """An ordinary nbgrader course of the test's own."""
    return copy_course(shared_plain, tmp_path / "plain")


@pytest.fixture
def course(built, tmp_path):
    """A built course of the test's own."""
    return copy_course(built, tmp_path)


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    """A sandbox for the problems of `support/problems.py`."""
    folder = tmp_path_factory.mktemp("runner")
    (folder / "source").mkdir()
    with Runner(Course(folder), {}, []) as running:
        yield running
