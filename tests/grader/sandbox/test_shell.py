"""Cells run in the grader's shell as they do in a kernel."""

import plain_course
from helpers import arena, exported, score

USES_OF_THE_LOOP = {
    "task": "loop = asyncio.get_running_loop()\ntask = asyncio.create_task(asyncio.sleep(0))",
    "await": "await asyncio.ensure_future(asyncio.sleep(0))\n%pwd",
    "run": "asyncio.run(asyncio.sleep(0))",
}


def test_cells_have_a_running_event_loop(plain):
    for name, use in USES_OF_THE_LOOP.items():
        plain_course.hand_in(plain, name, f"import asyncio\n{use}\n{plain_course.RIGHT}")
    arena("grade", "--course", plain.root)
    results = {name: (score(row), row["status"]) for name, row in exported(plain).items()}
    assert results == dict.fromkeys(USES_OF_THE_LOOP, (7.5, "graded"))
