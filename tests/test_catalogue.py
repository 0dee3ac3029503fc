"""Every model-written answer gets the marks and the diagnosis that it should."""

import pytest

from arena_grader.synthetic import catalogue, solve, unfinished
from helpers import POINTS, failures_of

ANSWERS = [(assignment, answer) for assignment in POINTS for answer in catalogue(assignment)]


def cases(pairs):
    return pytest.mark.parametrize(
        ("assignment", "answer"),
        pairs,
        ids=[f"{a.target}-{a.mistake or 'right'}" for _, a in pairs],
    )


def test_the_catalogue_is_large_enough():
    wrong = sum(bool(answer.mistake) for _, answer in ANSWERS)
    print(f"\n{wrong} wrong answers, {len(ANSWERS) - wrong} right")
    assert wrong >= 60
    assert len(ANSWERS) - wrong >= 20


@cases([pair for pair in ANSWERS if pair[1].mistake])
def test_a_wrong_answer_loses_only_its_own_marks_and_is_diagnosed(built, assignment, answer):
    failures = failures_of(solve(built, assignment, [answer]), assignment)
    reports = [failure.report for failure in failures.values()]
    assert {report["target"] for report in reports} == {answer.target}
    assert reports[0]["hint"] == answer.mistake


@cases([pair for pair in ANSWERS if not pair[1].mistake])
def test_a_right_answer_gets_its_marks_even_with_nothing_else_written(built, assignment, answer):
    assert not failures_of(solve(built, assignment, [answer]), assignment)
    others = {other.target for other in catalogue(assignment)} - {answer.target}
    alone = failures_of(solve(built, assignment, [answer, *map(unfinished, others)]), assignment)
    assert {failure.report["target"] for failure in alone.values()} == others
