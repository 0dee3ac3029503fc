"""Replay recorded fights with a student's classes, and find the first difference."""

import json
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any, NotRequired, TypedDict

from lambda_arena.checks.playing import BrokenCode, playing
from lambda_arena.diagnosis.steps import Recorder, is_given_method
from lambda_arena.guard.outputs import CURVES_MIME as CURVES_MIME
from lambda_arena.guard.supervision import is_notebook_code
from lambda_arena.rpg.battle import Battle, History, State, Turn, always
from lambda_arena.rpg.contract import CONTRACT
from lambda_arena.rpg.errands import Errand, run_errands
from lambda_arena.rpg.items import Armor, Weapon
from lambda_arena.text import Text
from lambda_arena.text.labels import label, translate

_METHODS = {
    "attack": "basic_attack",
    "magic": "magic_attack",
    "heal": "heal",
    "potion": "use_potion",
    "auto": "choose_action",
}

_RECORDINGS: list["Recording"] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
# The comparison with the recording finds what an audit would, and the curve can go on past it.
_CONTRACT = replace(CONTRACT, audits={})

Difference = tuple[str, str | Text, object, object]  # the call, what differs, expected, actual


class Entrant(TypedDict, total=False):
    """How to make one fighter of a recording."""

    kind: str  # the class's name
    arguments: list[Any]
    gear: list[int]  # the weapon's bonus and the armor's


class Recording(TypedDict):
    """A fight that the model answer played."""

    title: str
    entrants: list[Entrant]
    history: History
    errands: NotRequired[list[Errand]]


@dataclass
class Replay:
    """The result of replaying one recording."""

    reference: History
    yours: History | None  # None if the fighters could not even be made
    parted_at: int | None  # the turn, from 1; 0 is before the first
    call: str | None  # the one at fault, in the fight or in an errand after it
    verdict: Text
    printed: str = ""
    broken: Text | None = None  # why the student's code could not be played to the end
    fighter: str = ""  # whose stat is wrong, if that is what differs
    recording: Recording | None = None

    @property
    def is_same(self) -> bool:
        """Whether the student's classes did all that the reference did."""
        return self.parted_at is None and not (self.call or self.broken)


def recordings() -> list[Recording]:
    """The fights that were recorded with the reference classes."""
    return deepcopy(_RECORDINGS)


def enter(entrant: Entrant, classes: dict[str, Callable[..., Any]]) -> Any:
    """Make a recording's fighter from these classes."""
    fighter = classes[entrant["kind"]](*entrant["arguments"])
    if "gear" in entrant:
        fighter.equip_weapon(Weapon("Sword", entrant["gear"][0]))
        fighter.equip_armor(Armor("Shield", entrant["gear"][1]))
    return fighter


def replay_all(**classes: Callable[..., Any]) -> list[Replay]:
    """Replay each recording that these classes can play, as in `replay_all(Character=Mine)`."""
    playable = [r for r in _RECORDINGS if all(e["kind"] in classes for e in r["entrants"])]
    if not playable:
        raise ValueError("no recorded fight fits: give Character=..., or Player=... and Boss=...")
    return [_replay(recording, classes) for recording in playable]


def _replay(recording: Recording, classes: dict[str, Callable[..., Any]]) -> Replay:
    reference, expected_errands = recording["history"], recording.get("errands", [])
    battle, broken, hits, errands = None, None, [], []
    try:
        with playing(_CONTRACT) as printed:
            battle = Battle(*(enter(entrant, classes) for entrant in recording["entrants"]))
            for turn in reference["turns"]:
                if not battle.history["outcome"]:
                    battle.step(always(turn["action"]))
                    hits.append(battle.hits_last_turn)
            if methods := {errand["method"] for errand in expected_errands}:
                for errand in run_errands(classes["Player"], methods):
                    errands.append(errand)  # one by one, to keep those before an error
    except BrokenCode as error:
        broken = _joined(error.reason, error.place, error.hint)
    yours = battle.history if battle else None
    outcome = partial(Replay, reference, yours, printed=printed.text, recording=recording)
    say = partial(label, fight=Text(recording["title"], translate(recording["title"], "zh")))

    kinds = [entrant["kind"] for entrant in recording["entrants"]]
    for number, (call, what, expected, actual) in _differences(reference, yours, kinds, hits):
        if expected != actual:
            if number and not _is_students(call, classes):  # only the one who moved can be at fault
                call = _move_of(reference["turns"][number - 1], kinds)
            values = {"what": what, "expected": repr(expected), "actual": repr(actual)}
            verdict = say("replay_parts", turn=number, call=call, **values)
            fighter, is_stat, _ = str(what).partition(".get_")
            return outcome(number, call, verdict, fighter=fighter if is_stat else "")
    if broken and len(hits) < len(reference["turns"]):
        number = len(hits) + 1 if yours else 0
        return outcome(number, None, say("replay_stops", turn=number, reason=broken), broken=broken)
    for theirs, mine in zip(expected_errands, errands, strict=False):
        if difference := _errand_difference(theirs, mine):
            return outcome(None, mine["call"], say("replay_after", reason=difference))
    if broken:
        return outcome(None, None, say("replay_after", reason=broken), broken=broken)
    return outcome(None, None, say("replay_same", turns=len(reference["turns"])))


