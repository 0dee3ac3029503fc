"""What a fight needs of the student's classes."""

from collections.abc import Iterator
from typing import Any

from lambda_arena.checks.playing import Contract


def _is_amount(value: object) -> bool:
    return type(value) is int and 0 <= value < 10**9


def _spoilt_attributes(fighter: Any) -> Iterator[str]:
    for name in ("max_hp", "current_hp", "gold", "potions", "level"):
        if not _is_amount(getattr(fighter, name, 0)):
            yield name
    if getattr(fighter, "current_hp", 0) > getattr(fighter, "max_hp", 0):
        yield "current_hp"
    buffs = getattr(fighter, "buffs", [])
    if not isinstance(buffs, list) or not all(hasattr(buff, "duration") for buff in buffs):
        yield "buffs"


CONTRACT = Contract(
    results={
        "get_attack": "a_number",
        "get_defense": "a_number",
        "take_damage": "an_amount",
        "heal": "an_amount",
        "update_buffs": None,
        "basic_attack": "a_line",
        "magic_attack": "a_line",
        "choose_action": "a_line",
        "use_potion": "a_line_or_none",
        "add_experience": "a_line_or_none",
        "is_alive": "a_bool",
        "spend_gold": "a_bool",
    },
    kinds={
        "a_number": lambda value: type(value) is int and abs(value) < 10**9,
        "an_amount": _is_amount,
        "a_line": lambda value: isinstance(value, str),
        "a_line_or_none": lambda value: isinstance(value, str | None),
        "a_bool": lambda value: type(value) is bool,
    },
    spoilt_attributes=_spoilt_attributes,
)
