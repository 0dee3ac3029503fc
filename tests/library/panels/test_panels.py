"""The panels, clicked without a browser."""

import gc
import os
import re
import subprocess
import sys
from html import unescape

import ipywidgets
import pytest
from matplotlib.figure import Figure

from arena_grader.course.synthetic import Answer, solve, unfinished
from helpers import answers_of, mistake
from lambda_arena import panels
from lambda_arena.reference import rpsls
from lambda_arena.reference.character import Character
from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg import strategies


def click(panel, *names):
    for name in names:
        panel.buttons[name].click()
    return unescape(panel.message.value)


def panel_for(built, assignment, *answers):
    code = answers_of(solve(built, assignment, answers))
    if assignment == "character":
        return panels.duel(code["Character"])
    if assignment == "player_boss":
        return panels.campaign(code["Player"], code["Boss"], TA)
    return panels.rpsls(code["choice_result"], code["random_computer_choice"])


def test_the_log_explains_each_number_in_both_languages():
    panel = panels.duel(Character)
    click(panel, "magic")
    assert "22 - 2 defense = 20" in panel.log.value
    assert "Exhaustion · 1 left" in panel.stage.value
    click(panel, "language")
    assert "22 - 防御 2 = 20" in panel.log.value
    assert panel.buttons["attack"].description == "攻击"


def test_undo_restart_and_the_seed_repeat_a_fight():
    panel = panels.arena(Player, Boss, TA, seed=3)
    panel.opponent.value = 4
    click(panel, *["attack"] * 3)
    history, picture = panel.history, panel.picture.value
    click(panel, "undo", "undo")
    assert panel.picture.value != picture
    click(panel, "attack", "attack")
    assert (panel.history, panel.picture.value) == (history, picture)
    click(panel, "language", "language")
    assert panel.history == history
    click(panel, "restart")
    click(panel, *["attack"] * 3)
    assert panel.history == history


def test_a_finished_fight_says_so():
    panel = panels.arena(Player, Boss, TA)
    click(panel, *["attack"] * 5)
    assert "la-frenzy" in panel.stage.value
    assert "is over" in click(panel, *["attack"] * 5)
    assert "Defeated" in panel.stage.value


def test_the_campaign_can_be_won_by_its_buttons(built):
    panel = panel_for(built, "player_boss")
    assert "Not enough gold" in click(panel, "buy-Compiler")
    assert "already" in click(panel, "buy-Pencil", "buy-Pencil")
    while not panel.game.over:
        if panel.game.shopping:
            click(panel, *["buy-Compiler", "buy-Lab"] * (panel.game.stage == 5), "next_fight")
        assert click(panel, strategies.thoughtful(*panel.game.battle.fighters)) == ""
    assert "You pass" in panel.stage.value
    assert "la-won" in panel.stage.value
    for fact in ("Level 5", "XP 0 / 250", "HP 180 / 180"):
        assert fact in panel.stage.value


def test_clicks_too_many_neither_buy_nor_skip_the_shop():
    panel = panels.campaign(Player, Boss, TA)
    click(panel, "next_fight", "next_fight", "attack", "defense_up")
    assert "press To battle" in click(panel, *["attack", "attack", "defense_up"] * 5)
    assert (panel.game.stage, panel.game.shopping, panel.game.player.gold) == (1, True, 85)
    assert panel.history["turns"] == []


def test_the_shop_sells_nothing_useless():
    panel = panels.campaign(Player, Boss, TA)
    panel.game.player.gold = 200
    assert "better than that" in click(panel, "buy-Ruler", "buy-Pencil")
    assert "better than that" in click(panel, "buy-Lab", "buy-Hoodie")
    assert "already full" in click(panel, "buy-rest")
    assert panel.game.player.gold == 200 - 60 - 45
    panel.game.player.current_hp -= 1
    assert click(panel, "buy-rest") == ""
    assert panel.game.player.current_hp == 100


def test_an_empty_potion_button_costs_no_turn():
    panel = panels.arena(Player, Boss, TA)
    assert "no potion left" in click(panel, *["potion"] * 4)
    assert len(panel.history["turns"]) == 6


