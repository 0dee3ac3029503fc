"""Stage props for the three problems' checks. None of them holds a rule that is graded."""

from typing import Any

from lambda_arena.checks.test import Test
from lambda_arena.match import WEAPONS


def punchbag(test: Test, target: Any, loses: int) -> list[object]:
    """Make `target` lose `loses` HP from any hit. Returns the list of damage sent to it."""
    sent: list[object] = []

    def take_damage(*args: object, **named: object) -> int:
        sent.extend([*args, *named.values()][:1])
        target.current_hp -= loses
        return loses

    test.pin(target, take_damage=take_damage, get_defense=target.base_defense)
    return sent


def buffs_of(fighter: Any) -> list[tuple[object, ...]]:
    """Each buff as (name, attack bonus, defense bonus, duration)."""
    fields = ("name", "attack_bonus", "defense_bonus", "duration")
    return [tuple(getattr(buff, field, None) for field in fields) for buff in fighter.buffs]


def new_game(test: Test, human: int = 0, computer: int = 0) -> None:
    """Set the scores, and lend working conversions between names and numbers."""
    test.set_globals(HUMAN_SCORE=human, COMPUTER_SCORE=computer)
    test.stand_in(
        choice_to_number=lambda choice: WEAPONS.index(choice),
        number_to_choice=lambda number: dict(enumerate(WEAPONS))[number],
    )


def all_weapons_drawn(test: Test, draws: list[object]) -> None:
    names = {str.__str__(draw) for draw in draws if isinstance(draw, str)}
    for draw in draws:
        if not isinstance(draw, str):
            hint = "draw-range" if names else "missing-return" if draw is None else "draw-number"
            test.true(False, hint, "a name 名称", draw)
    wanted = " ".join(WEAPONS)
    test.true(names <= set(WEAPONS), "spelling", wanted, sorted(names))
    test.true(len(names) > 1, "draw-constant", wanted, sorted(names))
    test.true(names == set(WEAPONS), "weapon-missing", wanted, sorted(names))
