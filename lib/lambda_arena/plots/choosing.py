"""Choose the canvas for a notebook's plot, and import matplotlib only once one is drawn."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from lambda_arena.plots.canvas import SIZE, Canvas, Size
from lambda_arena.plots.svg import SvgCanvas
from lambda_arena.text import Language

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@cache
def has_matplotlib() -> bool:
    """Whether matplotlib is installed. In a browser it is not."""
    return find_spec("matplotlib") is not None


def canvas_for(ax: Axes | None, language: Language | None, size: Size = SIZE) -> Canvas:
    """A matplotlib canvas, on `ax` if that is given, or else an SVG one."""
    if not has_matplotlib():
        return SvgCanvas(language, size)
    from lambda_arena.plots.drawing import Drawing

    return Drawing(ax, language, size)
