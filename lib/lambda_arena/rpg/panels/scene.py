"""A fight as HTML: the stage and the log. Every word from the student's code is escaped here."""

from collections.abc import Sequence
from html import escape

from lambda_arena.rpg.battle import BuffState, History, State, Turn, latest
from lambda_arena.rpg.panels.sprites import svg
from lambda_arena.text import Language
from lambda_arena.text.labels import say, translate

LOGGED_TURNS = 40


def stage(
    history: History | None,
    sprites: Sequence[str],
    language: Language,
    banner: str = "",
    purse: str = "",
    heading: str = "",
) -> str:
    """`banner` and `purse` are text; `heading` is our own HTML."""
    if history is None:
        figures = (
            f'<div class="la-fighter la-side{side}">{svg(name)}</div>'
            for side, name in enumerate(sprites)
        )
        return f'<div class="la-stage">{"".join(figures)}</div>'
    states = latest(history)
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
    return (
        f'<div class="la-stage{" la-frenzy" if frenzy else ""}">{heading}{fighters}'
        f'<div class="la-banner" role="status">{escape(banner)}</div></div>'
    )


def _sheet(name: str, state: State, purse: str, language: Language) -> str:
    share = 100 * state["hp"] / max(state["max_hp"], 1)
    stats = (
        f"{say('hp', language)} {state['hp']} / {state['max_hp']} · "
        f"{say('atk', language)} {state['attack']} · {say('def', language)} {state['defense']}"
    )
    chips = "".join(_chip(buff, language) for buff in state["buffs"][:8])
    return (
        f'<div class="la-sheet"><div class="la-name">{escape(str(name))}</div>'
        f'<div class="la-bar"><div style="width:{share:.0f}%"></div></div>'
        f"<div>{escape(stats)}</div><div>{escape(purse)}</div>{chips}</div>"
    )


def _chip(buff: BuffState, language: Language) -> str:
    words = f"{_buff_name(buff, language)} · {say('turns_left', language, count=buff['duration'])}"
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
    """The latest turns, newest first."""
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
    return say(
        f"did_{turn['effect']}", language, actor=names[actor], target=names[1 - actor], buff=buff
    )


def _explain(turn: Turn, earlier: State, language: Language) -> list[str]:
    before, after = turn["before"][turn["actor"]], turn["after"][turn["actor"]]
    active = [buff["name"] for buff in before["buffs"]]
    gone = [buff for buff in earlier["buffs"] if buff["name"] not in active]
    parts = [say("wore_off", language, buff=_buff_name(buff, language)) for buff in gone]
    if isinstance(turn["sent"], int | float):
        parts.append(_explain_hit(turn, turn["sent"], language))
    if turn["effect"] in ("heal", "potion"):
        parts.append(
            say(
                "hp_change",
                language,
                before=before["hp"],
                after=after["hp"],
                maximum=after["max_hp"],
            )
        )
    gained = after["buffs"][len(before["buffs"]) :]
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
