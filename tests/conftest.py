import gc

import pytest
from filelock import FileLock
from hypothesis import settings

from arena_grader.course import Course
from helpers import arena, copy_course
from lambda_arena.checks import tally

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_checks_run_yet():
    tally._latest.clear()


@pytest.fixture(autouse=True, scope="module")
def garbage_stays_with_its_module():
    """Otherwise whichever test runs next is blamed for a file or socket left open."""
    yield
    gc.collect()


@pytest.fixture(scope="session")
def built(tmp_path_factory, request):
    """A built course that all workers share. Tests must not change it."""
    shared = tmp_path_factory.getbasetemp()
    if hasattr(request.config, "workerinput"):
        shared = shared.parent
    folder = shared / "built"
    with FileLock(shared / "built.lock"):
        if not folder.exists():
            arena("init", folder)
            arena("build", "--course", folder)
    return Course(folder)


@pytest.fixture
def course(built, tmp_path):
    """A built course of the test's own."""
    return copy_course(built, tmp_path)
