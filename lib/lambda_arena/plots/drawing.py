"""What every plot shares: colours, fonts, and a figure that pyplot does not keep."""

import io
from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lambda_arena.plots.style import ALARM as ALARM
from lambda_arena.plots.style import LIGHT_INK
from lambda_arena.plots.style import NIGHT as NIGHT
from lambda_arena.plots.style import SIDE_COLOURS as SIDE_COLOURS
from lambda_arena.plots.style import SIDE_STYLES as SIDE_STYLES
from lambda_arena.plots.style import roomy as roomy
from lambda_arena.text import Language, Text, course_language, first_language
from lambda_arena.text.labels import label, say, translate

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
    """Matplotlib warns of a font that is named but missing, so name only installed ones."""
    installed = {
        font.name for font in font_manager.fontManager.ttflist if font.weight in (400, "normal")
    }
    return (_LATIN_FONT, *[name for name in _CHINESE_FONTS if name in installed][:1])


def can_draw(text: str) -> bool:
    """Whether the installed fonts have every letter of this text."""
    fonts = [font_manager.get_font(font_manager.findfont(name)) for name in font_families()]
    return all(any(font.get_char_index(ord(letter)) for font in fonts) for letter in text)


class NotebookFigure(Figure):
    """Shows itself in a notebook, and is freed like any other object."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


class Drawing:
    size = (7.0, 3.2)

    def __init__(self, ax: Axes | None, language: Language | None) -> None:
        """With no language given, it follows the course. Without a Chinese font, it is English."""
        self.ax = ax or NotebookFigure(figsize=self.size, layout="constrained").add_subplot()
        figure = self.ax.figure.figure
        assert isinstance(figure, Figure)
        self.figure = figure
        has_font = can_draw(say("player", "zh"))
        self.language: Language = (language or first_language()) if has_font else "en"
        # Axes that are handed in may be too small for two languages.
        self._is_bilingual = has_font and not (ax or language) and course_language() == "both"
        self.ink = LIGHT_INK if sum(to_rgb(self.ax.get_facecolor())) < 1.5 else "#24263a"
        self.text: dict[str, Any] = {
            "family": list(font_families()),
            "color": self.ink,
            "parse_math": False,
        }
        self.moving: list[Artist] = []  # what `update` changes

    def say(self, name: str, **values: object) -> str:
        return self.words(label(name, **values))

    def words(self, text: Text, between: str = " · ") -> str:
        return between.join(text) if self._is_bilingual else text.say(self.language)

    def names(self, names: Sequence[str]) -> list[str]:
        """The two sides' names, or plain ones where the fonts lack a letter."""
        shown = [translate(str(name), self.language) for name in names]
        return [
            name[:24] if name and can_draw(name) else self.say(plain)
            for name, plain in zip(shown, ("player", "foe"), strict=True)
        ]

    def frame(self, x: str, y: str) -> None:
        ax = self.ax
        ax.set_xlabel(self.say(x), size=9, labelpad=1, **self.text)
        ax.set_ylabel(self.say(y), size=9, **self.text)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        ax.tick_params(colors=self.ink, labelsize=8, length=0)
        ax.grid(color=self.ink, alpha=0.12)
        ax.spines[:].set_visible(False)

    def legend(self, entries: Sequence[tuple[Artist, str]], columns: int = 4) -> None:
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
