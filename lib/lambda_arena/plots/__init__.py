"""Plots: each takes a history and an optional `ax`, and returns the figure.

Matplotlib is imported only when one is drawn. While grading they return None.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lambda_arena.supervision import unless_grading

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from lambda_arena.battle import History
    from lambda_arena.match import Round
    from lambda_arena.text import Language


@unless_grading
def hp_curve(history: History, ax: Axes | None = None, language: Language = "en") -> Figure:
    """Both fighters' HP, with magic, healing, buffs and a boss's phases marked."""
    from lambda_arena.plots.hp import HpCurve

    curve = HpCurve(ax, language, history)
    curve.update(history)
    return curve.figure


@unless_grading
def hp_band(
    histories: Sequence[History], ax: Axes | None = None, language: Language = "en"
) -> Figure:
    """Many fights at once: the median HP, in a band that holds the middle 80%."""
    from lambda_arena.plots.hp import HpBand

    return HpBand(ax, language, histories).figure


@unless_grading
def hp_comparison(
    reference: History,
    yours: History,
    parted_at: int | None = None,
    ax: Axes | None = None,
    language: Language = "en",
) -> Figure:
    """One fight played by two implementations."""
    from lambda_arena.plots.hp import HpComparison

    return HpComparison(ax, language, reference, yours, parted_at).figure


@unless_grading
def score_curve(
    rounds: Sequence[Round], ax: Axes | None = None, language: Language = "en"
) -> Figure:
    """The running score of a match."""
    from lambda_arena.plots.weapons import ScoreCurve

    curve = ScoreCurve(ax, language)
    curve.update(rounds)
    return curve.figure


@unless_grading
def weapon_wheel(
    lit: tuple[str, str] | None = None, ax: Axes | None = None, language: Language = "en"
) -> Figure:
    """The five-point figure. The arrow between the two weapons in `lit` stands out."""
    from lambda_arena.plots.weapons import WeaponWheel

    wheel = WeaponWheel(ax, language)
    wheel.update(lit)
    return wheel.figure


@unless_grading
def class_tree(*classes: type, ax: Axes | None = None) -> Figure:
    """These classes and their ancestors, each with the methods that it defines itself."""
    from lambda_arena.plots.classes import ClassTree

    return ClassTree(ax, classes).figure
