"""The game's plots: each takes an optional `ax`, loads matplotlib, and returns the figure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lambda_arena.guard.grading import unless_grading

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from lambda_arena.rpg.battle import History
    from lambda_arena.text import Language


@unless_grading
def hp_curve(history: History, ax: Axes | None = None, language: Language | None = None) -> Figure:
    """Both fighters' HP, with magic, healing, buffs and a boss's phases marked."""
    from lambda_arena.rpg.plots.hp import HpCurve

    curve = HpCurve(ax, language, history)
    curve.update(history)
    return curve.figure


@unless_grading
def hp_band(
    histories: Sequence[History], ax: Axes | None = None, language: Language | None = None
) -> Figure:
    """Many fights at once: the median HP, in a band that holds the middle 80%."""
    from lambda_arena.rpg.plots.hp import HpBand

    return HpBand(ax, language, histories).figure


@unless_grading
def hp_comparison(
    reference: History,
    yours: History,
    parted_at: int | None = None,
    ax: Axes | None = None,
    language: Language | None = None,
) -> Figure:
    """One fight played by two implementations."""
    from lambda_arena.rpg.plots.hp import HpComparison

    return HpComparison(ax, language, reference, yours, parted_at).figure
