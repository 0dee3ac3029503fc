"""The replay's calls outside a fight, which try the Player methods that one fight does not."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypedDict

from lambda_arena.rpg.audits import NUMBERS

# For each method: the attributes that decide what it does, and the arguments of each call.
_CALLS: dict[str, tuple[list[str], list[list[int]]]] = {
    "spend_gold": (["gold"], [[20], [40], [30]]),
    "use_potion": (["potions", "current_hp"], [[], [], [], []]),
    "add_experience": (["level", "experience"], [[30], [20], [110]]),
}


class Errand(TypedDict):
    """The record of one call."""

    method: str
    call: str  # such as "Player.spend_gold(20)"
    given: str  # such as "gold = 50"
    after: dict[str, Any]  # the result under "return", and the player's numbers


def run_errands(player_class: Callable[[str], Any], methods: Collection[str]) -> Iterator[Errand]:
    """Make a wounded player shop, drink and level up, as far as that takes only these methods."""
    player = player_class("Student")
    player.current_hp = 1
    for method, (deciding, calls) in _CALLS.items():
        for arguments in calls if method in methods else ():
            given = ", ".join(f"{name} = {getattr(player, name, None)}" for name in deciding)
            after = {"return": getattr(player, method)(*arguments)}
            after |= {name: getattr(player, name, None) for name in NUMBERS}
            call = f"Player.{method}({', '.join(map(str, arguments))})"
            yield Errand(method=method, call=call, given=given, after=after)
