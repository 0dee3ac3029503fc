"""The HP plots, as SVG."""

from collections.abc import Collection, Sequence

from lambda_arena.plots.style import ALARM, SIDE_COLOURS, roomy
from lambda_arena.plots.svg import SIZE, Chart, Picture, side_stroke
from lambda_arena.rpg.battle import History, hp_series
from lambda_arena.rpg.plots import facts
from lambda_arena.text import Language

SHAPES = {
    "magic": "M0-7 1.8-2.4 6.7-2.2 2.9.9 4.1 5.7 0 3-4.1 5.7-2.9.9-6.7-2.2-1.8-2.4z",
    "heal": "M-1.7-5h3.4v3.3H5v3.4H1.7V5h-3.4V1.7H-5v-3.4h3.3z",
    "potion": "M0-5 5 0 0 5-5 0z",
    "buff": "M0-5 5 4H-5z",
}
_DOTTED = f'stroke="{ALARM}" stroke-width="2" stroke-dasharray="2 3"'


def curve(history: History, language: Language | None, expected: Collection[str] = ()) -> Picture:
    """Given the `expected` effects, it is a panel's: smaller, and with room for more turns."""
    turns = len(history["turns"])
    limits = roomy(turns, 20) if expected else turns, facts.top_hp(history)
    chart = Chart(("turn", "hp"), limits, language, (400, 210) if expected else SIZE)
    for side, name in enumerate(chart.names(history["names"])):
        chart.line(enumerate(hp_series(history, side)), side_stroke(side), name)
    for effect, shape in SHAPES.items():
        if (points := facts.moments(history, effect)) or effect in expected:
            chart.marks(points, shape, chart.say(effect))
    if (threshold := facts.threshold(history)) is not None:
        chart.line([(0, threshold), (chart.right, threshold)], _DOTTED, chart.say("threshold"))
        start = facts.frenzy_turn(history) or chart.right
        corners = [(start, 0), (start, chart.top), (chart.right, chart.top), (chart.right, 0)]
        chart.area(corners, ALARM, chart.say("phase_two"))
    return chart.picture()


def band(histories: Sequence[History], language: Language | None) -> Picture:
    spreads = [facts.spread(histories, side) for side in (0, 1)]
    limits = len(spreads[0][0]) - 1, max(max(high) for _, _, high in spreads)
    chart = Chart(("turn", "hp"), limits, language)
    for side, name in enumerate(chart.names(histories[0]["names"])):
        low, median, high = (list(enumerate(values)) for values in spreads[side])
        chart.line(median, side_stroke(side), name)
        words = chart.say("band", count=len(histories)) if side else ""
        chart.area(low + high[::-1], SIDE_COLOURS[side], words)
    return chart.picture()


def comparison(
    reference: History, yours: History, parted_at: int | None, language: Language | None
) -> Picture:
    series = [[hp_series(history, side) for history in (reference, yours)] for side in (0, 1)]
    values = [hp for pair in series for each in pair for hp in each]
    turns = max(len(reference["turns"]), len(yours["turns"]), parted_at or 0)
    chart = Chart(("turn", "hp"), (turns, max(values)), language, bottom=min(0, *values))
    for side, name in enumerate(chart.names(reference["names"])):
        wide = f'stroke="{SIDE_COLOURS[side]}" stroke-width="9" opacity=".3"'
        chart.line(enumerate(series[side][0]), wide, f"{name}: {chart.say('reference')}")
        chart.line(enumerate(series[side][1]), side_stroke(side), f"{name}: {chart.say('yours')}")
    if parted_at is not None:
        ends = [(parted_at, chart.bottom), (parted_at, chart.top)]
        chart.line(ends, _DOTTED, chart.say("first_difference"))
    return chart.picture()
