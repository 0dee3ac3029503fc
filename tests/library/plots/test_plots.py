import logging

import pytest
from matplotlib.figure import Figure

from lambda_arena import plots
from lambda_arena.plots import drawing
from lambda_arena.reference import rpsls
from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg import strategies
from lambda_arena.rpg.battle import fight, hp_series
from lambda_arena.rpg.campaign import ARMORS, WEAPONS, Cast
from lambda_arena.rpsls.match import play_round

CAST = Cast(Player, Boss, TA)


def boss_fight(name="Student"):
    return fight(CAST.veteran(name, 4, WEAPONS[2], ARMORS[2]), Boss(), strategies.thoughtful)


def test_the_curve_draws_the_history_on_the_axes_given():
    history, ax = boss_fight(), Figure().add_subplot()
    assert plots.hp_curve(history, ax) is ax.figure
    assert [list(line.get_ydata()) for line in ax.lines[:2]] == [
        hp_series(history, s) for s in (0, 1)
    ]
    legend = [text.get_text() for text in ax.get_legend().get_texts()]
    assert legend == ["Student", "Professor Lambda", "Magic", "Buff", "70% HP", "Phase 2"]
    assert list(ax.lines[-1].get_ydata()) == [210, 210]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("chinese_font", [True, False])
@pytest.mark.parametrize("name", ["小明", "🐍", "_$\\x$", "a\nb"])
def test_no_missing_glyph_or_font_warning(monkeypatch, caplog, chinese_font, name):
    if not chinese_font:
        monkeypatch.setattr(drawing, "font_families", lambda: ("DejaVu Sans",))
    history, rounds = boss_fight(name), [play_round(rpsls.choice_result, "rock", "paper")]
    figures = [
        plots.hp_curve(history, language="zh"),
        plots.hp_band([history, history], language="zh"),
        plots.hp_comparison(history, history, 3, language="zh"),
        plots.score_curve(rounds, language="zh"),
        plots.weapon_wheel(("rock", "paper"), language="zh"),
    ]
    assert all(figure._repr_png_() for figure in figures)
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


def test_the_released_drawings_can_be_updated():
    from lambda_arena.plots.hp import HpCurve
    from lambda_arena.plots.weapons import ScoreCurve, WeaponWheel

    history = boss_fight()
    curve = HpCurve(None, "en", history | {"turns": []})
    curve.update(history)
    assert list(curve.ax.lines[0].get_ydata()) == hp_series(history, 0)
    score, wheel = ScoreCurve(None, "en"), WeaponWheel(None, "en")
    score.update([play_round(rpsls.choice_result, "rock", "paper")])
    assert [list(line.get_ydata()) for line in score.ax.lines] == [[0, 0], [0, 1]]
    wheel.update(("rock", "paper"))
    assert wheel.ax.texts[-1].get_text() == "covers"
