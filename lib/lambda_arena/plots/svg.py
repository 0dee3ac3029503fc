"""The canvas that makes SVG. It needs no library, and the viewer's fonts draw any letter."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import count

from lambda_arena.plots.canvas import (
    LIGHT_INK,
    NIGHT,
    SIDE_COLOURS,
    SIZE,
    Canvas,
    Marker,
    Pen,
    Point,
    Size,
)
from lambda_arena.text import Language

FONT_SIZE = 12
_LEFT, _BELOW, _EDGE, _LEGEND_ROW, _LEGEND_KEY = 52, 38, 12, 17, 26
_DASHES = {"-": "none", "--": "7 4", ":": "2 3"}
_MARKERS = {
    "*": "M0-7 1.8-2.4 6.7-2.2 2.9.9 4.1 5.7 0 3-4.1 5.7-2.9.9-6.7-2.2-1.8-2.4z",
    "P": "M-1.7-5h3.4v3.3H5v3.4H1.7V5h-3.4V1.7H-5v-3.4h3.3z",
    "D": "M0-5 5 0 0 5-5 0z",
    "^": "M0-5 5 4H-5z",
}


@dataclass(frozen=True)
class Picture:
    """A finished SVG plot, which shows itself in a notebook."""

    width: float
    height: float
    shapes: str

    def on_night(self) -> str:
        """The SVG document, with the panels' dark background."""
        size = f'width="{self.width}" height="{self.height}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {self.width} {self.height}" '
            f'font-family="system-ui, sans-serif" font-size="{FONT_SIZE}" fill="{LIGHT_INK}">'
            f'<rect {size} rx="12" fill="{NIGHT}"/>{self.shapes}</svg>'
        )

    def as_img(self, description: str = "") -> str:
        """An HTML `img` element that holds the picture."""
        data = base64.b64encode(self.on_night().encode()).decode()
        return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'

    def _repr_svg_(self) -> str:
        return self.on_night()

    def __repr__(self) -> str:
        return f"<Picture {self.width}x{self.height}>"


def side_by_side(left: Picture, right: Picture) -> Picture:
    """Join two pictures into one."""
    shapes = f'{left.shapes}<g transform="translate({left.width})">{right.shapes}</g>'
    return Picture(left.width + right.width, max(left.height, right.height), shapes)


