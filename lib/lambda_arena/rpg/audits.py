"""Check each call of a graded method against what the game is about to show or say.

The stage shows stats beside their bonuses, counts buffs down, and says "Not enough gold". A method
that would make one of these untrue is named, and the move is not played. Rules that the game does
not state, such as the strength of magic, are left to the checks.
"""

import re
from collections.abc import Callable
from copy import copy
from functools import partial
from types import SimpleNamespace
from typing import Any

from lambda_arena.checks.playing import Audit
from lambda_arena.rpg import rules
from lambda_arena.rpg.props import buffs_of
from lambda_arena.text import Text
from lambda_arena.text.labels import label

NUMBERS = (
    *("max_hp", "current_hp", "base_attack", "base_defense"),
    *("level", "experience", "gold", "potions"),
)


def reports_hp_of(position: int, direction: int, pattern: str = r"^(\d+)$") -> Audit:
    """The audit that the number in a result is what this argument's HP really changed by."""

    def begin(*arguments: Any) -> Callable[[object], Text | None]:
        fighter = arguments[position]
        before = fighter.current_hp

        def end(result: object) -> Text | None:
            said, after = re.search(pattern, str(result)), fighter.current_hp
            if not said or int(said[1]) == (after - before) * direction:
                return None
            return label("misreports", said=said[1], name=fighter.name, before=before, after=after)

        return end

    return begin


def _audit(judge: Callable[..., Text | None]) -> Audit:
    """Make an audit of `judge(self before the call, self, the other arguments, the result)`."""

    def begin(fighter: Any, *arguments: Any) -> Callable[[object], Text | None]:
        before = SimpleNamespace(**{name: getattr(fighter, name, None) for name in NUMBERS})
        before.buffs = [copy(buff) for buff in fighter.buffs]
        return partial(judge, before, fighter, *arguments)

    return begin


def _stat(stat: str, gear: str, before: Any, me: Any, result: int) -> Text | None:
    for name in NUMBERS:
        if (now := getattr(me, name, None)) != (was := getattr(before, name)):
            return label("changes_a_stat", attribute=name, before=was, after=now)
    if buffs_of(me) != buffs_of(before):
        return label("changes_a_stat", attribute="buffs", before=_listed(before), after=_listed(me))
    sources = [*before.buffs, *filter(None, [getattr(me, gear, None)])]
    base, bonuses = getattr(me, f"base_{stat}"), [getattr(s, f"{stat}_bonus") for s in sources]
    if result == base + sum(bonuses):
        return None
    counted = [f"{each.name} {bonus:+}" for each, bonus in zip(sources, bonuses, strict=True)]
    parts = ", ".join([f"base_{stat} {base}", *counted])
    return label("wrong_stat", result=result, wanted=base + sum(bonuses), parts=parts)


def _ageing(before: Any, me: Any, result: object) -> Text | None:
    older = [(buff.name, buff.duration - 1) for buff in before.buffs if buff.duration > 1]
    if sorted(older) == sorted((buff.name, buff.duration) for buff in me.buffs):
        return None
    return label("wrong_ageing", before=_listed(before), after=_listed(me))


def _casting(before: Any, me: Any, target: Any, result: str) -> Text | None:
    """A buff object that is used twice would make `update_buffs` seem to count wrongly."""
    buffs = [*me.buffs, *target.buffs] if target is not me else me.buffs
    if len(set(map(id, buffs))) < len(buffs) or any(buff.duration <= 0 for buff in me.buffs):
        return label("reuses_a_buff")
    return None


def _paying(before: Any, me: Any, price: int, paid: bool) -> Text | None:
    if paid != (price <= before.gold):
        return label("wrong_payment", result=paid, price=price, gold=before.gold)
    if me.gold != before.gold - price * paid:
        return label("wrong_change", result=paid, price=price, before=before.gold, after=me.gold)
    return None


def _drinking(before: Any, me: Any, line: str | None) -> Text | None:
    if bool(line) != bool(before.potions):
        return label("wrong_potion_line", result=repr(line), potions=before.potions)
    if me.potions != before.potions - bool(line):
        return label("wrong_potion_count", before=before.potions, after=me.potions)
    return None


def _levelling(before: Any, me: Any, amount: int, line: str | None) -> Text | None:
    spent = rules.XP_A_LEVEL * sum(range(before.level, me.level))
    is_accounted_for = me.experience + spent == before.experience + amount
    # The problem leaves open whether one award can pay for a second level.
    is_overdue = me.level == before.level and me.experience >= me.level * rules.XP_A_LEVEL
    if not is_accounted_for or is_overdue or me.experience < 0:
        return label("wrong_experience", amount=amount, before=_rank(before), after=_rank(me))
    if bool(line) != (me.level > before.level):
        return label("wrong_level_line", result=repr(line), before=before.level, after=me.level)
    return None


def _phases(before: Any, me: Any, player: Any, line: str) -> Text | None:
    kept, gained = buffs_of(me)[: len(before.buffs)], me.buffs[len(before.buffs) :]
    if kept != buffs_of(before):
        return label("changes_buffs", before=_listed(before), after=_listed(me))
    frenzy = next((buff for buff in gained if buff.name == "Frenzy"), None)
    was_frenzied = any(buff.name == "Frenzy" for buff in before.buffs)
    if was_frenzied and frenzy:
        return label("second_frenzy")
    # Which side the threshold itself belongs to cannot be seen on the plot.
    margin = before.current_hp * 100 - before.max_hp * rules.FRENZY_PERCENT
    if not was_frenzied and margin and bool(frenzy) != (margin < 0):
        words = "early_frenzy" if frenzy else "no_frenzy"
        return label(words, hp=before.current_hp, maximum=before.max_hp)
    said = re.search(r"frenzy! \(ATK (\S+), DEF (\S+)\)", line)
    real = frenzy and (f"{frenzy.attack_bonus:+}", f"{frenzy.defense_bonus:+}")
    if said and said.groups() != real:
        return label("wrong_frenzy_line", result=repr(line), after=_listed(me))
    return None


def _listed(fighter: Any) -> str:
    return f"[{'; '.join(map(str, fighter.buffs))}]"


def _rank(player: Any) -> Text:
    needed = player.level * rules.XP_A_LEVEL
    return label("rank", level=player.level, experience=player.experience, needed=needed)


RULE_AUDITS = {
    "Character.get_attack": _audit(partial(_stat, "attack", "")),
    "Character.get_defense": _audit(partial(_stat, "defense", "")),
    "Character.update_buffs": _audit(_ageing),
    "Character.magic_attack": _audit(_casting),
    "Player.get_attack": _audit(partial(_stat, "attack", "equipped_weapon")),
    "Player.get_defense": _audit(partial(_stat, "defense", "equipped_armor")),
    "Player.spend_gold": _audit(_paying),
    "Player.use_potion": _audit(_drinking),
    "Player.add_experience": _audit(_levelling),
    "Boss.choose_action": _audit(_phases),
}
"""By qualified name, so that a class of someone's own invention may have other rules."""
