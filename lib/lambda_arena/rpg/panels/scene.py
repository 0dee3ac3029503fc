"""A fight as HTML: the stage and the log. Every word from the student's code is escaped here."""

from collections.abc import Sequence
from html import escape
from typing import Any

from lambda_arena.rpg.battle import BuffState, History, State, Turn, latest
from lambda_arena.rpg.campaign import XP_A_LEVEL
from lambda_arena.rpg.panels.sprites import svg
from lambda_arena.rpg.tricks import SHAKEN
from lambda_arena.text import Language
from lambda_arena.text.labels import say, translate

_HOLDINGS = {"level": "level", "xp": "experience", "gold": "gold", "potion": "potions"}
LOGGED_TURNS = 40
LONGEST_COUNTDOWN = 99  # a buff with more turns left outlasts any fight


def stage(
    history: History | None,
    sprites: Sequence[str],
    language: Language,
    banner: str = "",
    purse: str = "",
    heading: str = "",
    states: Sequence[State] = (),
    trick: str = "",
) -> str:
    """The HTML of two fighters with their stats, and a banner below them.

    `banner` and `purse` are text, and `heading` is our own HTML. `states` default to the latest.
    """
    if history is None:
        figures = (
            f'<div class="la-fighter la-side{side}">{svg(name)}</div>'
            for side, name in enumerate(sprites)
        )
        return f'<div class="la-stage">{"".join(figures)}</div>'
    states = states or latest(history)
    earlier = history["turns"][-2:][0]["before"] if history["turns"] else states
    fighters = ""
    for side, state in enumerate(states):
        mood = (
            "la-down"
            if state["hp"] <= 0
            else "la-hurt"
            if state["hp"] < earlier[side]["hp"]
            else ""
        )
        sheet = _sheet(history["names"][side], state, "" if side else purse, language)
        fighters += (
            f'<div class="la-fighter la-side{side} {mood}">{svg(sprites[side])}{sheet}</div>'
        )
    frenzy = any(buff["name"] == "Frenzy" for buff in states[1]["buffs"])
    banner = banner or say(
        history["outcome"] or ("frenzy_banner" if frenzy else "your_move"), language
    )
    scenery = history["outcome"] or ("frenzy" if frenzy else "calm")
    advice = trick and f'<div class="la-trick">{say(f"trick_{trick}", language)}</div>'
    return (
        f'<div class="la-stage la-{scenery}">{heading}{fighters}'
        f'<div class="la-banner" role="status">{escape(banner)}</div>{advice}</div>'
    )


def purse(player: Any, language: Language) -> str:
    """A line with a player's level, experience, gold and potions. Empty for a plain character."""
    held = {
        word: getattr(player, name) for word, name in _HOLDINGS.items() if hasattr(player, name)
    }
    if "xp" in held and isinstance(held.get("level"), int):
        held["xp"] = f"{held['xp']} / {held['level'] * XP_A_LEVEL}"
    return " · ".join(f"{say(word, language)} {value}" for word, value in held.items())


def _sheet(name: str, state: State, purse: str, language: Language) -> str:
    share = 100 * state["hp"] / max(state["max_hp"], 1)
    stats = (
        f"{say('hp', language)} {state['hp']} / {state['max_hp']} · "
        f"{say('atk', language)} {state['attack']} · {say('def', language)} {state['defense']}"
    )
    chips = "".join(_chip(buff, language) for buff in state["buffs"][:8])
    return (
        f'<div class="la-sheet"><div class="la-name">{escape(translate(str(name), language))}</div>'
        f'<div class="la-bar"><div style="width:{share:.0f}%"></div></div>'
        f"<div>{_unbroken(stats)}</div><div>{_unbroken(purse)}</div>{chips}</div>"
    )


def _unbroken(facts: str) -> str:
    """Let a narrow sheet wrap between facts, and not inside one."""
    return " ".join(f"<span>{escape(fact)}</span>" for fact in facts.split(" · "))