def steps_to_fault(replay: Replay, classes: dict[str, Callable[..., Any]]) -> Recorder:
    """Play a fight that went wrong again, and record the call at fault."""
    assert replay.recording
    kind, _, method = (replay.call or "").partition("(")[0].partition(".")

    def is_at_fault(frame: FrameType) -> bool:
        me = frame.f_locals.get("self")
        is_named = frame.f_code.co_name == method and type(me) is classes[kind]
        return is_named and replay.fighter in ("", getattr(me, "name", ""))

    # Code that broke did so in its last call.
    is_known = hasattr(classes.get(kind), method)
    recorder = Recorder(is_notebook_code, is_given_method, is_at_fault if is_known else bool)
    with suppress(BrokenCode), playing(_CONTRACT):
        if replay.parted_at is None:
            expected = replay.recording.get("errands", [])
            errands = run_errands(classes["Player"], {errand["method"] for errand in expected})
            with recorder:
                any(map(_errand_difference, expected, errands))
            return recorder
        with nullcontext() if replay.parted_at else recorder:
            battle = Battle(*(enter(entrant, classes) for entrant in replay.recording["entrants"]))
        for number, turn in enumerate(replay.reference["turns"][: replay.parted_at], 1):
            with recorder if number == replay.parted_at else nullcontext():
                battle.step(always(turn["action"]))
    return recorder


def _errand_difference(theirs: Errand, mine: Errand) -> Text | None:
    for what, expected in theirs["after"].items():
        if (actual := mine["after"][what]) != expected:
            values = {"what": what, "expected": repr(expected), "actual": repr(actual)}
            return label("errand_differs", call=mine["call"], given=mine["given"], **values)
    return None


def _joined(*parts: Text | None) -> Text:
    said = [part for part in parts if part]
    return Text(" ".join(part.en for part in said), " ".join(part.zh for part in said))


def _is_students(call: str, classes: dict[str, Callable[..., Any]]) -> bool:
    kind, _, method = call.partition("(")[0].partition(".")
    function = getattr(classes.get(kind), method, None)
    return not str(getattr(function, "__module__", "")).startswith("lambda_arena")


def _move_of(turn: Turn, kinds: list[str]) -> str:
    return f"{kinds[turn['actor']]}.{_METHODS.get(turn['action'], 'buffs.append')}"


def _differences(
    reference: History, yours: History | None, kinds: list[str], hits: list[int]
) -> Iterator[tuple[int, Difference]]:
    """Everything to compare, with each cause before its effects."""
    if yours is None:
        return
    names = reference["names"]
    for side, (theirs, mine) in enumerate(zip(reference["start"], yours["start"], strict=True)):
        yield 0, (f"{kinds[side]}.__init__", f"{names[side]}.current_hp", theirs["hp"], mine["hp"])
    for difference in _stats(names, kinds, reference["start"], yours["start"]):
        yield 0, difference
    for number, pair in enumerate(zip(reference["turns"], yours["turns"], strict=False), 1):
        for difference in _turn(names, kinds, *pair, hits[number - 1]):
            yield number, difference
    played = len(yours["turns"])
    if yours["outcome"] or played == len(reference["turns"]):
        expected = reference["outcome"] if played == len(reference["turns"]) else None
        yield played, ("is_alive", "outcome", expected, yours["outcome"])


def _turn(
    names: list[str], kinds: list[str], theirs: Turn, mine: Turn, hits: int
) -> Iterator[Difference]:
    actor, target = theirs["actor"], 1 - theirs["actor"]
    action = _move_of(theirs, kinds)
    hit = f"{kinds[target]}.take_damage({theirs['sent']})" if theirs["sent"] is not None else action

    def hp(side: int) -> tuple[str, int, int]:
        return f"{names[side]}.current_hp", theirs["after"][side]["hp"], mine["after"][side]["hp"]

    aged = _buffs(theirs["before"][actor]), _buffs(mine["before"][actor])
    yield f"{kinds[actor]}.update_buffs", f"{names[actor]}.buffs", *aged
    yield from _stats(names, kinds, theirs["before"], mine["before"])
    yield action, label("hits_dealt"), int(theirs["sent"] is not None), hits
    yield action, "damage", theirs["sent"], mine["sent"]
    yield hit, *hp(target)
    yield hit, "return", theirs["returned"], mine["returned"]
    yield action, *hp(actor)
    for side in (actor, target):
        yield (
            action,
            f"{names[side]}.buffs",
            _buffs(theirs["after"][side]),
            _buffs(mine["after"][side]),
        )
    yield action, "return", theirs["line"], mine["line"]
    yield from _stats(names, kinds, theirs["after"], mine["after"])


def _stats(
    names: list[str], kinds: list[str], theirs: list[State], mine: list[State]
) -> Iterator[Difference]:
    for name, kind, one, other in zip(names, kinds, theirs, mine, strict=True):
        yield f"{kind}.get_attack", f"{name}.get_attack()", one["attack"], other["attack"]
        yield f"{kind}.get_defense", f"{name}.get_defense()", one["defense"], other["defense"]


def _buffs(state: State) -> list[tuple[object, ...]]:
    return [tuple(buff.values()) for buff in state["buffs"]]
