"""Cells run in the grader's shell as they do in a kernel."""

import pytest

import plain_course
from helpers import arena, exported, score
from lambda_arena.engine import Job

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


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("7\ndef f():\n    return 1", []),
        ("def f():\n    return 1\nf()\n# def g():", ["1"]),
        ("class A:\n    x = 2\n(\n    A.x\n    )", ["2"]),
        ('len("""\ndef f():\n    pass""")', ["18"]),
        ('len("""\ndef """) + (lambda: 1)()', ["6"]),
    ],
)
def test_only_a_last_expression_is_shown(runner, source, shown):
    (outputs,) = runner.session({}, [Job(source)])
    assert [each["data"]["text/plain"] for each in outputs] == shown
