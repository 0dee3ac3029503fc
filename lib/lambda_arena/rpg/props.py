"""Stand-ins and helpers for the checks of the role-playing problems. None holds a graded rule."""

from typing import Any

from lambda_arena.checks.test import Test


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
