"""Where there is no matplotlib, the same data is drawn as SVG."""

from xml.etree import ElementTree

import numpy as np
import pytest

from lambda_arena import plots
from lambda_arena.plots import choosing
from lambda_arena.reference import rpsls
from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg import strategies
from lambda_arena.rpg.battle import fight, hp_series
from lambda_arena.rpg.campaign import ARMORS, WEAPONS, Cast
from lambda_arena.rpg.plots.curves import percentiles
from lambda_arena.rpsls.match import play_round


@pytest.fixture(autouse=True)
def no_matplotlib(monkeypatch):
    monkeypatch.setattr(choosing, "find_spec", lambda _: None)
    choosing.has_matplotlib.cache_clear()
    yield
    choosing.has_matplotlib.cache_clear()


def boss_fight(name="Student", level=4):
    player = Cast(Player, Boss, TA).veteran(name, level, WEAPONS[2], ARMORS[2])
    return fight(player, Boss(), strategies.thoughtful)


def parts(picture, tag):
    return ElementTree.fromstring(picture._repr_svg_()).findall(f".//{{*}}{tag}")


def heights(picture):
    lines = [line.get("points").split() for line in parts(picture, "polyline")]
    return [[float(point.split(",")[1]) for point in line] for line in lines]


def test_the_curve_is_the_history_to_scale():
    history = boss_fight()
    picture = plots.hp_curve(history, language="en")
    drawn = [y for line in heights(picture) for y in line]
    values = [*hp_series(history, 0), *hp_series(history, 1), 210, 210]
    slope, floor = np.polyfit(values, drawn, 1)
    assert slope < 0
    assert drawn == pytest.approx([floor + slope * value for value in values], abs=0.1)
    legend = [each.text for each in parts(picture, "text")][:6]
    assert legend == ["Student", "Professor Lambda", "Magic", "Buff", "70% HP", "Phase 2"]


@pytest.mark.parametrize("name", ["小明", "<script>&", "a\x00b"])
def test_a_name_stays_text(name):
    history = boss_fight(name)
    for picture in (
        plots.hp_curve(history),
        plots.hp_band([history]),
        plots.hp_comparison(history, history, 3),
    ):
        assert parts(picture, "text")[0].text.startswith(name.replace("\x00", " "))


def test_the_band_holds_the_middle_80_percent():
    fights = [boss_fight(level=level) for level in range(1, 7)]
    last = [hp_series(history, 1)[-1] for history in fights]
    assert [each[-1] for each in percentiles(fights, 1)] == pytest.approx(
        np.percentile(last, [10, 50, 90])
    )


def test_the_score_and_the_wheel():
    you, computer = heights(plots.score_curve([play_round(rpsls.choice_result, "rock", "paper")]))
    assert you[0] == you[1] == computer[0] > computer[1]
    assert parts(plots.weapon_wheel(("rock", "paper"), language="en"), "text")[-1].text == "covers"
