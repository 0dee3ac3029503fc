"""The worked examples and the invariants of the rules."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lambda_arena import Armor, Buff, Equipment, Weapon
from lambda_arena.reference import rpsls
from lambda_arena.reference.character import Character
from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpsls.match import WEAPONS, play_round, rightful_winner


@pytest.mark.parametrize(
    ("item", "shown"),
    [
        (Buff("Exhaustion", -5, -3, 2), "Exhaustion: ATK -5, DEF -3 (2 turns)"),
        (Buff("Guard", defense_bonus=8), "Guard: DEF +8 (3 turns)"),
        (Buff("Calm"), "Calm: No effect (3 turns)"),
        (Weapon("Sword", 10), "Sword (ATK +10)"),
        (Armor("Shield", 8), "Shield (DEF +8)"),
    ],
)
def test_items_are_shown(item, shown):
    assert str(item) == shown
    assert isinstance(item, Buff | Equipment)


def test_a_copied_buff_ages_alone():
    buff = Buff("Rage", 5, duration=2)
    copy = buff.copy()
    assert [copy.decrease_duration() for _ in range(3)] == [False, True, True]
    assert buff.duration == 2


def test_character_examples():
    hero = Character("Hero", 100, 20, 10)
    assert (hero.take_damage(25), hero.current_hp) == (15, 85)
    hero.current_hp = 50
    assert (hero.heal(30), hero.current_hp) == (30, 80)
    hero.buffs = [Buff("Rage", 5, duration=1), Buff("Guard", 0, 3, duration=2)]
    assert (hero.get_attack(), hero.get_defense()) == (25, 13)
    hero.update_buffs()
    assert [buff.name for buff in hero.buffs] == ["Guard"]
    hero.update_buffs()
    assert hero.buffs == []


def test_attack_examples():
    mage, goblin = Character("Mage", 80, 15, 5), Character("Goblin", 50, 8, 2)
    assert mage.basic_attack(Character("Goblin", 50, 8, 2)) == "Mage attacks Goblin for 13 damage!"
    assert mage.magic_attack(goblin) == "Mage uses magic attack on Goblin for 20 damage!"
    assert goblin.current_hp == 30
    assert list(map(str, mage.buffs)) == ["Exhaustion: ATK -5, DEF -3 (2 turns)"]


def test_player_examples():
    player = Player("Student")
    player.equip_weapon(Weapon("Sword", 10))
    player.equip_armor(Armor("Shield", 8))
    assert (player.get_attack(), player.get_defense()) == (25, 13)
    assert (player.spend_gold(30), player.gold) == (True, 20)
    player.current_hp = 40
    assert player.use_potion() == "Used a potion! Restored 50 HP."
    assert (player.current_hp, player.potions) == (90, 2)
    player.current_hp = 80
    assert player.add_experience(60) == "Level Up! You are now level 2!"
    assert (player.current_hp, player.experience) == (120, 10)


def test_a_big_award_grants_every_level():
    player = Player("Student")
    assert player.add_experience(310) == "Level Up! You are now level 4!"
    assert (player.experience, player.max_hp) == (10, 160)


def test_boss_example():
    boss, player = Boss(), Player("Student")
    boss.current_hp = 210
    assert boss.choose_action(player) == "Professor Lambda attacks Student for 20 damage!"
    boss.current_hp = 200
    assert boss.choose_action(player) == "Professor Lambda enters a frenzy! (ATK +40, DEF -20)"
    assert player.current_hp == 80
    line = boss.choose_action(player)
    assert line == "Professor Lambda uses magic attack on Student for 80 damage!"
    assert not player.is_alive()


def test_a_ta_buffs_first_then_mostly_attacks():
    ta, target = TA("TA", 3, Buff("Rigour", 5, 5), Random(0)), Character("Wall", 10**9, 0, 0)
    assert (ta.max_hp, ta.base_attack, ta.base_defense) == (95, 17, 5)
    assert (ta.exp_reward, ta.gold_reward) == (60, 65)
    assert ta.choose_action(target) == "TA casts Rigour!"
    assert 250 < sum("magic" in ta.choose_action(target) for _ in range(1000)) < 350


@given(
    st.integers(1, 300),
    st.integers(-20, 40),
    st.lists(st.tuples(st.booleans(), st.integers(0, 200))),
)
def test_hp_stays_in_range_and_amounts_are_true(max_hp, defense, events):
    hero = Character("Hero", max_hp, 10, defense)
    for is_hit, amount in events:
        before = hero.current_hp
        change = -hero.take_damage(amount) if is_hit else hero.heal(amount)
        assert hero.current_hp - before == change
        assert change <= 0 if is_hit else 0 <= change <= amount
        assert 0 <= hero.current_hp <= max_hp


@given(st.sampled_from(WEAPONS))
def test_rpsls_is_balanced(weapon):
    rounds = [play_round(rpsls.choice_result, weapon, other) for other in WEAPONS]
    points = Counter((each["human_points"], each["computer_points"]) for each in rounds)
    assert points == {(1, 0): 2, (0, 1): 2, (0, 0): 1}
    assert rpsls.number_to_choice(rpsls.choice_to_number(weapon)) == weapon


def test_the_arithmetic_agrees_with_the_verbs():
    for human, computer in product(WEAPONS, repeat=2):
        result = play_round(rpsls.choice_result, human, computer)
        assert bool(result["human_points"]) == (rightful_winner(human, computer) == "human")
