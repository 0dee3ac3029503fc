"""HP against turns: one fight, many fights, or two versions of one fight."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from statistics import quantiles
from typing import TYPE_CHECKING, Any

from lambda_arena.guard.grading import unless_grading
from lambda_arena.plots.canvas import ALARM, SIDE_PENS, Canvas, Marker, Pen, Point, roomy
from lambda_arena.plots.choosing import canvas_for
from lambda_arena.rpg import FRENZY_PERCENT
from lambda_arena.rpg.battle import History, hp_series
from lambda_arena.text import Language

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BOSS_NAME = "Professor Lambda"
MARKERS: dict[str, Marker] = {"magic": "*", "heal": "P", "potion": "D", "buff": "^"}
_DOTTED = Pen(ALARM, ":", 1.6)


@unless_grading
def hp_curve(history: History, ax: Axes | None = None, language: Language | None = None) -> Any:
    """Plot both fighters' HP, with magic, healing, buffs and a boss's phases marked."""
    return draw_curve(canvas_for(ax, language), history)


@unless_grading
def hp_band(
    histories: Sequence[History], ax: Axes | None = None, language: Language | None = None
) -> Any:
    """Plot many fights at once: the median HP, in a band that holds the middle 80%."""
    return draw_band(canvas_for(ax, language), histories)


@unless_grading
def hp_comparison(
    reference: History,
    yours: History,
    parted_at: int | None = None,
    ax: Axes | None = None,
    language: Language | None = None,
) -> Any:
    """Plot one fight as two implementations played it, and the turn where they first differ."""
    return draw_comparison(canvas_for(ax, language), reference, yours, parted_at)


def draw_curve(canvas: Canvas, history: History, expected: Collection[str] = ()) -> Any:
    """Draw `hp_curve`. A panel names the `expected` effects, and gets room for turns to come."""
    turns = len(history["turns"])
    right = roomy(turns, 20) if expected else max(turns, 1)
    low, high = _frame(canvas, right, [state["max_hp"] for state in history["start"]])
    for side, name in enumerate(canvas.names(history["names"])):
        canvas.line(_points(history, side), SIDE_PENS[side], name)
    for effect, marker in MARKERS.items():
        if (points := _turns_with(effect, history)) or effect in expected:
            canvas.marks(points, marker, canvas.say(effect))
    frenzies = _turns_with("frenzy", history)
    if frenzies or history["names"][1] == BOSS_NAME:
        threshold = history["start"][1]["max_hp"] * FRENZY_PERCENT / 100
        canvas.line([(0, threshold), (right, threshold)], _DOTTED, canvas.say("threshold"))
        start = frenzies[0][0] if frenzies else right
        corners = [(start, low), (start, high), (right, high), (right, low)]
        canvas.area(corners, ALARM, canvas.say("phase_two"))
    return canvas.finish()


def draw_band(canvas: Canvas, histories: Sequence[History]) -> Any:
    """Draw `hp_band`."""
    spreads = [percentiles(histories, side) for side in (0, 1)]
    _frame(canvas, len(spreads[0][0]) - 1, [max(high) for _, _, high in spreads])
    for side, name in enumerate(canvas.names(histories[0]["names"])):
        low, median, high = (list(enumerate(values)) for values in spreads[side])
        canvas.line(median, SIDE_PENS[side], name)
        words = canvas.say("band", count=len(histories)) if side else ""
        canvas.area(low + high[::-1], SIDE_PENS[side].colour, words)
    return canvas.finish()


def draw_comparison(
    canvas: Canvas, reference: History, yours: History, parted_at: int | None
) -> Any:
    """Draw `hp_comparison`."""
    values = [hp for each in (reference, yours) for side in (0, 1) for hp in hp_series(each, side)]
    turns = max(len(reference["turns"]), len(yours["turns"]), parted_at or 0)
    low, high = _frame(canvas, turns, values)
    for side, name in enumerate(canvas.names(reference["names"])):
        wide = Pen(SIDE_PENS[side].colour, width=7, opacity=0.3)
        canvas.line(_points(reference, side), wide, f"{name}: {canvas.say('reference')}")
        canvas.line(_points(yours, side), SIDE_PENS[side], f"{name}: {canvas.say('yours')}")
    if parted_at is not None:
        canvas.line([(parted_at, low), (parted_at, high)], _DOTTED, canvas.say("first_difference"))
    return canvas.finish()


def percentiles(histories: Sequence[History], side: int) -> list[list[float]]:
    """The 10th, 50th and 90th percentile of one side's HP, turn by turn."""
    if not histories:
        raise ValueError("hp_band needs at least one fight")
    series = [hp_series(history, side) for history in histories]
    # A fight that is over keeps its last HP.
    turns = [[hp[min(n, len(hp) - 1)] for hp in series] for n in range(max(map(len, series)))]
    cuts = [quantiles(hp, n=10, method="inclusive") if hp[1:] else hp * 9 for hp in turns]
    return [[each[tenth] for each in cuts] for tenth in (0, 4, 8)]


def _frame(canvas: Canvas, turns: int, values: Sequence[float]) -> tuple[float, float]:
    """Draw axes with room for these HP values, and return the lowest and highest HP on them."""
    right, top = max(turns, 1), max(1, *values)
    low, high = min(0, *values) - 0.05 * top, 1.06 * top
    canvas.frame("turn", "hp")
    canvas.extent((-0.01 * right, low), (1.02 * right, high))
    return low, high


def _points(history: History, side: int) -> list[Point]:
    return list(enumerate(hp_series(history, side)))


def _turns_with(effect: str, history: History) -> list[Point]:
    """The number of each turn that had this effect, with the HP of the fighter who moved."""
    return [
        (number, turn["after"][turn["actor"]]["hp"])
        for number, turn in enumerate(history["turns"], 1)
        if turn["effect"] == effect
    ]
