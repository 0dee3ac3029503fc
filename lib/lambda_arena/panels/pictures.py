"""A matplotlib picture on a panel's dark background, to show where there is no kernel."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from lambda_arena.aliases import ALIASES
from lambda_arena.plots.drawing import NIGHT, Drawing, NotebookFigure

__getattr__ = ALIASES.forwarder(__name__)


class LivePicture:
    """A figure of this size in inches, which gives a PNG of its present state on request."""

    def __init__(self, width: float, height: float, dpi: int = 160) -> None:
        self.figure = NotebookFigure(figsize=(width, height), dpi=dpi, facecolor=NIGHT)

    def axes(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """Add axes, placed in fractions of the figure."""
        return self.figure.add_axes((left, bottom, width, height), facecolor=NIGHT)

    def png(self, drawings: Sequence[Drawing] = ()) -> bytes:
        """The whole figure as a PNG. Every drawing on it shows, whether listed or not."""
        return self.figure._repr_png_()
