"""A fair `random_computer_choice` almost never fails the checks that the notebook holds."""

from fractions import Fraction
from math import comb

from helpers import failures_of, source_notebook
from lambda_arena.checks import test as checking
from lambda_arena.checks.comparisons import About

accepts, draws = About.accepts, checking.Test.draws


def chance_of_refusal(about):
    """Exactly how often it refuses the count of that many fair tries."""
    tries = about.out_of
    hits, of = Fraction(about.chance).limit_denominator(1000).as_integer_ratio()
    accepted = sum(
        comb(tries, count) * hits**count * (of - hits) ** (tries - count)
        for count in range(tries + 1)
        if accepts(about, count)
    )
    return 1 - Fraction(accepted, of**tries)


def test_fair_draws_fail_less_than_once_in_a_million_runs(monkeypatch):
    counts, runs = [], []

    def note_count(about, count):
        counts.append(about)
        return accepts(about, count)

    def note_run(test, function, count):
        runs.append(count)
        return draws(test, function, count)

    monkeypatch.setattr(About, "accepts", note_count)
    monkeypatch.setattr(checking.Test, "draws", note_run)
    assert not failures_of(source_notebook("rpsls"), "rpsls")
    assert len(counts) == 12
    assert runs

    a_weapon_is_missed = sum(5 * Fraction(4, 5) ** count for count in runs)
    assert float(sum(map(chance_of_refusal, counts)) + a_weapon_is_missed) < 1e-6
