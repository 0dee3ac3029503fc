from random import Random

import pytest

from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg import strategies
from lambda_arena.rpg.battle import always
from lambda_arena.rpg.campaign import ARMORS, WEAPONS, Cast

CAST = Cast(Player, Boss, TA)


def test_thought_wins_the_campaign_and_attacking_alone_loses():
    def wins(strategy, shopper):
        return sum(
            strategies.play_campaign(CAST, strategy, shopper, Random(s)).won for s in range(30)
        )

    for shopper in (strategies.buy_on_impulse, strategies.buy_with_a_plan):
        assert wins(strategies.thoughtful, shopper) >= 25
        assert wins(always("attack"), shopper) <= 5


@pytest.mark.parametrize("stage", range(5))
def test_each_ta_beats_attacking_alone_and_loses_to_the_move_that_fits(stage):
    def wins(strategy):
        return sum(strategies.beats_ta(CAST, stage, strategy, Random(s)) for s in range(20))

    assert wins(always("attack")) <= 2
    assert wins(strategies.attack_and_answer) >= 18


def test_the_usual_kit_is_what_a_campaign_brings():
    kits = []

    def shop(campaign):
        strategies.buy_on_impulse(campaign)
        player = campaign.player
        gear = WEAPONS.index(player.equipped_weapon), ARMORS.index(player.equipped_armor)
        kits.append((player.level, *gear))

    strategies.play_campaign(CAST, strategies.thoughtful, shop, Random(0))
    assert tuple(kits[:5]) == strategies.USUAL_KIT


def test_a_trick_leaves_the_class_of_the_ta_as_it_was():
    foe = Cast(Player, Boss, lambda *arguments: TA(*arguments)).foe(0, Random(0))
    assert isinstance(foe, TA)
    assert (foe.trick, foe.max_hp) == ("syntax", 65)
    assert not hasattr(TA("TA", 1, foe.own_buff, Random(0)), "trick")
