from random import Random

from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg import strategies
from lambda_arena.rpg.battle import always
from lambda_arena.rpg.campaign import Cast

CAST = Cast(Player, Boss, TA)


def test_thought_wins_the_campaign_and_attacking_alone_loses():
    def wins(strategy, shopper):
        return sum(
            strategies.play_campaign(CAST, strategy, shopper, Random(s)).won for s in range(30)
        )

    for shopper in (strategies.buy_on_impulse, strategies.buy_with_a_plan):
        assert wins(strategies.thoughtful, shopper) >= 25
        assert wins(always("attack"), shopper) <= 5
