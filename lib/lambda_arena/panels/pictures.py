"""Matplotlib inside a panel: a live picture that repaints only what moved, and a still one."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from PIL import Image

from lambda_arena.battle import History
from lambda_arena.panels.sprites import PALETTE, SPRITES
from lambda_arena.plots.drawing import NIGHT, SIDE_COLOURS, Drawing
from lambda_arena.text import Language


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


def poster(
    title: str, history: History | None, sprites: Sequence[str], language: Language
) -> bytes:
    """The opening scene of a fight, for where there is no kernel."""
    picture = LivePicture(7.2, 2.2, dpi=100)
    drawing = Drawing(picture.axes(0, 0, 1, 1), language)
    ax = drawing.ax
    ax.set_axis_off()
    style: dict[str, Any] = drawing.text | {"ha": "center", "va": "center"}
    ax.text(72, 30, "λ " + drawing.say(title), size=18, **style)
    ax.text(72, 20, drawing.say("still"), size=9, **style)
    for side, (sprite, middle) in enumerate(zip(sprites, (22, 122), strict=True)):
        pixels = [
            [to_rgba(PALETTE.get(letter, NIGHT)) for letter in row] for row in SPRITES[sprite]
        ]
        ax.imshow(pixels, extent=(middle - 13, middle + 13, 15, 41), interpolation="nearest")
        if history:
            state, name = history["start"][side], drawing.names(history["names"])[side]
            ax.barh(11, 32, height=2, left=middle - 16, color=SIDE_COLOURS[side])
            ax.text(middle, 6, f"{name}  {state['hp']} / {state['max_hp']}", size=9, **style)
    ax.set(xlim=(0, 144), ylim=(0, 44))
    return picture.png([drawing])
