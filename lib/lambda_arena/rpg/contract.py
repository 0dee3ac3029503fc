"""What a fight needs of the student's classes."""

from collections.abc import Iterator
from typing import Any

from lambda_arena.checks.playing import Contract, is_whole_number
from lambda_arena.rpg.audits import RULE_AUDITS, reports_hp_of
from lambda_arena.rpg.rules import WAIVED_AUDITS


def _is_amount(value: object) -> bool:
    return is_whole_number(value) and 0 <= value < 10**9


def _invalid_attributes(fighter: Any) -> Iterator[str]:
    for name in ("max_hp", "current_hp", "gold", "potions", "level"):
        if not _is_amount(getattr(fighter, name, 0)):
            yield name
    if getattr(fighter, "current_hp", 0) > getattr(fighter, "max_hp", 0):
        yield "current_hp"
    buffs = getattr(fighter, "buffs", [])
    if not isinstance(buffs, list) or not all(hasattr(buff, "duration") for buff in buffs):
        yield "buffs"


_HITS_TARGET = reports_hp_of(1, -1, r"for (\d+) damage")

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
        "a_number": lambda value: is_whole_number(value) and abs(value) < 10**9,
        "an_amount": _is_amount,
        "a_line": lambda value: isinstance(value, str),
        "a_line_or_none": lambda value: isinstance(value, str | None),
        "a_bool": lambda value: type(value) is bool,
    },
    invalid_attributes=_invalid_attributes,
    takes={"take_damage": "a_number", "heal": "a_number"},
    audits={
        "take_damage": reports_hp_of(0, -1),
        "heal": reports_hp_of(0, 1),
        "use_potion": reports_hp_of(0, 1, r"Restored (\d+)"),
        **dict.fromkeys(("basic_attack", "magic_attack", "choose_action"), _HITS_TARGET),
        **{name: audit for name, audit in RULE_AUDITS.items() if name not in WAIVED_AUDITS},
    },
)
