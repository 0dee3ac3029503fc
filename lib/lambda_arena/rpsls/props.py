"""Stage props for the five-weapon problem's checks. None of them holds a rule that is graded."""

import operator
from collections.abc import Callable
from typing import Any

from lambda_arena.checks.test import Test
from lambda_arena.guard.patching import seeded_random
from lambda_arena.rpsls.announcements import Announcement
from lambda_arena.rpsls.match import WEAPONS, Judge, counts_as


def _understudy(role: str, cue: int, reply: int) -> Callable[..., object]:
    """Reads its replies off the problem's table. An answer that calls it counts as borrowed."""
    script = {row[cue]: row[reply] for row in enumerate(WEAPONS)}

    @counts_as(role)
    def perform(*args: Any, **named: Any) -> object:
        (heard,) = (*args, *named.values()) if named else args  # values() would be traced
        return script[heard]

    return perform


_UNDERSTUDIES = {
    role: _understudy(role, cue, reply)
    for role, cue, reply in [("choice_to_number", 1, 0), ("number_to_choice", 0, 1)]
}


def new_game(test: Test, human: int = 0, computer: int = 0) -> None:
    """Set the scores, and lend working conversions between names and numbers."""
    test.set_globals(HUMAN_SCORE=human, COMPUTER_SCORE=computer)
    test.stand_in(**_UNDERSTUDIES)


def announcement(test: Test, judge: Judge, human: str, computer: str) -> Announcement:
    """What the first round of a new game prints. Words picked at random are the same each time."""
    new_game(test)
    with seeded_random(0):
        return Announcement(test.printed(judge, human, computer), human, computer)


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
        test.true(False, hint, "a name · 名称", strays[0])
    names = set(map(str.__str__, draws))
    wanted = " ".join(WEAPONS)
    test.true(names <= set(WEAPONS), "spelling", wanted, sorted(names))
    test.true(len(names) > 1, "draw-constant", wanted, sorted(names))
    test.true(names == set(WEAPONS), "weapon-missing", wanted, sorted(names))
