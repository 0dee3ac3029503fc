"""Ways to play, for simulations and lectures."""

from collections.abc import Callable, Iterable
from itertools import cycle
from random import Random
from typing import Any

from lambda_arena.rpg import FRENZY_PERCENT
from lambda_arena.rpg.battle import PLAYER_ACTIONS, Action, Battle, Strategy, perform
from lambda_arena.rpg.campaign import ARMORS, GEAR, STAGES, WEAPONS, Campaign, Cast
from lambda_arena.rpg.tricks import SHAKEN, buff_named

Shopper = Callable[[Campaign], None]
# The level, weapon and armor with which `buy_on_impulse` meets each TA.
USUAL_KIT = ((1, 0, 0), (1, 0, 0), (2, 0, 1), (3, 1, 1), (3, 1, 2))


def at_random(rng: Random) -> Strategy:
    """The strategy that picks any action, each as likely."""
    return lambda me, foe: rng.choice(PLAYER_ACTIONS)


def in_order(actions: Iterable[Action]) -> Strategy:
    """The strategy that plays these actions, over and over."""
    upcoming = cycle(actions)
    return lambda me, foe: next(upcoming)


def answer_to_trick(me: Any, foe: Any) -> Action | None:
    """The move that a TA's trick calls for now, if it calls for one."""
    match getattr(foe, "trick", None):
        case "syntax" if buff_named("Red Pen", foe):
            return "defense_up"
        case "scope" if buff_named("Closure", foe):
            return "magic"
        case "loop" if not buff_named(SHAKEN.name, foe):
            return "attack" if foe.last_move == "magic" else "magic"
        case "recursion" if not any(b.name == "Focus" and b.duration > 1 for b in me.buffs):
            return "attack_up"
        case "deadline" if me.potions and buff_named("Pressure", foe):
            return "potion"
    return None


def attack_and_answer(me: Any, foe: Any) -> Action:
    """Attack, except to answer a TA's trick."""
    return answer_to_trick(me, foe) or "attack"


def thoughtful(me: Any, foe: Any) -> Action:
    """Drink when low, and answer a TA's trick. Wear the Boss down, focus, then burst."""
    if any(buff.name == "Frenzy" for buff in foe.buffs):
        return "magic"
    if me.potions and me.current_hp < 35:
        return "potion"
    if hasattr(foe, "difficulty"):  # a TA: magic pays only once the attack is high
        return answer_to_trick(me, foe) or ("magic" if me.get_attack() >= 20 else "attack")
    if (foe.current_hp - me.get_attack() + foe.get_defense()) * 100 >= foe.max_hp * FRENZY_PERCENT:
        return "attack"
    return "magic" if any(buff.name == "Focus" for buff in me.buffs) else "attack_up"


def buy_nothing(campaign: Campaign) -> None:
    """Walk past the shop."""
    pass


def buy_on_impulse(campaign: Campaign) -> None:
    """Take any upgrade as soon as it is affordable, cheapest first."""
    player = campaign.player
    for ware in sorted(GEAR, key=lambda ware: ware.price):
        worn = player.equipped_weapon if ware in WEAPONS else player.equipped_armor
        if worn is None or ware.price > worn.price:
            campaign.buy(ware)


def buy_with_a_plan(campaign: Campaign) -> None:
    """Get by on the cheapest weapon, then meet the Boss with the best that the savings buy."""
    if campaign.stage == 0:
        campaign.buy(WEAPONS[0])
    if campaign.stage == STAGES - 1:
        any(map(campaign.buy, reversed(WEAPONS)))
        any(map(campaign.buy, reversed(ARMORS)))


def play_campaign(cast: Cast, strategy: Strategy, shopper: Shopper, rng: Random) -> Campaign:
    """Play to the end, with `shopper` in the shop and `strategy` in the fights."""
    campaign = Campaign(cast, rng)
    while not campaign.over:
        if campaign.shopping:
            shopper(campaign)
        campaign.play(strategy(*campaign.battle.fighters))
    return campaign


def beats_ta(cast: Cast, stage: int, strategy: Strategy, rng: Random) -> bool:
    """Whether a player with the usual level and gear for this stage wins its fight."""
    level, weapon, armor = USUAL_KIT[stage]
    player = cast.veteran("Student", level, WEAPONS[weapon], ARMORS[armor])
    battle = Battle(player, cast.foe(stage, rng))
    while not battle.history["outcome"]:
        battle.exchange(strategy(*battle.fighters))
    return battle.history["outcome"] == "won"


def quickest_win(player: Any, boss: Any) -> list[Action] | None:
    """The fewest moves that beat a foe who leaves nothing to chance, or None if no moves do.

    A breadth-first search. Of two ways to one situation, only the one with more HP is followed.
    """
    most_hp: dict[object, int] = {}
    frontier: list[tuple[Any, Any, list[Action]]] = [(player, boss, [])]
    while frontier:
        reached = {}
        for before, boss_before, moves in frontier:
            before = _clone(before)
            before.update_buffs()
            for action in PLAYER_ACTIONS:
                if action == "potion" and not before.potions:
                    continue
                me, foe = _clone(before), _clone(boss_before)
                perform(action, me, foe)
                if not foe.is_alive():
                    return [*moves, action]
                foe.update_buffs()
                foe.choose_action(me)
                situation = (me.potions, foe.current_hp, _lasting(me), _lasting(foe))
                if me.current_hp > most_hp.get(situation, 0):
                    most_hp[situation] = me.current_hp
                    for fewer in range(me.potions):  # and having fewer potions is no better
                        poorer = (fewer, *situation[1:])
                        most_hp[poorer] = max(most_hp.get(poorer, 0), me.current_hp)
                    reached[situation] = (me, foe, [*moves, action])
        frontier = list(reached.values())
    return None


def _clone(fighter: Any) -> Any:
    # Several times quicker than deepcopy, and only buffs are changed in place.
    twin = object.__new__(type(fighter))
    vars(twin).update(vars(fighter), buffs=[buff.copy() for buff in fighter.buffs])
    return twin


def _lasting(fighter: Any) -> tuple[tuple[str, int], ...]:
    """The buffs that will outlive the next ageing. Frenzy outlasts any fight, so its count is moot."""
    return tuple((buff.name, min(buff.duration, 99)) for buff in fighter.buffs if buff.duration > 1)
