"""`arena prove` on our problems: each mutant and model-written answer gets the marks that it should."""

import re
from random import Random

import pytest

from arena_grader import api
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
    assert set(wrong) == set(right) == graded


@pytest.fixture(scope="module")
def proofs(built):
    return {proof.assignment: proof for proof in api.prove(built)}


@pytest.mark.parametrize("assignment", POINTS)
def test_a_visible_check_catches_every_mutant_and_every_hint_fires(proofs, assignment):
    proof = proofs[assignment]
    assert proof.holds and not proof.silent_hints
    assert {mutant.target for mutant in proof.mutants} == {each.target for each in proof.answers}
    for mutant, failures in proof.mutants.items():
        assert not any(report.get("hidden") for report in failures.values()), mutant.now


@cases([pair for pair in ANSWERS if pair[1].mistake])
def test_a_wrong_answer_loses_only_its_own_marks_and_is_diagnosed(proofs, assignment, answer):
    reports = list(proofs[assignment].answers[answer].values())
    assert {report["target"] for report in reports} == {answer.target}
    assert reports[0]["hint"] == answer.mistake
    # Otherwise a cell loses its marks, and the student cannot see why.
    assert {bool(report.get("hidden")) for report in reports} == {answer.mistake == "examples-only"}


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
    others = {other.target for other in catalogue(assignment)} - {answer.target}
    alone = failures_of(solve(built, assignment, [answer, *map(unfinished, others)]), assignment)
    assert {failure.report["target"] for failure in alone.values()} == others


def test_nearly_every_wrong_answer_gets_a_short_example(proofs):
    wrong = [d for p in proofs.values() for answer, d in p.examples.items() if answer.mistake]
    assert len(wrong) == sum(bool(answer.mistake) for _, answer in ANSWERS)
    assert sum(map(bool, wrong)) >= 0.95 * len(wrong)
    assert max(len(each.lines) for each in wrong if each) <= 8