def test_undo_takes_back_a_restart_and_a_changed_setting():
    panel = panels.arena(Player, Boss, TA)
    assert "no move to undo" in click(panel, "restart", "undo")
    click(panel, "attack")
    stage = panel.stage.value
    assert "Undo brings" in click(panel, "restart")
    click(panel, "restart", "undo")
    assert panel.stage.value == stage
    panel.opponent.value, panel.level.value = 1, 3
    click(panel, "undo")
    assert (panel.stage.value, panel.opponent.value, panel.level.value) == (stage, 5, 1)


def test_the_stats_on_show_are_the_ones_that_the_next_exchange_uses():
    panel = panels.arena(Player, Boss, TA)
    panel.level.value = 6
    for move in ("attack_up", "defense_up", "potion", "magic", "potion", "attack", "attack"):
        shown = [int(n) for n in re.findall(r"<span>(?:ATK|DEF) (-?\d+)", panel.stage.value)]
        click(panel, move)
        mine, reply = panel.history["turns"][-2:]
        player, foe = mine["before"]
        assert shown == [
            player["attack"],
            player["defense"],
            reply["before"][1]["attack"],
            foe["defense"],
        ]
    assert "Frenzy · ATK +40, DEF -20" in panel.stage.value


def test_each_ta_has_a_portrait_and_tells_its_trick(built):
    code = answers_of(solve(built, "player_boss"))
    panel = panels.arena(code["Player"], code["Boss"], TA)
    portraits = set()
    for stage, move in enumerate(["+8 DEF", "Magic", "Attack and Magic", "+8 ATK", "Potion"]):
        panel.opponent.value = stage
        assert f"{move}</b>" in panel.stage.value
        portraits.add(re.findall("<svg.*?</svg>", panel.stage.value)[1])
        assert click(panel, "attack", "attack") == ""
        assert "check take_damage" not in panel.log.value
    assert len(portraits) == 5


def test_the_random_opponent_throws_anew_after_a_restart():
    panel = panels.rpsls(rpsls.choice_result, rpsls.random_computer_choice)

    def throws():
        click(panel, *["rock"] * 6)
        return [each["computer"] for each in panel.game.rounds]

    first = throws()
    click(panel, "restart")
    assert throws() != first
    panel.seed.value = 0
    assert throws() == first


def test_a_panel_follows_the_language_of_the_course(monkeypatch):
    monkeypatch.setattr("lambda_arena.text.setting.course_language", lambda: "zh")
    monkeypatch.setattr("lambda_arena.panels.panel.course_language", lambda: "zh")
    panel = panels.campaign(Player, Boss, TA)
    click(panel, "next_fight", "attack", "defense_up")
    assert "language" not in panel.buttons
    assert not re.search("[A-Za-z]", re.sub("<.*?>", "", panel.stage.value + panel.log.value))
    assert panels.duel(Character, language="en").buttons["attack"].description == "Attack"


def test_two_replays_that_stop_for_one_reason_give_it_once(built):
    code = answers_of(solve(built, "character", [unfinished("Character.get_attack")]))
    assert panels.replay(Character=code["Character"])._repr_html_().count("is not written") == 1
    assert panels.replay(Character=Character)._repr_html_().count("<img") == 2


@pytest.mark.parametrize(
    ("assignment", "target", "button"),
    [
        ("character", "Character.take_damage", "attack"),
        ("player_boss", "Player.spend_gold", "buy-Pencil"),
        ("rpsls", "random_computer_choice", "rock"),
    ],
)
@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("raise NotImplementedError", "is not written yet"),
        ("return 1 / 0", "raised ZeroDivisionError"),
        ("pass", "returned None"),
        ("return '<b>'", "returned '<b>'"),
        ("while True: pass", "never finished"),
        ("input()", "raised InputAsked"),
        ("raise SystemExit", "raised SystemExit"),
    ],
)
def test_broken_code_is_named_and_the_panel_lives(
    built, assignment, target, button, body, complaint
):
    panel = panel_for(built, assignment, Answer(target, body))
    before = panel.stage.value
    assert f"{target} {complaint}" in click(panel, button)
    assert "<b>" not in panel.message.value
    assert panel.stage.value == before
    assert click(panel, "restart") == ""


