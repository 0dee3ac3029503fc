"""A fair `random_computer_choice` almost never fails the checks that the notebook holds."""

from fractions import Fraction
from math import comb

from helpers import failures_of, source_notebook
from lambda_arena.checks import CheckFailed
from lambda_arena.checks import test as checking


def chance_of_refusal(test, about, tries, chance):
    """Exactly how often `about` refuses the count of that many fair tries."""
    hits, of = Fraction(chance).limit_denominator(1000).as_integer_ratio()
    accepted = 0
    for count in range(tries + 1):
        try:
            about(test, count, tries, chance, "weapon-favoured")
        except CheckFailed:
            continue
        accepted += comb(tries, count) * hits**count * (of - hits) ** (tries - count)
    return 1 - Fraction(accepted, of**tries)


def test_fair_draws_fail_less_than_once_in_a_million_runs(monkeypatch):
    about, draws = checking.Test.about, checking.Test.draws
    counts, runs = [], []

    def note_count(test, count, out_of, chance, hint):
        counts.append((test, out_of, chance))
        about(test, count, out_of, chance, hint)

    def note_run(test, function, count):
        runs.append(count)
        return draws(test, function, count)

    monkeypatch.setattr(checking.Test, "about", note_count)
    monkeypatch.setattr(checking.Test, "draws", note_run)
    assert not failures_of(source_notebook("rpsls"), "rpsls")
    assert counts
    assert runs

    a_count_is_refused = sum(chance_of_refusal(test, about, *rest) for test, *rest in counts)
    a_weapon_is_missed = sum(5 * Fraction(4, 5) ** count for count in runs)
    assert float(a_count_is_refused + a_weapon_is_missed) < 1e-6
