"""Turn a feedback page into a notebook or plain text, for an LMS that cannot show HTML."""

import json
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag

_KEPT = ("h1", "h2", "h3", "pre")
_BLOCKS = (*_KEPT, "div", "p", "dl", "dt", "ul", "ol", "li", "table", "tr", "blockquote")


class Block(NamedTuple):
    """A heading, a paragraph or a listing."""

    kind: str  # one of _KEPT, p, or code for the student's own
    text: str


def blocks_of(page: bytes) -> list[Block]:
    """Read a page's words, without its pictures."""
    soup = BeautifulSoup(page.decode(), "html.parser")
    for card in [card for card in soup.select("main > .card") if card.svg]:
        if heading := card.find_previous_sibling("h2"):
            heading.decompose()
        card.decompose()
    for tag in soup.select(".bar"):
        tag.decompose()
    for tag in soup.select("br"):
        tag.replace_with("\n")
    return [block for top in soup.select("header, main") for block in _walk(top) if block.text]


def _walk(parent: Tag) -> Iterator[Block]:
    words = ""
    for child in parent.children:
        if not isinstance(child, Tag) or child.name not in _BLOCKS:
            is_cell = isinstance(child, Tag) and child.name in ("dd", "td", "th")
            words += f"  {child.get_text()}" if is_cell else child.get_text()
            continue
        yield _paragraph(parent, words)
        words = ""
        if child.name == "dt":
            words = f"{child.get_text()}:"
        elif child.name == "pre":
            is_code = _has_class(parent, "work") and not _has_class(child, "printed")
            yield Block("code" if is_code else "pre", child.get_text().strip("\n"))
        elif child.name in _KEPT:
            yield Block(child.name, " ".join(child.get_text().split()))
        else:
            yield from _walk(child)
    yield _paragraph(parent, words)


def _paragraph(parent: Tag, words: str) -> Block:
    keeps_lines = parent.name in ("p", "dl") or not _has_class(parent, "mark")
    return Block("p", words.strip() if keeps_lines else "  ".join(filter(None, words.split("\n"))))


def _has_class(tag: Tag, name: str) -> bool:
    return name in tag.get_attribute_list("class")


def as_text(blocks: list[Block], comment: str = "") -> bytes:
    """Write blocks as text, with `comment` before every line so that the file runs nothing."""
    lines = []
    for kind, text in blocks:
        lines += text.splitlines() if kind == "p" else ["", *text.splitlines()]
        if kind in ("h1", "h2"):
            lines.append("=" * 40)
    return "".join(f"{comment}{line}".rstrip() + "\n" for line in lines[1:]).encode()


def as_notebook(blocks: list[Block]) -> bytes:
    """Write blocks as a notebook, with the student's code in code cells."""
    cells: list[dict[str, object]] = []
    for is_code, run in groupby(blocks, key=lambda block: block.kind == "code"):
        if is_code:
            unrun: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
            cells += [unrun | {"source": block.text} for block in run]
        else:
            cells.append({"cell_type": "markdown", "source": "\n".join(map(_as_html, run))})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": [cell | {"id": f"feedback-{n}", "metadata": {}} for n, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def _as_html(block: Block) -> str:
    """On one line and in a `div`, so that nothing in it is read as markdown or mathematics."""
    text = escape(block.text, quote=False).replace("\\", "&#92;").replace("$", "<span>$</span>")
    return f"<div><{block.kind}>{'<br>'.join(text.splitlines())}</{block.kind}></div>"
