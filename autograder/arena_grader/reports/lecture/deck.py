"""Lay cells out as slides that fit a 1280x720 screen, in the style of the kit's lectures."""

import json
import math
from collections.abc import Sequence
from html import escape
from typing import Any
from unicodedata import east_asian_width

from arena_grader.course.kit import KIT
from arena_grader.course.languages import cell_in
from lambda_arena.text import CourseLanguage, Text, as_html

ROWS, COLUMNS = 23, 76  # of code on one slide
CODE_PIXELS, SMALLEST_PIXELS = 24, 12
WORDS_COLUMNS, LISTING_COLUMNS = 96, 68
CAPTION_ROWS = 1.6
STYLES = "@deathbeds/jupyterlab-fonts"  # the notebook's metadata that styles its slides


class Deck:
    """A slide notebook in the making. A cell that would run off its slide begins another."""

    def __init__(self, language: CourseLanguage) -> None:
        self._language = language
        self._cells: list[dict[str, Any]] = []
        self._styles: dict[str, dict[str, str]] = {}
        self._rows, self._is_captioned = 0.0, False
        self._next_type = "slide"

    def heading(self, words: Text, level: int = 2, aside: Text | None = None) -> None:
        """Begin a slide. `aside` is a short line below the heading."""
        self.turn()
        self._add("markdown", f"{'#' * level} {self._in_a_line(words)}", 2.2)
        if aside:
            self.markup(f"<p>{self._in_a_line(aside)}</p>", 1.4)

    def caption(self, words: Text) -> None:
        """Add a few words, which stay on the same slide as the cell after them."""
        self._add("markdown", f"<p><b>{self._in_a_line(words)}</b></p>", CAPTION_ROWS)
        self._is_captioned = True

    def result(self, words: Text, value: str) -> None:
        """Add a few words and a value below the last cell, which must have left room for them."""
        shown = f" <code>{_as_code(value)}</code>" if value else ""
        self._add("markdown", f"<p><b>{self._in_a_line(words)}</b>{shown}</p>", 0)

    def turn(self) -> None:
        """Begin a slide. It is no sub-slide, since the deck passes over those on the way back."""
        self._next_type = "slide"

    def words(self, *texts: Text) -> None:
        """Add paragraphs to the last heading or caption."""
        rows = sum(
            0.6 + 1.2 * sum(math.ceil(_width(line) / WORDS_COLUMNS) for line in lines)
            for lines in (text.shown(self._language) for text in texts)
        )
        self.markup("\n\n".join(map(self._paragraph, texts)), rows)

    def markup(self, html: str, rows: float) -> None:
        """Add HTML of our own to the last heading or caption."""
        self._cells[-1]["source"] += f"\n\n{html}"
        self._rows, self._is_captioned = self._rows + rows, False

    def notes(self, words: Text) -> None:
        """Add words for the lecturer, which the slides leave out."""
        lines = "<br>".join(map(_as_markup, words.shown(self._language)))
        self._cells.append(self._cell("markdown", f"> {lines}", "skip"))

    def code(
        self, source: str, output_rows: float = 0, tags: Sequence[str] = (), folded: bool = False
    ) -> None:
        """Add a cell to run, in smaller type if it is too long or too wide."""
        source = cell_in("code", source, self._language).source
        shown = source.split("\n")[: 1 if folded else None]
        scale = _scale(shown, output_rows, COLUMNS)
        cell = self._add("code", source, scale * len(shown) + output_rows + 0.5)
        self._resize(cell, scale)
        if tags:
            cell["metadata"]["tags"] = list(tags)
        if folded:
            cell["metadata"]["jupyter"] = {"source_hidden": True}

    def listing(self, source: str) -> None:
        """Add code that is only to be read."""
        source = cell_in("code", source, self._language).source
        fence = "~~~" + "~" * source.count("~")
        lines = source.split("\n")
        scale = _scale(lines, 2, LISTING_COLUMNS)
        cell = self._add("markdown", f"{fence}python\n{source}\n{fence}", scale * len(lines) + 2)
        self._resize(cell, scale)

    def notebook(self) -> dict[str, Any]:
        """The deck as a notebook that has not been run."""
        self._pause()
        styled = json.loads(min((KIT / "notebooks").glob("lecture_*.ipynb")).read_bytes())
        styles = styled["metadata"].setdefault(STYLES, {}).setdefault("styles", {})
        styles[":root"] = styles.get(":root", {}) | self._styles
        return {
            "cells": self._cells,
            "metadata": styled["metadata"],
            "nbformat": 4,
            "nbformat_minor": 5,
        }

    def _resize(self, cell: dict[str, Any], scale: float) -> None:
        if scale < 1:
            size = {"--jp-code-font-size": f"{scale * CODE_PIXELS:.0f}px"}
            self._styles[f"&.jp-Deck [data-jpf-cell-id='{cell['id']}']"] = size

    def _in_a_line(self, words: Text) -> str:
        return " · ".join(dict.fromkeys(map(_as_markup, words.shown(self._language))))

    def _paragraph(self, words: Text) -> str:
        # Markdown leaves a block of HTML alone, so an author's `*` or `_` stays as it is.
        return f"<p>{'<br>'.join(map(_as_markup, words.shown(self._language)))}</p>"

    def _add(self, kind: str, source: str, rows: float) -> dict[str, Any]:
        if self._next_type == "fragment" and rows and self._rows + rows > ROWS:
            self.turn()
        if self._next_type != "fragment":
            caption = (
                self._cells.pop() if self._is_captioned and self._rows > CAPTION_ROWS else None
            )
            self._pause()
            self._rows, self._is_captioned = 0, False
            if caption:
                self._add("markdown", caption["source"], CAPTION_ROWS)
        self._cells.append(self._cell(kind, source, self._next_type))
        self._rows, self._next_type, self._is_captioned = self._rows + rows, "fragment", False
        return self._cells[-1]

    def _pause(self) -> None:
        """Give Shift+Enter somewhere to rest, so that a slide's last result stays in sight."""
        if self._cells and self._cells[-1]["cell_type"] == "code":
            self._cells.append(self._cell("markdown", "<!-- pause -->", "skip"))
            self._cells[-1]["metadata"]["jupyterlab-slideshow"] = {"layer": "fragment"}

    def _cell(self, kind: str, source: str, slide_type: str) -> dict[str, Any]:
        unrun: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
        return {
            "cell_type": kind,
            "id": f"slide-{len(self._cells) + 1}",
            "metadata": {"slideshow": {"slide_type": slide_type}},
            "source": source,
            **unrun,
        }


def _as_markup(words: str) -> str:
    return as_html(" ".join(words.split())).replace("$", "&#36;").replace("&#x27;", "'")


def _as_code(value: str) -> str:
    return escape(value, quote=False).replace("$", "<span>&#36;</span>").replace("\n", "<br>")


def _width(line: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in line)


def _scale(lines: list[str], other_rows: float, columns: int) -> float:
    rows = ROWS - CAPTION_ROWS - other_rows
    fitting = min(1, rows / len(lines), columns / max(1, *map(_width, lines)))
    return max(math.floor(fitting * CODE_PIXELS), SMALLEST_PIXELS) / CODE_PIXELS
