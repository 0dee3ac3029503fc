"""Matplotlib inside a panel: a picture that repaints only what moved."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from lambda_arena.aliases import ALIASES
from lambda_arena.plots.drawing import NIGHT, Drawing

__getattr__ = ALIASES.forwarder(__name__)


class LivePicture:
    def __init__(self, width: float, height: float, dpi: int = 160) -> None:
        self.figure = Figure(figsize=(width, height), dpi=dpi, facecolor=NIGHT)
        self._canvas: Any = FigureCanvasAgg(self.figure)
        self._limits: object = None
        self._background: object = None

    def axes(self, left: float, bottom: float, width: float, height: float) -> Axes:
        return self.figure.add_axes((left, bottom, width, height), facecolor=NIGHT)

    def png(self, drawings: Sequence[Drawing]) -> bytes:
        moving = [artist for drawing in drawings for artist in drawing.moving]
        limits = [drawing.ax.axis() for drawing in drawings]
        if limits != self._limits:
            for artist in moving:
                artist.set_animated(True)  # leaves it out of the background
            self._canvas.draw()
            self._limits = limits
            self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        self._canvas.restore_region(self._background)
        for artist in moving:
            self.figure.draw_artist(artist)
        pixels = Image.frombuffer(
            "RGBA", self._canvas.get_width_height(), self._canvas.buffer_rgba()
        )
        buffer = io.BytesIO()
        pixels.convert("RGB").save(buffer, "png", compress_level=1)
        return buffer.getvalue()
