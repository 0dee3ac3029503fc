"""The game's plots: each takes an optional `ax` and returns the figure, or without matplotlib an SVG."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lambda_arena.guard.grading import unless_grading
from lambda_arena.plots import has_matplotlib

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from lambda_arena.plots.svg import Picture
    from lambda_arena.rpsls.match import Round
    from lambda_arena.text import Language


@unless_grading
def score_curve(
    rounds: Sequence[Round], ax: Axes | None = None, language: Language | None = None
) -> Figure | Picture:
    """The running score of a match."""
    if not has_matplotlib():
        from lambda_arena.rpsls.plots import weapons_svg

        return weapons_svg.score(rounds, language)
    from lambda_arena.rpsls.plots.weapons import ScoreCurve

    curve = ScoreCurve(ax, language)
    curve.update(rounds)
    return curve.figure


@unless_grading
def weapon_wheel(
    lit: tuple[str, str] | None = None, ax: Axes | None = None, language: Language | None = None
) -> Figure | Picture:
    """The five-point figure. The arrow between the two weapons in `lit` stands out."""
    if not has_matplotlib():
        from lambda_arena.rpsls.plots import weapons_svg

        return weapons_svg.wheel(lit, language)
    from lambda_arena.rpsls.plots.weapons import WeaponWheel

    wheel = WeaponWheel(ax, language)
    wheel.update(lit)
    return wheel.figure
