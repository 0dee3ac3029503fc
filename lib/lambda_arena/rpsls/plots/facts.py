"""What the game's plots show, whichever way they are drawn."""

from collections.abc import Sequence
from itertools import accumulate
from math import cos, sin, tau

from lambda_arena.rpsls.match import VERBS, WEAPONS, Round

RADIUS = 0.29
# Numbers fall clockwise from the top.
PLACES = {
    name: (-sin(tau * number / 5), cos(tau * number / 5)) for number, name in enumerate(WEAPONS)
}


def ends(pair: tuple[str, str]) -> tuple[tuple[float, float], tuple[float, float]]:
    start, end = (complex(*PLACES[name]) for name in pair)
    margin = (end - start) / abs(end - start) * RADIUS
    start, end = start + margin, end - margin
    return (start.real, start.imag), (end.real, end.imag)


def lit_pair(lit: tuple[str, str] | None) -> tuple[str, str] | None:
    """The winner and the loser, unless it is a tie."""
    return next((pair for pair in VERBS if lit and set(pair) == set(lit)), None)


def running_scores(rounds: Sequence[Round]) -> list[list[int]]:
    return [
        [0, *accumulate(each["human_points"] for each in rounds)],
        [0, *accumulate(each["computer_points"] for each in rounds)],
    ]
