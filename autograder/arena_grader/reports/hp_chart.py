"""The feedback page's chart of one replayed fight: the student's HP beside the reference's."""

from dataclasses import dataclass
from typing import Any

from lambda_arena.text import Text

WIDTH, HEIGHT = 630, 200  # of the plotting area, in the page's SVG
LONGEST_VERDICT = 400

_HP_DIFFERS = Text(
    "Turn {turn}: the HP first differs. {name} should have {expected}, but has {actual}.",
    "第 {turn} 回合：生命值第一次出现不同。{name} 应为 {expected}，实为 {actual}。",
)


@dataclass
class HpLines:
    """One fighter's HP, turn by turn, as the `points` of two SVG polylines."""

    name: str
    reference: str
    yours: str


@dataclass
class Difference:
    """A turn to mark on the chart, and what differed in it."""

    x: float  # as a share of the chart's width
    words: Text


@dataclass
class HpChart:
    """All that the page's template needs to draw the chart."""

    fighters: list[HpLines]
    most_hp: int
    turns: int
    differences: list[Difference]


def hp_chart(replays: Any) -> HpChart | None:
    """Chart the replay in which the student's HP is furthest from the reference's.

    Returns None if no replay differs. The data comes from the student's process, so it may also
    be nonsense, which gives None too.
    """
    try:
        replay = max(replays, key=_hp_distance)
        return _chart_of(replay) if _hp_distance(replay) else None
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None


def _chart_of(replay: Any) -> HpChart:
    all_series = replay["reference"] + replay["yours"]
    turns, most_hp = len(all_series[0]) - 1, int(max(map(max, all_series)))

    def points(series: list[int]) -> str:
        return " ".join(
            f"{WIDTH * turn / turns:.0f},{HEIGHT * (1 - hp / most_hp):.0f}"
            for turn, hp in enumerate(series)
        )

    sides = zip(replay["names"], replay["reference"], replay["yours"], strict=True)
    fighters = [HpLines(name, points(reference), points(yours)) for name, reference, yours in sides]
    marks = [
        Difference(turn / turns, words) for turn, words in sorted(_differences(replay).items())
    ]
    return HpChart(fighters[:2], most_hp, turns, marks)


def _differences(replay: Any) -> dict[int, Text]:
    """By turn: the first difference of any kind, such as in a buff, and the first in HP."""
    sides = zip(replay["names"], replay["reference"], replay["yours"], strict=True)
    turn, name, expected, actual = min(
        (turn, str(name), expected, actual)
        for name, reference, yours in sides
        for turn, (expected, actual) in enumerate(zip(reference, yours, strict=False))
        if expected != actual
    )
    found = {turn: _HP_DIFFERS.format(turn=turn, name=name, expected=expected, actual=actual)}
    if "verdict" in replay:  # an earlier release's library does not record it
        english, chinese = (str(words)[:LONGEST_VERDICT] for words in replay["verdict"])
        found[int(replay["parted_at"])] = Text(english, chinese)
    return found


def _hp_distance(replay: Any) -> int:
    """The differences in HP, summed over both fighters and all turns."""
    return sum(
        abs(int(expected - actual))
        for reference, yours in zip(replay["reference"], replay["yours"], strict=True)
        for expected, actual in zip(reference, yours, strict=False)
    )
