"""Ways to play, for simulations and lectures."""

from collections.abc import Callable
from random import Random
from typing import Any

from lambda_arena.battle import Action, Strategy
from lambda_arena.campaign import ARMORS, GEAR, STAGES, WEAPONS, Campaign, Cast

Shopper = Callable[[Campaign], None]


def at_random(rng: Random) -> Strategy:
    actions: list[Action] = ["attack", "magic", "potion", "attack_up", "defense_up"]
    return lambda me, foe: rng.choice(actions)


def thoughtful(me: Any, foe: Any) -> Action:
    """Drink when low. Wear the Boss down to the brink of its frenzy, focus, then burst."""
    if any(buff.name == "Frenzy" for buff in foe.buffs):
        return "magic"
    if me.potions and me.current_hp < 35:
        return "potion"
    if hasattr(foe, "difficulty"):  # a TA: magic pays only once the attack is high
        return "magic" if me.get_attack() >= 20 else "attack"
    if (foe.current_hp - me.get_attack() + foe.get_defense()) * 10 >= foe.max_hp * 7:
        return "attack"
    return "magic" if any(buff.name == "Focus" for buff in me.buffs) else "attack_up"


def buy_nothing(campaign: Campaign) -> None:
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
    campaign = Campaign(cast, rng)
    while not campaign.over:
        if campaign.shopping:
            shopper(campaign)
        campaign.play(strategy(*campaign.battle.fighters))
    return campaign
