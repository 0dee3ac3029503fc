"""A game never says what is false: a wrong answer is named, or nothing shown contradicts it."""

import json
from random import Random

import pytest

from arena_grader.course.synthetic import Answer, catalogue, solve, unfinished
from helpers import answers_of, mistake
from lambda_arena import panels
from lambda_arena.checks.playing import BrokenCode, playing
from lambda_arena.reference.enemies import TA
from lambda_arena.rpg.battle import Battle
from lambda_arena.rpg.campaign import ARMORS, WEAPONS, Campaign, Cast
from lambda_arena.rpg.panels import scene
from lambda_arena.rpg.recording import record
from lambda_arena.rpg.replay import replay_all


def lies_about_the_last_exchange(battle, gear=(0, 0)):
    """Compare the stats, the chips and the log with each other, as a reader would."""
    turns = battle.history["turns"]
    for number in range(max(len(turns) - 2, 0), len(turns)):
        turn, earlier = (
            turns[number],
            turns[number - 1]["after"] if number else battle.history["start"],
        )
        actor = turn["actor"]
        counted_down = [buff["duration"] - 1 for buff in earlier[actor]["buffs"]]
        if sorted(filter(None, counted_down)) != sorted(
            buff["duration"] for buff in turn["before"][actor]["buffs"]
        ):
            yield "a chip did not count down"
        for side, (fighter, state) in enumerate(zip(battle.fighters, turn["after"], strict=True)):
            for stat, worn in zip(("attack", "defense"), (0, 0) if side else gear, strict=True):
                chips = sum(buff[f"{stat}_bonus"] for buff in state["buffs"])
                if state[stat] != getattr(fighter, f"base_{stat}") + chips + worn:
                    yield f"{stat} is not the sum of what is shown"
            if not 0 <= state["hp"] <= state["max_hp"]:
                yield "HP is off the bar"
        said = [int(word) for word in turn["line"].split() if word.isdigit()]
        changes = [
            abs(a["hp"] - b["hp"]) for a, b in zip(turn["before"], turn["after"], strict=True)
        ]
        if said and said[0] not in changes:
            yield f"{turn['line']} is not what happened"
        if "enters a frenzy" in turn["line"] and turn["effect"] != "frenzy":
            yield "no frenzy was entered"


def lies_in_a_duel(code):
    battle = Battle(code["Character"]("Mage", 90, 15, 5), code["Character"]("Goblin", 70, 12, 9))
    for action in [
        "attack",
        "heal",
        "attack_up",
        "defense_up",
        "magic",
        "magic",
        "heal",
        "attack",
        "magic",
        "attack",
    ]:
        if not battle.history["outcome"]:
            battle.exchange(action, lambda me, foe, action=action: action)
            yield from lies_about_the_last_exchange(battle)


def lies_in_a_campaign(code):
    game = Campaign(Cast(code["Player"], code["Boss"], TA), Random(0))
    player = game.player
    for gold, ware in [(25, WEAPONS[0]), (19, ARMORS[0]), (50, ARMORS[0])]:
        player.gold = gold
        bought = game.buy(ware)
        if (bought, player.gold) != (
            (True, gold - ware.price) if gold >= ware.price else (False, gold)
        ):
            yield "the shop and the purse disagree"
    earned = 0
    for amount in (40, 10, 60, 70):
        level, line = player.level, player.add_experience(amount)
        earned += amount
        if bool(line) != (player.level > level) or not 0 <= player.experience < 50 * player.level:
            yield "the banner or the XP bar is off"
        if earned != player.experience + 25 * player.level * (player.level - 1):
            yield "the XP on show is not what was earned"
    battle = Battle(player, boss := code["Boss"]())
    for action in [
        "attack",
        "potion",
        "attack_up",
        "magic",
        "magic",
        "magic",
        "potion",
        "potion",
        "potion",
        "attack",
    ]:
        if battle.history["outcome"]:
            break
        potions, player.current_hp = player.potions, player.max_hp - 10
        battle.exchange(action)
        yield from lies_about_the_last_exchange(battle, gear=(3, 2))
        has_none_left = "no potion left" in battle.history["turns"][-2]["line"]
        if action == "potion" and (has_none_left, player.potions) != (
            not potions,
            max(potions - 1, 0),
        ):
            yield "the potions are miscounted"
        is_frenzied = "la-frenzy" in scene.stage(battle.history, ("hero", "boss"), "en")
        if not battle.history["outcome"] and is_frenzied != (boss.current_hp < 210):
            yield "the scene and the 70% line disagree"


@pytest.mark.parametrize(
    ("assignment", "lies_in"), [("character", lies_in_a_duel), ("player_boss", lies_in_a_campaign)]
)
def test_each_wrong_answer_is_named_or_not_contradicted(built, assignment, lies_in):
    failures, named = [], 0
    for answer in catalogue(assignment):
        code = answers_of(solve(built, assignment, [answer]))
        try:
            with playing():
                failures += [(answer, lie) for lie in lies_in(code)]
        except BrokenCode as broken:
            named += 1
            if not (answer.mistake and answer.target in broken.reason.en):
                failures.append((answer, broken.reason.en))
    assert failures == []
    assert named > len(catalogue(assignment)) / 2


@pytest.mark.parametrize(
    ("answer", "buttons", "words"),
    [
        (
            mistake("player_boss", "gold-exact"),
            "buy-potion buy-Hoodie",
            "Player.spend_gold returned False for a price of 20, with 20 gold",
        ),
        (
            Answer("Player.use_potion", "self.potions -= 1\nprint('Used a potion!')"),
            "next_fight potion",
            "Player.use_potion returned None when potions was 3",
        ),
    ],
)
def test_the_campaign_names_the_method_instead(built, answer, buttons, words):
    code = answers_of(solve(built, "player_boss", [answer]))
    panel = panels.campaign(code["Player"], code["Boss"], TA)
    for name in buttons.split():
        panel.buttons[name].click()
    assert words in panel.message.value


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (unfinished("Player.spend_gold"), "Player.spend_gold is not written yet"),
        (unfinished("Player.add_experience"), "Player.add_experience is not written yet"),
        (
            mistake("player_boss", "gold-exact"),
            "With gold = 30, after Player.spend_gold(30), return",
        ),
        (
            Answer("Player.use_potion", 'return f"Used a potion! Restored {self.heal(50)} HP."'),
            "potions should be 2, but is 3",
        ),
        (Answer("Player.use_potion", "self.potions -= 1\nself.heal(50)"), "but is 'None'"),
    ],
)
def test_the_replay_gives_no_tick_to_a_wrong_player(built, answer, words):
    code = answers_of(solve(built, "player_boss", [answer]))
    view = panels.replay(Player=code["Player"], Boss=code["Boss"])
    assert words in repr(view)
    assert "✓" not in view._repr_html_()


def test_the_replay_gives_a_tick_to_each_right_player(built):
    for answer in (each for each in catalogue("player_boss") if not each.mistake):
        code = answers_of(solve(built, "player_boss", [answer]))
        assert replay_all(Player=code["Player"], Boss=code["Boss"])[0].is_same, answer


def test_the_build_waives_an_audit_whose_rule_the_course_has_changed(built):
    on_credit = Answer("Player.spend_gold", "self.gold = max(self.gold - amount, 0)\nreturn True")
    for answers, waived in [([], []), ([on_credit], ["Player.spend_gold"])]:
        files = record(answers_of(solve(built, "player_boss", answers)))
        assert json.loads(files["text/numbers.json"])["waived_audits"] == waived
