"""What any game's plots are made of, and the class tree. The games' own are aliases here.

Matplotlib is imported only when a plot is drawn. While grading, none is. Where it is not
installed, as in a browser, the games' plots are SVG pictures of the same data.
"""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from lambda_arena.aliases import ALIASES
from lambda_arena.guard.grading import unless_grading

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


__getattr__ = ALIASES.forwarder(__name__)


@cache
def has_matplotlib() -> bool:
    return find_spec("matplotlib") is not None


@unless_grading
def class_tree(*classes: type, ax: Axes | None = None) -> Figure:
    """These classes and their ancestors, each with the methods that it defines itself."""
    from lambda_arena.plots.classes import ClassTree

    return ClassTree(ax, classes).figure
