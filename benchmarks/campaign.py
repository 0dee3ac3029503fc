"""How often each way of playing wins the campaign, and each TA: python benchmarks/campaign.py [RUNS]"""

import sys
from random import Random

from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg import strategies
from lambda_arena.rpg.battle import always
from lambda_arena.rpg.campaign import TAS, Cast


def main(runs: int) -> None:
    cast = Cast(Player, Boss, TA)
    shoppers = [strategies.buy_nothing, strategies.buy_on_impulse, strategies.buy_with_a_plan]
    plays = {
        "attack only": always("attack"),
        "magic only": always("magic"),
        "at random": strategies.at_random(Random(0)),
        "thoughtful": strategies.thoughtful,
    }
    print(f"{'':12}", *(f"{shopper.__name__:>16}" for shopper in shoppers))
    for name, play in plays.items():
        wins = [
            sum(
                strategies.play_campaign(cast, play, shopper, Random(seed)).won
                for seed in range(runs)
            )
            for shopper in shoppers
        ]
        print(f"{name:12}", *(f"{count / runs:16.1%}" for count in wins))

    plays["attack+answer"] = strategies.attack_and_answer
    print(f"\n{'':14}", *(f"{name:>13}" for name, _ in TAS))
    for name, play in plays.items():
        wins = [
            sum(strategies.beats_ta(cast, stage, play, Random(seed)) for seed in range(runs))
            for stage in range(len(TAS))
        ]
        print(f"{name:14}", *(f"{count / runs:13.1%}" for count in wins))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
