"""What any game's plots are made of, and the class tree. The games' own are aliases here.

Matplotlib is imported only when a plot is drawn. While grading, none is.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from lambda_arena.aliases import ALIASES
from lambda_arena.guard.grading import unless_grading

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


__getattr__ = ALIASES.forwarder(__name__)


@unless_grading
def class_tree(*classes: type, ax: Axes | None = None) -> Figure:
    """These classes and their ancestors, each with the methods that it defines itself."""
    from lambda_arena.plots.classes import ClassTree

    return ClassTree(ax, classes).figure
