"""The game's plots: each takes an optional `ax`, loads matplotlib, and returns the figure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lambda_arena.guard.grading import unless_grading

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from lambda_arena.rpsls.match import Round
    from lambda_arena.text import Language


@unless_grading
def score_curve(
    rounds: Sequence[Round], ax: Axes | None = None, language: Language | None = None
) -> Figure:
    """The running score of a match."""
    from lambda_arena.rpsls.plots.weapons import ScoreCurve

    curve = ScoreCurve(ax, language)
    curve.update(rounds)
    return curve.figure


@unless_grading
def weapon_wheel(
    lit: tuple[str, str] | None = None, ax: Axes | None = None, language: Language | None = None
) -> Figure:
    """The five-point figure. The arrow between the two weapons in `lit` stands out."""
    from lambda_arena.rpsls.plots.weapons import WeaponWheel

    wheel = WeaponWheel(ax, language)
    wheel.update(lit)
    return wheel.figure
