"""Plots as SVG, for where there is no matplotlib. The viewer's fonts draw any letter."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count

from lambda_arena.plots.style import LIGHT_INK, NIGHT, SIDE_COLOURS
from lambda_arena.text import Language, first_language
from lambda_arena.text.labels import label, translate

Points = Iterable[tuple[float, float]]

SIZE = (700, 320)
LETTER = 12  # the font's size
_LEFT, _BELOW, _EDGE, _ROW, _KEY = 52, 38, 12, 17, 26


@dataclass(frozen=True)
class Picture:
    """Shows itself in a notebook, on the panels' night sky."""

    width: float
    height: float
    shapes: str

    def on_night(self) -> str:
        size = f'width="{self.width}" height="{self.height}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {self.width} {self.height}" '
            f'font-family="system-ui, sans-serif" font-size="{LETTER}" fill="{LIGHT_INK}">'
            f'<rect {size} rx="12" fill="{NIGHT}"/>{self.shapes}</svg>'
        )

    def as_img(self, description: str = "") -> str:
        data = base64.b64encode(self.on_night().encode()).decode()
        return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'

    def _repr_svg_(self) -> str:
        return self.on_night()

    def __repr__(self) -> str:
        return f"<Picture {self.width}x{self.height}>"


def side_by_side(left: Picture, right: Picture) -> Picture:
    shapes = f'{left.shapes}<g transform="translate({left.width})">{right.shapes}</g>'
    return Picture(left.width + right.width, max(left.height, right.height), shapes)


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in words)
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(shown)}</text>'


def width_of(words: str) -> float:
    """Roughly: the font is not known."""
    return sum(LETTER * (0.58 if letter.isascii() else 1) for letter in words)


def side_stroke(side: int) -> str:
    dashes = ' stroke-dasharray="7 4"' if side else ""
    return f'stroke="{SIDE_COLOURS[side]}" stroke-width="2.5"{dashes}'


class Chart:
    """Two axes from zero, with a legend above them. What is given a name is in the legend."""

    def __init__(
        self,
        axes: tuple[str, str],
        limits: tuple[float, float],
        language: Language | None,
        size: tuple[int, int] = SIZE,
        bottom: float = 0,
    ) -> None:
        self.right, self.top, self.bottom = max(limits[0], 1), max(limits[1], 1), bottom
        self._axes, self._language, self._size = axes, language, size
        self._layers: list[tuple[str, list[tuple[float, float]], str]] = []
        self._legend: list[tuple[str, str]] = []
        self._ceiling = 0.0

    def say(self, name: str, **values: object) -> str:
        return " · ".join(dict.fromkeys(label(name, **values).shown(self._language)))

    def names(self, names: Sequence[str]) -> list[str]:
        language = self._language or first_language()
        return [
            translate(str(name), language)[:24] or self.say(plain)
            for name, plain in zip(names, ("player", "foe"), strict=True)
        ]

    def line(self, points: Points, stroke: str, name: str) -> None:
        self._layers.append(("polyline", list(points), f'fill="none" {stroke}'))
        self._legend.append((f'<path d="M-10 0h20" {stroke}/>', name))

    def area(self, corners: Points, colour: str, name: str) -> None:
        fill = f'fill="{colour}" opacity=".25"'
        self._layers.insert(0, ("polygon", list(corners), fill))
        if name:
            self._legend.append((f'<path d="M-10-5h20v10h-20z" {fill}/>', name))

    def marks(self, points: Points, shape: str, name: str) -> None:
        self._layers.append(("marks", list(points), shape))
        self._legend.append((f'<path d="{shape}"/>', name))

    def picture(self) -> Picture:
        parts = [*self._lay_out_legend(), *self._frame()]  # the legend's rows decide the frame
        for kind, points, look in self._layers:
            places = ["{:.1f},{:.1f}".format(*self._place(*point)) for point in points]
            if kind == "marks":
                parts += [f'<path transform="translate({at})" d="{look}"/>' for at in places]
            else:
                parts.append(f'<{kind} points="{" ".join(places)}" {look}/>')
        return Picture(*self._size, "".join(parts))

    def _place(self, x: float, y: float) -> tuple[float, float]:
        width, height = self._size
        share = (y - self.bottom) / (self.top - self.bottom)
        floor = height - _BELOW
        return _LEFT + x / self.right * (width - _LEFT - _EDGE), floor - share * (
            floor - self._ceiling
        )

    def _lay_out_legend(self) -> list[str]:
        parts, x, y = [], float(_EDGE), _EDGE + 2
        for key, name in self._legend:
            width = _KEY + width_of(name) + 12
            if x > _EDGE and x + width > self._size[0]:
                x, y = _EDGE, y + _ROW
            parts.append(f'<g transform="translate({x + 10:.1f} {y})">{key}</g>')
            parts.append(text(x + _KEY - 2, y + 4, name, "start"))
            x += width
        self._ceiling = y + _ROW + 2
        return parts

    def _frame(self) -> list[str]:
        (left, floor), (right, _) = self._place(0, self.bottom), self._place(self.right, 0)
        parts, grid = [], ""
        for value in _ticks(0, self.right):
            x = self._place(value, 0)[0]
            grid += f"M{x:.1f} {floor}V{self._ceiling}"
            parts.append(text(x, floor + 15, str(value)))
        for value in _ticks(self.bottom, self.top):
            y = self._place(0, value)[1]
            grid += f"M{left} {y:.1f}H{right}"
            parts.append(text(left - 6, y + 4, str(value), "end"))
        across, up = map(self.say, self._axes)
        return [
            f'<path d="{grid}" stroke="{LIGHT_INK}" opacity=".14"/>',
            *parts,
            text((left + right) / 2, floor + 31, across),
            f'<g transform="rotate(-90)">{text(-(floor + self._ceiling) / 2, 16, up)}</g>',
        ]


def _ticks(low: float, high: float) -> range:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= 6 * step)
    return range(-int(-low // step) * step, int(high) + 1, step)
