import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import answers_of, source_notebook
from lambda_arena import Armor, Buff, Weapon
from lambda_arena.battle import Battle, always, fight, hp_series
from lambda_arena.match import WEAPONS, play_round
from lambda_arena.reference import rpsls
from lambda_arena.reference.character import Character
from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player

MOVES = ["attack", "magic", "heal", "attack_up", "defense_up"]


def test_the_player_moves_first_and_the_history_is_plain_data():
    history = fight(Character("Mage", 80, 15, 5), Character("Goblin", 26, 8, 2))
    assert json.loads(json.dumps(history)) == history
    assert history["outcome"] == "won"
    assert hp_series(history, 0) == [80, 80, 77, 77]
    assert hp_series(history, 1) == [26, 13, 13, 0]


def test_a_fighter_ages_its_own_buffs_as_its_turn_starts():
    battle = Battle(Character("Mage", 80, 15, 5), Character("Wall", 999, 0, 0))
    battle.step(always("attack_up"))
    sent = [battle.step(always("attack"))["sent"] for _ in range(6)]
    assert sent[1::2] == [23, 23, 15]


def test_a_harmless_fight_is_a_draw_and_then_over():
    battle = Battle(Character("A", 10, 1, 5), Character("B", 10, 1, 5), turn_limit=2)
    battle.step(always("attack"))
    battle.step(always("attack"))
    assert battle.history["outcome"] == "draw"
    with pytest.raises(ValueError, match="over"):
        battle.step(always("attack"))


def test_a_seed_repeats_a_fight():
    def play(seed):
        return fight(Player("P"), TA("TA", 3, Buff("Rigour", 5, 5), Random(seed)))

    assert play(1) == play(1) != play(2)


def test_the_bosss_turns_are_named_for_what_they_did():
    player = Player("P")
    player.equip_weapon(Weapon("Sword", 45))
    effects = [turn["effect"] for turn in fight(player, Boss())["turns"][1::2]]
    assert effects == ["attack", "frenzy", "magic"]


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
