"""Helpers for the five-weapon problem's checks."""

import operator
from collections.abc import Callable
from typing import Any

from lambda_arena.checks.test import Test
from lambda_arena.guard.capture import captured
from lambda_arena.guard.patching import seeded_random
from lambda_arena.rpsls import comparisons as comparisons  # makes them methods of `test`
from lambda_arena.rpsls.announcements import Announcement
from lambda_arena.rpsls.match import WEAPONS, Judge, rightful_winner


def _look_up(table: dict[Any, Any]) -> Callable[..., object]:
    def convert(*args: Any, **named: Any) -> object:
        (key,) = (*args, *named.values()) if named else args  # values() would be traced
        return table[key]

    return convert


STAND_INS = {
    "choice_to_number": _look_up({name: number for number, name in enumerate(WEAPONS)}),
    "number_to_choice": _look_up(dict(enumerate(WEAPONS))),
}


def new_game(test: Test, human: int = 0, computer: int = 0) -> None:
    """Set the scores, and put in stand-ins for the conversions between names and numbers."""
    test.set_globals(HUMAN_SCORE=human, COMPUTER_SCORE=computer)
    test.stand_in(**STAND_INS)


def announcement(test: Test, judge: Judge, human: str, computer: str) -> Announcement:
    """What the first round of a new game prints. Words picked at random are the same each time."""
    new_game(test)
    with seeded_random(0):
        return Announcement(test.printed(judge, human, computer), human, computer)


def winner_printed(judge: Judge, human: str, computer: str) -> str | None:
    """Whom the round's printed words name as the winner. None if nothing is printed.

    Words that may mean anything are given the benefit of the doubt.
    """
    with captured() as printed:
        judge(human, computer)
    said = Announcement(printed.text.strip(), human, computer)
    rightful = rightful_winner(human, computer).replace("tie", "nobody")
    readings = filter(said.may_mean, (rightful, "human", "computer", "nobody"))
    return next(readings) if said.words else None


def repeats_in(draws: list[object]) -> int:
    """How many draws are the same as the one before."""
    return sum(map(operator.eq, draws, draws[1:]))


def all_weapons_drawn(test: Test, draws: list[object]) -> None:
    """Fail unless the draws are the five weapons' names, each at least once."""
    # A check traces each call, so look at each kind of draw, not at each of thousands.
    examples = dict(zip(map(type, draws), draws, strict=True)).values()
    strays = [draw for draw in examples if not isinstance(draw, str)]
    if strays:
        hint = "missing-return" if strays[0] is None else "draw-number"
        if len(strays) < len(examples):
            hint = "draw-range"
        test.true(False, hint, " ".join(WEAPONS), strays[0])
    names = set(map(str.__str__, draws))
    wanted = " ".join(WEAPONS)
    test.true(names <= set(WEAPONS), "spelling", wanted, sorted(names))
    test.true(len(names) > 1, "draw-constant", wanted, sorted(names))
    test.true(names == set(WEAPONS), "weapon-missing", wanted, sorted(names))
