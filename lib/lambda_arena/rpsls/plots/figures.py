"""The wheel of five weapons, and the running score of a match."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from math import cos, sin, tau
from typing import TYPE_CHECKING, Any

from lambda_arena.guard.grading import unless_grading
from lambda_arena.plots.canvas import SIDE_COLOURS, SIDE_PENS, Canvas, Pen, Point, roomy
from lambda_arena.plots.choosing import canvas_for
from lambda_arena.rpsls.match import VERBS, WEAPONS, Round
from lambda_arena.text import Language
from lambda_arena.text.labels import NAMES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WHEEL_SIZE = (380, 360)
RADIUS = 0.29
# Numbers fall clockwise from the top.
PLACES = {
    name: (-sin(tau * number / 5), cos(tau * number / 5)) for number, name in enumerate(WEAPONS)
}


@unless_grading
def score_curve(
    rounds: Sequence[Round], ax: Axes | None = None, language: Language | None = None
) -> Any:
    """Plot the running score of a match."""
    return draw_score(canvas_for(ax, language), rounds)


@unless_grading
def weapon_wheel(
    lit: tuple[str, str] | None = None, ax: Axes | None = None, language: Language | None = None
) -> Any:
    """Plot which weapon beats which. The arrow between the two weapons in `lit` stands out."""
    return draw_wheel(canvas_for(ax, language, WHEEL_SIZE), lit)


def draw_score(canvas: Canvas, rounds: Sequence[Round]) -> Any:
    """Draw `score_curve`."""
    human = [0, *accumulate(each["human_points"] for each in rounds)]
    computer = [0, *accumulate(each["computer_points"] for each in rounds)]
    top = roomy(max(human + computer), 5)
    canvas.frame("round", "score")
    canvas.extent((0, min(human + computer) - 0.03 * top), (roomy(len(rounds)), 1.03 * top))
    canvas.line(list(enumerate(human)), SIDE_PENS[0], canvas.say("you"))
    canvas.line(list(enumerate(computer)), SIDE_PENS[1], canvas.say("computer"))
    return canvas.finish()


def draw_wheel(canvas: Canvas, lit: tuple[str, str] | None) -> Any:
    """Draw `weapon_wheel`, on a canvas with the proportions of WHEEL_SIZE."""
    canvas.extent((-1.33, -1.17), (1.33, 1.35))
    for number, (name, place) in enumerate(PLACES.items()):
        canvas.disc(place, RADIUS, f"{number}\n" + canvas.words(NAMES[name], between="\n"))
    for pair in VERBS:
        canvas.arrow(*_arrow_ends(pair), Pen("#8f97b8", width=1))
    for pair, verb in VERBS.items():
        if lit and set(lit) == set(pair):
            canvas.arrow(*_arrow_ends(pair), Pen(SIDE_COLOURS[1], width=3.2))
            canvas.badge((0, 0), canvas.words(NAMES[verb]))
    return canvas.finish()


def _arrow_ends(pair: tuple[str, str]) -> tuple[Point, Point]:
    start, end = (complex(*PLACES[name]) for name in pair)
    margin = (end - start) / abs(end - start) * RADIUS
    start, end = start + margin, end - margin
    return (start.real, start.imag), (end.real, end.imag)
