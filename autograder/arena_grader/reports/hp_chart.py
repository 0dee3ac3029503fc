"""The feedback page's chart of one replayed fight: the student's HP beside the reference's."""

from dataclasses import dataclass
from typing import Any

WIDTH, HEIGHT = 630, 200  # of the plotting area, in the page's SVG


@dataclass
class HpLines:
    """One fighter's HP, turn by turn, as the `points` of two SVG polylines."""

    name: str
    reference: str
    yours: str


@dataclass
class HpChart:
    """All that the page's template needs to draw the chart."""

    fighters: list[HpLines]
    most_hp: int
    turns: int
    first_difference: int  # the turn

    @property
    def first_difference_x(self) -> int:
        """Where that turn is on the chart."""
        return WIDTH * self.first_difference // self.turns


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
    return HpChart(fighters[:2], most_hp, turns, int(replay["parted_at"]))


def _hp_distance(replay: Any) -> int:
    """The differences in HP, summed over both fighters and all turns."""
    return sum(
        abs(int(expected - actual))
        for reference, yours in zip(replay["reference"], replay["yours"], strict=True)
        for expected, actual in zip(reference, yours, strict=False)
    )
