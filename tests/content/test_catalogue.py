"""Every model-written answer gets the marks and the diagnosis that it should."""

import re
from random import Random

import pytest

from arena_grader.course.synthetic import catalogue, solve, unfinished
from helpers import POINTS, failures_of, source_notebook
from lambda_arena import Buff
from visible import visible_failures_of

ANSWERS = [(assignment, answer) for assignment in POINTS for answer in catalogue(assignment)]


def cases(pairs):
    return pytest.mark.parametrize(
        ("assignment", "answer"),
        pairs,
        ids=[f"{a.target}-{a.mistake or 'right'}" for _, a in pairs],
    )


@pytest.mark.parametrize("assignment", POINTS)
def test_every_graded_method_has_right_and_wrong_answers(assignment):
    cells = "".join(cell["source"] for cell in source_notebook(assignment)["cells"])
    graded = set(re.findall(r'@lambda_arena.check\(\s*"([^"]+)"', cells))
    wrong = [answer.target for answer in catalogue(assignment) if answer.mistake]
    right = [answer.target for answer in catalogue(assignment) if not answer.mistake]
    print(f"\n{assignment}: {len(wrong)} wrong answers, {len(right)} right")
    assert set(wrong) == set(right) == graded


@cases([pair for pair in ANSWERS if pair[1].mistake])
def test_a_wrong_answer_loses_only_its_own_marks_and_is_diagnosed(built, assignment, answer):
    notebook = solve(built, assignment, [answer])
    failures = failures_of(notebook, assignment)
    reports = [failure.report for failure in failures.values()]
    assert {report["target"] for report in reports} == {answer.target}
    assert reports[0]["hint"] == answer.mistake

    seen = visible_failures_of(built, notebook, assignment, only=answer.target)
    if answer.mistake == "examples-only":
        assert not seen
    else:
        assert seen == set(failures), "a cell loses its marks, and the student cannot see why"


@cases([pair for pair in ANSWERS if pair[1].mistake == "buff-order"])
def test_a_lost_order_never_passes_by_luck(built, assignment, answer):
    notebook, rng, clutter = solve(built, assignment, [answer]), Random(0), []
    for _ in range(25):
        # Objects hash by address, so leave other holes in memory each time.
        clutter += rng.sample([Buff("Clutter") for _ in range(60)], rng.randrange(60))
        seen = visible_failures_of(built, notebook, assignment, only=answer.target)
        assert seen == {"update_buffs-several"}


@cases([pair for pair in ANSWERS if not pair[1].mistake])
def test_a_right_answer_gets_its_marks_even_with_nothing_else_written(built, assignment, answer):
    assert not failures_of(solve(built, assignment, [answer]), assignment)
    others = {other.target for other in catalogue(assignment)} - {answer.target}
    alone = failures_of(solve(built, assignment, [answer, *map(unfinished, others)]), assignment)
    assert {failure.report["target"] for failure in alone.values()} == others
