"""The surface that every plot is drawn on.

A plot is a function that draws on a `Canvas`. There are two canvases: `svg.SvgCanvas`, for
panels and wherever matplotlib is missing, and `drawing.Drawing`, for a matplotlib figure.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from lambda_arena.text import Language, Text, course_language, first_language
from lambda_arena.text.labels import label, translate

Point = tuple[float, float]
Size = tuple[int, int]  # in pixels
Marker = Literal["*", "P", "D", "^"]  # as matplotlib names a star, a plus, a diamond and a triangle

SIZE = (700, 320)
# From the Okabe-Ito palette. Dashes and marker shapes repeat what the colours say.
SIDE_COLOURS = ("#56b4e9", "#e69f00")
SIDE_STYLES = ("-", "--")
ALARM = "#d55e00"
NIGHT = "#171a2e"
LIGHT_INK = "#dfe3f5"


@dataclass(frozen=True)
class Pen:
    """How a line or an arrow looks."""

    colour: str
    dashes: str = "-"  # "-", "--" or ":"
    width: float = 2
    opacity: float = 1


SIDE_PENS = tuple(map(Pen, SIDE_COLOURS, SIDE_STYLES))


class Canvas(ABC):
    """Draws shapes at the data's coordinates. A shape with a `name` is listed in the legend."""

    def __init__(self, language: Language | None) -> None:
        self.language: Language = language or first_language()
        self._is_bilingual = language is None and course_language() == "both"

    def words(self, text: Text, between: str = " · ") -> str:
        """The text in this plot's language, or in both."""
        return between.join(text) if self._is_bilingual else text.say(self.language)

    def say(self, name: str, **values: object) -> str:
        """The label of this name, in this plot's language."""
        return self.words(label(name, **values))

    def names(self, names: Sequence[str]) -> list[str]:
        """The two sides' names, or "Player" and "Foe" for one that cannot be drawn."""
        shown = [translate(str(name), self.language) for name in names]
        return [
            name[:24] if name and self.can_draw(name) else self.say(plain)
            for name, plain in zip(shown, ("player", "foe"), strict=True)
        ]

    def can_draw(self, words: str) -> bool:
        """Whether there is a font for every letter."""
        return True

    @abstractmethod
    def extent(self, low: Point, high: Point) -> None:
        """Set the lower left and the upper right corner."""

    @abstractmethod
    def frame(self, x: str, y: str) -> None:
        """Add a grid, and two axes with these labels. Without it, both directions share a scale."""

    @abstractmethod
    def line(self, points: Sequence[Point], pen: Pen, name: str) -> None:
        """Join the points."""

    @abstractmethod
    def area(self, corners: Sequence[Point], colour: str, name: str) -> None:
        """Tint a polygon, behind the lines."""

    @abstractmethod
    def marks(self, points: Sequence[Point], marker: Marker, name: str) -> None:
        """Put a marker on each point."""

    @abstractmethod
    def arrow(self, start: Point, tip: Point, pen: Pen) -> None:
        """Draw a straight arrow."""

    @abstractmethod
    def disc(self, centre: Point, radius: float, words: str) -> None:
        """Draw a circle with one or more lines of text in it."""

    @abstractmethod
    def badge(self, centre: Point, words: str) -> None:
        """Write a word on a bright patch."""

    @abstractmethod
    def finish(self) -> Any:
        """Add the legend, and return what a notebook can show."""


def roomy(count: int, least: int = 10) -> int:
    """An axis limit of at least `count`. It grows in steps, so that a game's plot keeps still."""
    limit = least
    while limit < count:
        limit *= 2
    return limit
