"""Plots for notebooks: the class tree, the games' plots as aliases, and the canvas for them all.

Matplotlib is imported only when a plot is drawn, and no plot is drawn while grading.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from lambda_arena.aliases import ALIASES
from lambda_arena.guard.grading import unless_grading
from lambda_arena.plots.family import Family

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


__getattr__ = ALIASES.forwarder(__name__)


@unless_grading
def class_tree(*classes: type, ax: Axes | None = None) -> Figure | Family:
    """Draw these classes and their ancestors, each with the methods that it defines itself."""
    from lambda_arena.plots.choosing import has_matplotlib

    if not has_matplotlib():
        return Family(classes)
    from lambda_arena.plots.classes import ClassTree

    return ClassTree(ax, classes).figure