def test_a_nested_result_and_a_spoilt_attribute_are_blamed_on_their_own_method(built):
    panel = panel_for(
        built, "character", Answer("Character.heal", "self.current_hp += 99\nreturn 99")
    )
    assert "Character.heal left current_hp as 179" in click(panel, "heal")
    panel = panel_for(built, "character", unfinished("Character.get_defense"))
    assert "Character.get_defense is not written" in click(
        panel, "attack", "undo", "language", "language"
    )


def test_a_hint_shows_with_its_code_set_as_code(built):
    panel = panel_for(built, "character", Answer("Character.heal", "current_hp += 1\nreturn 1"))
    assert "<code>self." in click(panel, "heal")


def test_a_wrong_winner_is_pointed_out(built):
    inverted = mistake("rpsls", "winner-inverted")
    panel = panel_for(built, "rpsls", inverted)
    assert "got this wrong" in click(panel, "rock") + click(panel, "paper") + click(panel, "spock")


def test_the_learning_opponent_punishes_a_habit():
    panel = panels.rpsls(rpsls.choice_result, rpsls.random_computer_choice)
    panel.opponent.value = 1
    assert click(panel, *["rock", "lizard", "paper"] * 10) == ""
    assert sum(each["computer_points"] for each in panel.game.rounds) >= 24
    assert rpsls.HUMAN_SCORE == rpsls.COMPUTER_SCORE == 0


def test_a_name_holding_html_stays_text():
    panel = panels.duel(Character, names=("<img src=x onerror=alert(1)>", "$\\oops$"))
    for _ in range(2):
        assert click(panel, "attack", "language") == ""
        assert "<img" not in panel.stage.value + panel.log.value
        assert "&lt;img" in panel.log.value


def test_rerunning_leaks_no_widget_or_figure():
    def census():
        panels.arena(Player, Boss, TA).buttons["attack"].click()
        gc.collect()
        figures = sum(type(each) is Figure for each in gc.get_objects())
        return len(ipywidgets.widgets.widget._instances), figures

    assert census() == census() == census()


def test_without_a_kernel_a_picture_shows():
    bundle = panels.duel(Character)._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG")


def test_grading_skips_panels_and_plots_and_their_libraries():
    code = (
        "import sys; from lambda_arena import panels, plots\n"
        "print(panels.duel(None), panels.replay(), plots.weapon_wheel(),"
        " {'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    environment = os.environ | {"NBGRADER_EXECUTION": "autograde"}
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert said.strip() == "None None None set()"


def test_an_english_course_shows_no_chinese(monkeypatch):
    for module in ("text.setting", "text.words", "panels.panel", "plots.canvas"):
        monkeypatch.setattr(f"lambda_arena.{module}.course_language", lambda: "en")
    match = panels.rpsls(rpsls.choice_result, rpsls.random_computer_choice)
    for panel in (
        panels.duel(Character),
        panels.campaign(Player, Boss, TA),
        match,
        panels.hand_in(),
    ):
        waiting = [panel.widget]
        while waiting:
            widget = waiting.pop()
            waiting += getattr(widget, "children", ())
            value = getattr(widget, "value", "")
            words = bytes(value).decode() if isinstance(value, bytes | memoryview) else value
            assert not re.search("[\u4e00-\u9fff]", f"{words} {getattr(widget, 'description', '')}")


@pytest.mark.parametrize(
    ("assignment", "target", "button"),
    [
        ("character", "Character.heal", "heal"),
        ("player_boss", "Player.spend_gold", "buy-Pencil"),
        ("rpsls", "random_computer_choice", "rock"),
    ],
)
def test_a_print_shows_even_from_a_move_that_fails(built, assignment, target, button):
    panel = panel_for(built, assignment, Answer(target, "print('<here>')\nreturn 1 / 0"))
    click(panel, button)
    assert "&lt;here&gt;" in panel.output.value
    click(panel, "restart")
    assert panel.output.value == ""


def test_a_print_shows_in_the_replay(built):
    code = answers_of(solve(built, "character", [Answer("Character.heal", "print('<here>')")]))
    assert "&lt;here&gt;" in panels.replay(Character=code["Character"])._repr_html_()
