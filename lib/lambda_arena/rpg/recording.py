"""What `arena build` records from a problem's model answer: the replays, and the rules' numbers."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

from lambda_arena.checks.playing import BrokenCode, playing
from lambda_arena.guard.patching import replaced_attributes, replaced_items
from lambda_arena.rpg import rules
from lambda_arena.rpg.audits import RULE_AUDITS
from lambda_arena.rpg.battle import Action, fight
from lambda_arena.rpg.contract import CONTRACT
from lambda_arena.rpg.errands import run_errands
from lambda_arena.rpg.replay import Entrant, Recording, enter, recordings
from lambda_arena.rpg.strategies import in_order
from lambda_arena.text.setting import NUMBERS_FILE, course_numbers

Classes = dict[str, Callable[..., Any]]

_MOST_EXPERIENCE = 100_000


def _character(*arguments: object) -> Entrant:
    return {"kind": "Character", "arguments": list(arguments)}


_SCRIPTS: dict[str, tuple[list[Entrant], list[str]]] = {
    "Duel": (
        [_character("Mage", 80, 15, 5), _character("Goblin", 70, 12, 2)],
        ["attack heal attack_up magic magic attack", "attack magic defense_up attack heal"],
    ),
    "Long duel": (
        [_character("Knight", 130, 3, 12), _character("Witch", 45, 21, 1)],
        [
            "defense_up magic magic attack_up attack_up magic attack",
            "magic magic attack attack heal",
        ],
    ),
    "Boss fight": (
        [
            {"kind": "Player", "arguments": ["Student"], "gear": [25, 14]},
            {"kind": "Boss", "arguments": []},
        ],
        [
            "attack attack attack potion attack_up attack defense_up potion magic",
            "auto",
        ],
    ),
}


def record(namespace: Mapping[str, Any]) -> dict[str, str]:
    """The library's files, made anew from the model answer's classes where it has them."""
    classes = {
        name: namespace[name]
        for name in ("Character", "Player", "Boss")
        if hasattr(namespace.get(name), "basic_attack")
    }
    measured: dict[str, object] = {}
    if classes.keys() >= {"Player", "Boss"}:
        measured |= {"FRENZY_PERCENT": _frenzy_percent(classes), "XP_A_LEVEL": _xp_a_level(classes)}
    measured["WAIVED_AUDITS"] = tuple(n for n in RULE_AUDITS if not _passes(n, classes, measured))
    fights = [_fight(kept["title"], classes) or kept for kept in recordings()]
    lines = ",\n".join(json.dumps(each, separators=(",", ":")) for each in fights)
    numbers = course_numbers() | {name.lower(): value for name, value in measured.items()}
    return {NUMBERS_FILE: json.dumps(numbers), "rpg/replay.json": f"[\n{lines}\n]\n"}


def _fight(title: str, classes: Classes) -> Recording | None:
    entrants, scripts = _SCRIPTS[title]
    if not all(entrant["kind"] in classes for entrant in entrants):
        return None
    one, other = (enter(entrant, classes) for entrant in entrants)
    first, second = (in_order(cast(list[Action], script.split())) for script in scripts)
    recording = Recording(title=title, entrants=entrants, history=fight(one, other, first, second))
    if entrants[0]["kind"] == "Player":
        recording["errands"] = list(run_errands(classes["Player"], dir(one)))
    return recording


def _passes(audit: str, classes: Classes, measured: Mapping[str, object]) -> bool:
    """Whether the model answer passes this audit. A course may have changed the rule behind it."""
    if audit.partition(".")[0] not in classes:
        return True
    contract = replace(CONTRACT, audits={audit: RULE_AUDITS[audit]})
    try:
        # The build runs as a grader does, and a grader's games are not audited.
        with (
            replaced_items(os.environ, NBGRADER_EXECUTION=""),  # type: ignore[arg-type]
            replaced_attributes(rules, **measured),
            playing(contract),
        ):
            for title in _SCRIPTS:
                _fight(title, classes)
    except BrokenCode:
        return False
    return True


def _frenzy_percent(classes: Classes) -> int:
    most: int = classes["Boss"]().max_hp
    for hp in range(most, 0, -1):
        boss = classes["Boss"]()
        boss.current_hp = hp
        boss.choose_action(classes["Player"]("Student"))
        if any(buff.name == "Frenzy" for buff in boss.buffs):
            # The line lies between this HP and the next, and is likeliest to be a round number.
            between = range(-(-hp * 100 // most), (hp + 1) * 100 // most + 1)
            return min(between, key=lambda percent: percent % 5 > 0, default=round(hp * 100 / most))
    return rules.FRENZY_PERCENT


def _xp_a_level(classes: Classes) -> int:
    player = classes["Player"]("Student")
    for experience in range(1, _MOST_EXPERIENCE):
        player.add_experience(1)
        if player.level > 1:
            return experience
    return rules.XP_A_LEVEL
