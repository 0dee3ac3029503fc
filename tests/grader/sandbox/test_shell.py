"""Cells run in the grader's shell as they do in a kernel."""

import pytest

import plain_course
from helpers import arena, exported, score


@pytest.mark.parametrize(
    "first",
    [
        "import asyncio\nloop = asyncio.get_running_loop()\ntask = asyncio.create_task(asyncio.sleep(0))",
        "import asyncio\nawait asyncio.ensure_future(asyncio.sleep(0))\n%pwd",
        "import asyncio\nasyncio.run(asyncio.sleep(0))",
    ],
)
def test_cells_have_a_running_event_loop(tmp_path, first):
    course = plain_course.make(tmp_path)
    plain_course.hand_in(course, "ada", f"{first}\n{plain_course.RIGHT}")
    arena("grade", "--course", course.root)
    assert (score(exported(course)["ada"]), exported(course)["ada"]["status"]) == (7.5, "graded")
