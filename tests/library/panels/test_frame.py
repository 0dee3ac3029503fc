"""A panel's life in a notebook: cells that run again, and code that changes."""

import re
from types import SimpleNamespace

import pytest
from IPython.core.events import EventManager, available_events

from arena_grader.course.synthetic import solve, unfinished
from helpers import answers_of
from lambda_arena import panels
from lambda_arena.panels import frame
from lambda_arena.reference.enemies import TA
from lambda_arena.rpg import strategies


@pytest.fixture
def notebook(monkeypatch):
    """A stand-in for IPython. `run(**names)` runs a cell that defines these names."""
    shell = SimpleNamespace(user_ns={}, execution_count=1)
    shell.events = EventManager(shell, available_events)

    def run(**names):
        shell.user_ns.update(names)
        shell.execution_count += 1
        shell.events.trigger("post_run_cell", SimpleNamespace(info=SimpleNamespace(raw_cell="")))

    def campaign():
        run()
        return panels.campaign(shell.user_ns["Player"], shell.user_ns["Boss"], TA)

    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    monkeypatch.setattr(frame, "_open", {})
    return SimpleNamespace(run=run, campaign=campaign)


def classes(built, *answers):
    code = answers_of(solve(built, "player_boss", answers))
    return {name: code[name] for name in ("Player", "Boss")}


def play(panel, until):
    while not (until(panel.game) or "mended" in panel.message.value):
        if panel.game.shopping:
            for name in ["buy-Pencil", *["buy-Compiler", "buy-Lab"] * (panel.game.stage == 5)]:
                panel.buttons[name].click()
            panel.buttons["next_fight"].click()
        panel.buttons[strategies.thoughtful(*panel.game.battle.fighters)].click()


def test_a_panel_stops_when_its_class_is_defined_again(built, notebook):
    notebook.run(**classes(built))
    panel = notebook.campaign()
    notebook.run(something_else=1)
    assert "la-stopped" not in panel.widget._dom_classes
    notebook.run(Boss=classes(built)["Boss"])
    assert "la-stopped" in panel.widget._dom_classes
    assert "new version of <code>Boss</code>. Run this cell again" in panel.notice.value
    assert "重新运行这个单元格" in panel.notice.value


def test_mending_a_method_keeps_the_language_and_the_campaign(built, notebook):
    notebook.run(**classes(built, unfinished("Player.add_experience")))
    panel = notebook.campaign()
    play(panel, lambda game: game.over)
    assert "Player.add_experience is not written" in panel.message.value
    panel.buttons["language"].click()
    stage = panel.stage.value

    notebook.run(**classes(built, unfinished("Player.get_attack")))
    notebook.campaign().buttons["attack"].click()
    notebook.run(**classes(built))
    panel = notebook.campaign()
    assert (panel.language, panel.stage.value) == ("zh", stage)
    play(panel, lambda game: game.stage == 5 and game.battle.history["turns"])
    stage = panel.stage.value

    notebook.run(**(latest := classes(built)))
    panel = notebook.campaign()
    assert panel.stage.value == stage
    assert [type(each) for each in panel.game.battle.fighters] == list(latest.values())
    panel.buttons["restart"].click()
    assert panel.game.stage == 0
    panel.buttons["undo"].click()
    play(panel, lambda game: game.over)
    assert panel.game.won
    assert notebook.campaign().game.stage == 0


def test_no_rule_of_a_style_sheet_reaches_another_handouts_panels():
    rules = re.sub(r"(?s)/\*.*?\*/|:is\(.*?\)|@keyframes[^\n]*", "", frame._STYLE)
    heads = [head.strip() for head in re.findall(r"([^{};]+)\{", rules)]
    selectors = [each.strip() for head in heads if head[0] != "@" for each in head.split(",")]
    assert len(selectors) > 50
    for each in selectors:
        assert each.removeprefix(".jp-Deck ").startswith(f".la-panel.la-{frame._SCOPE}")
