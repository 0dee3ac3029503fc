import json
from random import Random

import pytest

from lambda_arena import Buff, Weapon
from lambda_arena.reference.character import Character
from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg.battle import Battle, always, fight, hp_series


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
