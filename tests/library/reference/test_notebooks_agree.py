"""Each answer stands twice, in the library and in its source notebook. The two play alike."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from helpers import answers_of, source_notebook
from lambda_arena import Armor, Weapon
from lambda_arena.reference import rpsls
from lambda_arena.reference.character import Character
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg.battle import fight
from lambda_arena.rpsls.match import WEAPONS, play_round

MOVES = ["attack", "magic", "heal", "attack_up", "defense_up"]


@given(st.integers(0, 10**6))
def test_the_notebooks_character_equals_the_librarys(seed):
    def play(kind):
        rng = Random(seed)
        fighters = [
            kind(n, rng.randint(1, 150), rng.randint(0, 40), rng.randint(-5, 20)) for n in "AB"
        ]
        return fight(*fighters, *[lambda me, foe: rng.choice(MOVES)] * 2, turn_limit=60)

    assert play(answers_of(source_notebook("character"))["Character"]) == play(Character)


@given(st.integers(0, 10**6))
def test_the_notebooks_player_and_boss_equal_the_librarys(seed):
    def play(player_class, boss_class):
        rng, player = Random(seed), player_class("P")
        said = [player.add_experience(rng.randint(0, 200)) for _ in range(4)]
        said += [player.spend_gold(rng.randint(0, 50)) for _ in range(3)]
        if rng.random() < 0.8:
            player.equip_weapon(Weapon("W", rng.randint(0, 30)))
            player.equip_armor(Armor("A", rng.randint(0, 60)))
        history = fight(player, boss_class(), lambda me, foe: rng.choice([*MOVES, "potion"]))
        return said, history, player.gold, player.experience, player.potions

    model = answers_of(source_notebook("player_boss"))
    assert play(model["Player"], model["Boss"]) == play(Player, Boss)


def test_the_notebooks_rpsls_equals_the_librarys():
    model = answers_of(source_notebook("rpsls"))
    assert {model["random_computer_choice"]() for _ in range(500)} == set(WEAPONS)
    assert {rpsls.random_computer_choice() for _ in range(500)} == set(WEAPONS)
    for number, human in enumerate(WEAPONS):
        assert model["choice_to_number"](human) == rpsls.choice_to_number(human)
        assert model["number_to_choice"](number) == rpsls.number_to_choice(number)
        for computer in WEAPONS:
            ours = play_round(rpsls.choice_result, human, computer)
            assert play_round(model["choice_result"], human, computer) == ours