class SvgCanvas(Canvas):
    """Lines, areas and marks wait for `finish`, since the legend's height decides their room."""

    def __init__(self, language: Language | None, size: Size = SIZE) -> None:
        super().__init__(language)
        self._size = size
        self._low, self._high = (0.0, 0.0), (1.0, 1.0)
        self._left, self._top, self._right, self._floor = 0, 0, *size  # of the data, in pixels
        self._axis_labels: list[str] = []
        self._shapes: list[str] = []
        self._waiting: list[tuple[str, Sequence[Point], str]] = []
        self._legend: list[tuple[str, str]] = []

    def extent(self, low: Point, high: Point) -> None:
        self._low, self._high = low, high

    def frame(self, x: str, y: str) -> None:
        self._axis_labels = [self.say(x), self.say(y)]
        self._left, self._right, self._floor = _LEFT, self._size[0] - _EDGE, self._size[1] - _BELOW

    def line(self, points: Sequence[Point], pen: Pen, name: str) -> None:
        self._waiting.append(("polyline", points, f'fill="none" {_stroke(pen)}'))
        self._legend.append((f'<path d="M-10 0h20" {_stroke(pen)}/>', name))

    def area(self, corners: Sequence[Point], colour: str, name: str) -> None:
        fill = f'fill="{colour}" opacity=".25"'
        self._waiting.insert(0, ("polygon", corners, fill))
        if name:
            self._legend.append((f'<path d="M-10-5h20v10h-20z" {fill}/>', name))

    def marks(self, points: Sequence[Point], marker: Marker, name: str) -> None:
        self._waiting.append(("marks", points, _MARKERS[marker]))
        self._legend.append((f'<path d="{_MARKERS[marker]}"/>', name))

    def arrow(self, start: Point, tip: Point, pen: Pen) -> None:
        tail, head = complex(*self._pixel(start)), complex(*self._pixel(tip))
        back = (tail - head) / abs(tail - head) * (7 + 2 * pen.width)
        points = [tail, head + back, head + back * (1 + 0.45j), head, head + back * (1 - 0.45j)]
        at = [f"{point.real:.1f},{point.imag:.1f}" for point in points]
        self._shapes.append(
            f'<path d="M{at[0]} {at[1]}" {_stroke(pen)}/>'
            f'<path d="M{" ".join(at[2:])}z" fill="{pen.colour}"/>'
        )

    def disc(self, centre: Point, radius: float, words: str) -> None:
        (x, y), lines = self._pixel(centre), words.split("\n")
        edge, _ = self._pixel((centre[0] + radius, centre[1]))
        self._shapes.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{edge - x:.1f}" fill="{SIDE_COLOURS[0]}" '
            f'fill-opacity=".2" stroke="{SIDE_COLOURS[0]}" stroke-width="2"/>'
        )
        top = y + 10 - 7 * len(lines)
        self._shapes += [_text(x, top + 14 * row, line) for row, line in enumerate(lines)]

    def badge(self, centre: Point, words: str) -> None:
        (x, y), width = self._pixel(centre), _width_of(words) + 12
        self._shapes.append(
            f'<rect x="{x - width / 2:.1f}" y="{y - 10:.1f}" width="{width:.1f}" height="20" '
            f'rx="5" fill="{SIDE_COLOURS[1]}"/><g fill="black">{_text(x, y + 4, words)}</g>'
        )

    def finish(self) -> Picture:
        parts = [*self._legend_rows(), *self._grid()] if self._axis_labels else []
        for kind, points, look in self._waiting:
            places = ["{:.1f},{:.1f}".format(*self._pixel(point)) for point in points]
            if kind == "marks":
                parts += [f'<path transform="translate({at})" d="{look}"/>' for at in places]
            else:
                parts.append(f'<{kind} points="{" ".join(places)}" {look}/>')
        return Picture(*self._size, "".join(parts + self._shapes))

    def _pixel(self, point: Point) -> Point:
        across, up = (
            (value - low) / (high - low)
            for value, low, high in zip(point, self._low, self._high, strict=True)
        )
        width, height = self._right - self._left, self._floor - self._top
        return self._left + across * width, self._floor - up * height

    def _legend_rows(self) -> list[str]:
        parts, x, y = [], float(_EDGE), _EDGE + 2
        for key, name in self._legend:
            width = _LEGEND_KEY + _width_of(name) + 12
            if x > _EDGE and x + width > self._size[0]:
                x, y = _EDGE, y + _LEGEND_ROW
            parts.append(f'<g transform="translate({x + 10:.1f} {y})">{key}</g>')
            parts.append(_text(x + _LEGEND_KEY - 2, y + 4, name, "start"))
            x += width
        self._top = y + _LEGEND_ROW
        return parts

    def _grid(self) -> list[str]:
        parts, lines = [], ""
        for value in _ticks(self._low[0], self._high[0]):
            x, _ = self._pixel((value, 0))
            lines += f"M{x:.1f} {self._floor}V{self._top}"
            parts.append(_text(x, self._floor + 15, str(value)))
        for value in _ticks(self._low[1], self._high[1]):
            _, y = self._pixel((0, value))
            lines += f"M{self._left} {y:.1f}H{self._right}"
            parts.append(_text(self._left - 6, y + 4, str(value), "end"))
        across, up = self._axis_labels
        return [
            f'<path d="{lines}" stroke="{LIGHT_INK}" opacity=".14"/>',
            *parts,
            _text((self._left + self._right) / 2, self._floor + 31, across),
            f'<g transform="rotate(-90)">{_text(-(self._floor + self._top) / 2, 16, up)}</g>',
        ]


def _stroke(pen: Pen) -> str:
    return (
        f'stroke="{pen.colour}" stroke-width="{1.25 * pen.width}" '
        f'stroke-dasharray="{_DASHES[pen.dashes]}" opacity="{pen.opacity}"'
    )


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in words)
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(shown)}</text>'


def _width_of(words: str) -> float:
    """An estimate in pixels, since the font is not known."""
    return sum(FONT_SIZE * (0.58 if letter.isascii() else 1) for letter in words)


def _ticks(low: float, high: float) -> range:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= 7 * step)
    return range(-int(-low // step) * step, int(high) + 1, step)
