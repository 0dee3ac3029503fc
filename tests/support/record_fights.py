"""Run this file to rewrite the recorded fights after a change to the rules."""

import json
from pathlib import Path

from lambda_arena.reference.character import Character
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg import replay
from lambda_arena.rpg.battle import fight
from lambda_arena.rpg.strategies import in_order

CLASSES = {"Character": Character, "Player": Player, "Boss": Boss}


def character(*arguments):
    return {"kind": "Character", "arguments": list(arguments)}


SCRIPTS = {
    "Duel": (
        [character("Mage", 80, 15, 5), character("Goblin", 70, 12, 2)],
        ["attack heal attack_up magic magic attack", "attack magic defense_up attack heal"],
    ),
    "Long duel": (
        [character("Knight", 130, 3, 12), character("Witch", 45, 21, 1)],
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


def scripted(actions):
    return in_order(actions.split())


def record():
    return [
        {
            "title": title,
            "entrants": entrants,
            "history": fight(
                *(replay.enter(e, CLASSES) for e in entrants), *map(scripted, scripts)
            ),
        }
        for title, (entrants, scripts) in SCRIPTS.items()
    ]


if __name__ == "__main__":
    lines = ",\n".join(json.dumps(each, separators=(",", ":")) for each in record())
    Path(replay.__file__).with_suffix(".json").write_text(f"[\n{lines}\n]\n")
