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
    from lambda_arena.rpg.battle import History
    from lambda_arena.text import Language


@unless_grading
def hp_curve(
    history: History, ax: Axes | None = None, language: Language | None = None
) -> Figure | Picture:
    """Both fighters' HP, with magic, healing, buffs and a boss's phases marked."""
    if not has_matplotlib():
        from lambda_arena.rpg.plots import hp_svg

        return hp_svg.curve(history, language)
    from lambda_arena.rpg.plots.hp import HpCurve

    curve = HpCurve(ax, language, history)
    curve.update(history)
    return curve.figure


@unless_grading
def hp_band(
    histories: Sequence[History], ax: Axes | None = None, language: Language | None = None
) -> Figure | Picture:
    """Many fights at once: the median HP, in a band that holds the middle 80%."""
    if not has_matplotlib():
        from lambda_arena.rpg.plots import hp_svg

        return hp_svg.band(histories, language)
    from lambda_arena.rpg.plots.hp import HpBand

    return HpBand(ax, language, histories).figure


@unless_grading
def hp_comparison(
    reference: History,
    yours: History,
    parted_at: int | None = None,
    ax: Axes | None = None,
    language: Language | None = None,
) -> Figure | Picture:
    """One fight played by two implementations."""
    if not has_matplotlib():
        from lambda_arena.rpg.plots import hp_svg

        return hp_svg.comparison(reference, yours, parted_at, language)
    from lambda_arena.rpg.plots.hp import HpComparison

    return HpComparison(ax, language, reference, yours, parted_at).figure