def _chip(buff: BuffState, language: Language) -> str:
    if buff["duration"] > LONGEST_COUNTDOWN:
        detail = _bonuses(buff, language)
    else:
        detail = say("turns_left", language, count=buff["duration"])
    words = f"{_buff_name(buff, language)} · {detail}"
    harmful = buff["attack_bonus"] + buff["defense_bonus"] < 0
    tip = escape(_bonuses(buff, language))
    return (
        f'<span class="la-chip{" la-bad" if harmful else ""}" title="{tip}">{escape(words)}</span>'
    )


def _buff_name(buff: BuffState, language: Language) -> str:
    return translate(str(buff["name"]), language)


def _bonuses(buff: BuffState, language: Language) -> str:
    bonuses = {"atk": buff["attack_bonus"], "def": buff["defense_bonus"]}
    return ", ".join(f"{say(stat, language)} {bonus:+}" for stat, bonus in bonuses.items() if bonus)


def log(history: History, language: Language) -> str:
    """The HTML of the latest turns, newest first, with each number explained."""
    entries, turns = "", history["turns"]
    for number in range(len(turns), max(len(turns) - LOGGED_TURNS, 0), -1):
        turn = turns[number - 1]
        earlier = turns[number - 2]["after"] if number > 1 else history["start"]
        details = escape(" · ".join(_explain(turn, earlier[turn["actor"]], language)))
        headline = escape(_headline(turn, history["names"], language)[:200])
        entries += f'<div class="la-side{turn["actor"]}"><b>{number}</b>{headline}'
        entries += f"<small>{details}</small></div>"
    entries = entries or f"<small>{say('empty_log', language)}</small>"
    return f'<div class="la-log" tabindex="0">{entries}</div>'


def _headline(turn: Turn, names: list[str], language: Language) -> str:
    if language == "en":
        return turn["line"]
    actor, buffs = turn["actor"], turn["after"][turn["actor"]]["buffs"]
    buff = _buff_name(buffs[-1], language) if buffs else ""
    gained = [each["name"] for each in _gained(turn)]
    effect = "shaken" if SHAKEN.name in gained else turn["effect"]
    names = [translate(str(name), language) for name in names]
    return say(f"did_{effect}", language, actor=names[actor], target=names[1 - actor], buff=buff)


def _gained(turn: Turn) -> list[BuffState]:
    """The actor's buffs that are new, or have grown, in this turn."""
    gained = turn["after"][turn["actor"]]["buffs"].copy()
    for buff in turn["before"][turn["actor"]]["buffs"]:
        if buff in gained:
            gained.remove(buff)
    return gained


def _explain(turn: Turn, earlier: State, language: Language) -> list[str]:
    before, after = turn["before"][turn["actor"]], turn["after"][turn["actor"]]
    active = [buff["name"] for buff in before["buffs"]]
    gone = [buff for buff in earlier["buffs"] if buff["name"] not in active]
    parts = [say("wore_off", language, buff=_buff_name(buff, language)) for buff in gone]
    if isinstance(turn["sent"], int | float):
        parts.append(_explain_hit(turn, turn["sent"], language))
    if turn["effect"] in ("heal", "potion") or after["hp"] > before["hp"]:
        parts.append(
            say(
                "hp_change",
                language,
                before=before["hp"],
                after=after["hp"],
                maximum=after["max_hp"],
            )
        )
    gained = _gained(turn)
    return parts + [f"{_buff_name(buff, language)}: {_bonuses(buff, language)}" for buff in gained]


def _explain_hit(turn: Turn, sent: int, language: Language) -> str:
    attack = turn["before"][turn["actor"]]["attack"]
    target, afterwards = turn["before"][1 - turn["actor"]], turn["after"][1 - turn["actor"]]
    defense, lost = target["defense"], target["hp"] - afterwards["hp"]
    rest = sent - defense
    words = say("boosted", language, attack=attack, sent=sent) if sent != attack else ""
    words += say(
        "hit", language, sent=sent, defense=f"({defense})" if defense < 0 else defense, rest=rest
    )
    if lost == rest >= 0:
        return words
    if rest < 0 == lost:
        return words + say("blocked", language)
    if rest > lost and afterwards["hp"] == 0:
        return words + say("finished", language, hp=lost)
    return words + say("mismatch", language, lost=lost)
