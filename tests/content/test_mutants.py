"""Cosmic Ray's mutants of the model answers: a visible check catches each that can differ.

`pytest tests/content/test_mutants.py -s` prints the figures.
"""

import textwrap
import warnings

import pytest

from arena_grader.course import regions
from arena_grader.course.synthetic import Answer, solve
from helpers import POINTS, failures_of, source_notebook
from lambda_arena.guard.clock import allowance
from visible import visible_failures_of

plugins = pytest.importorskip("cosmic_ray.plugins")
mutating = pytest.importorskip("cosmic_ray.mutating")

# The line as mutated, and why no graded input can tell.
EQUIVALENT = {
    "player_boss": {"if self.potions <= 0:": "the count never falls below 0"},
    "rpsls": {
        "if gap <= 0:": "a remainder modulo 5 is never negative",
        "elif gap <= 1 or gap == 3:": "the same, and the branch above takes 0",
    },
}


def mutants(body):
    code = "def answer():\n" + textwrap.indent(body, "    ") + "\n"
    for name in plugins.operator_names():
        operator = plugins.get_operator(name)
        occurrence = 0
        while not operator.arguments() and (
            mutant := mutating.mutate_code(code, operator(), occurrence)
        ):
            occurrence += 1
            (line,) = set(mutant.split("\n")) - set(code.split("\n"))
            yield " ".join(line.split()), textwrap.dedent(mutant.partition("\n")[2])


@pytest.mark.parametrize("assignment", POINTS)
def test_every_mutant_is_caught_or_equivalent(built, assignment, monkeypatch):
    monkeypatch.setattr(allowance, "seconds", 0.15)
    count, survivors = 0, []
    for cell in source_notebook(assignment)["cells"]:
        for region in regions.answers(built, cell["source"]):
            for line, body in mutants(textwrap.dedent(region.text)):
                count += 1
                with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                    notebook = solve(built, assignment, [Answer(region.owner, body)])
                    seen = visible_failures_of(built, notebook, assignment, only=region.owner)
                    assert seen == set(failures_of(notebook, assignment, only=region.owner)), line
                if not seen:
                    survivors.append(line)
    print(
        f"\n{assignment}: {count} mutants, {count - len(survivors)} caught, {len(survivors)} equivalent"
    )
    assert sorted(survivors) == sorted(EQUIVALENT.get(assignment, {}))
