"""The canvas that draws with matplotlib, on a figure that pyplot does not keep."""

import io
from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, Polygon
from matplotlib.ticker import MaxNLocator

from lambda_arena.plots.canvas import ALARM as ALARM
from lambda_arena.plots.canvas import LIGHT_INK, SIZE, Canvas, Marker, Pen, Point, Size
from lambda_arena.plots.canvas import NIGHT as NIGHT
from lambda_arena.plots.canvas import SIDE_COLOURS as SIDE_COLOURS
from lambda_arena.plots.canvas import SIDE_STYLES as SIDE_STYLES
from lambda_arena.plots.canvas import roomy as roomy
from lambda_arena.text import Language, first_language
from lambda_arena.text.labels import say

_MARKER_SIZES = {"*": 10, "P": 7, "D": 5, "^": 6}
_LATIN_FONT = "DejaVu Sans"
_CHINESE_FONTS = (
    *("Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK SC", "Noto Sans SC"),
    *(
        "Source Han Sans SC",
        "Noto Sans CJK JP",
        "WenQuanYi Micro Hei",
        "SimHei",
        "Arial Unicode MS",
    ),
)


@cache
def font_families() -> tuple[str, ...]:
    """A Latin font, and a Chinese one if any is installed: matplotlib warns of a missing font."""
    installed = {
        font.name for font in font_manager.fontManager.ttflist if font.weight in (400, "normal")
    }
    return (_LATIN_FONT, *[name for name in _CHINESE_FONTS if name in installed][:1])


def can_draw(text: str) -> bool:
    """Whether the installed fonts have every letter of this text."""
    fonts = [font_manager.get_font(font_manager.findfont(name)) for name in font_families()]
    return all(any(font.get_char_index(ord(letter)) for font in fonts) for letter in text)


class NotebookFigure(Figure):
    """A figure that shows itself in a notebook, and is freed like any other object."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


class Drawing(Canvas):
    """Draws on `ax`, or on a new figure. Without a Chinese font, its words are English."""

    def __init__(self, ax: Axes | None, language: Language | None, size: Size = SIZE) -> None:
        if not can_draw(say("player", "zh")):
            language = "en"
        elif ax:  # it may be too small for two languages
            language = language or first_language()
        super().__init__(language)
        inches = size[0] / 100, size[1] / 100
        self.ax = ax or NotebookFigure(figsize=inches, layout="constrained").add_subplot()
        figure = self.ax.figure.figure
        assert isinstance(figure, Figure)
        self.figure = figure
        self.ink = LIGHT_INK if sum(to_rgb(self.ax.get_facecolor())) < 1.5 else "#24263a"
        self.text: dict[str, Any] = {
            "family": list(font_families()),
            "color": self.ink,
            "parse_math": False,
        }
        self._legend: list[tuple[Artist, str]] = []

    def can_draw(self, words: str) -> bool:
        return can_draw(words)

    def extent(self, low: Point, high: Point) -> None:
        self.ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))

    def frame(self, x: str, y: str) -> None:
        ax = self.ax
        ax.set_xlabel(self.say(x), size=9, labelpad=1, **self.text)
        ax.set_ylabel(self.say(y), size=9, **self.text)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        ax.tick_params(colors=self.ink, labelsize=8, length=0)
        ax.grid(color=self.ink, alpha=0.12)
        ax.spines[:].set_visible(False)

    def line(self, points: Sequence[Point], pen: Pen, name: str) -> None:
        self._plot(points, name, color=pen.colour, ls=pen.dashes, lw=pen.width, alpha=pen.opacity)

    def area(self, corners: Sequence[Point], colour: str, name: str) -> None:
        patch = self.ax.add_patch(Polygon(corners, color=colour, alpha=0.25, lw=0))
        if name:
            self._legend.append((patch, name))

    def marks(self, points: Sequence[Point], marker: Marker, name: str) -> None:
        size = _MARKER_SIZES[marker]
        self._plot(points, name, ls="", marker=marker, ms=size, color=self.ink, mew=0, zorder=3)

    def arrow(self, start: Point, tip: Point, pen: Pen) -> None:
        head = 8 + 4 * pen.width
        self.ax.add_patch(
            FancyArrowPatch(
                start, tip, arrowstyle="-|>", mutation_scale=head, color=pen.colour, lw=pen.width
            )
        )

    def disc(self, centre: Point, radius: float, words: str) -> None:
        blue = SIDE_COLOURS[0]
        self.ax.add_patch(Circle(centre, radius, fc=(blue, 0.2), ec=blue, lw=1.5))
        self.ax.text(*centre, words, ha="center", va="center", size=9, **self.text)

    def badge(self, centre: Point, words: str) -> None:
        box = {"boxstyle": "round,pad=0.25", "fc": SIDE_COLOURS[1], "lw": 0}
        style: dict[str, Any] = self.text | {"color": "black", "bbox": box}
        self.ax.text(*centre, words, ha="center", va="center", size=9, **style)

    def finish(self) -> Figure:
        if self._legend:
            self.legend(self._legend, columns=3)
        else:
            self.ax.set_aspect("equal")
            self.ax.set_axis_off()
        self._legend = []
        return self.figure

    def legend(self, entries: Sequence[tuple[Artist, str]], columns: int = 4) -> None:
        """List these artists, each with its name, above the axes."""
        legend = self.ax.legend(
            [handle for handle, _ in entries],
            [""] * len(entries),  # set below: a name may start with _ or hold $
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=columns,
            frameon=False,
            fontsize=8,
            borderaxespad=0.1,
            columnspacing=1.1,
            handletextpad=0.5,
        )
        for text, (_, words) in zip(legend.get_texts(), entries, strict=True):
            text.set(text=words, **self.text)

    def _plot(self, points: Sequence[Point], name: str, **style: Any) -> None:
        (line,) = self.ax.plot([x for x, _ in points], [y for _, y in points], **style)
        self._legend.append((line, name))
