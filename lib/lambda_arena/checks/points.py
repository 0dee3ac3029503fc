"""What each method is worth. The test cells' metadata is the one place that says so."""

import ast
import io
import tokenize
from collections.abc import Mapping
from contextlib import suppress
from typing import Any


def target_of(source: str) -> str | None:
    """What a cell's first check is about, such as "Character.heal"."""
    # Tokens, unlike a syntax tree, can be had from a cell with magics too.
    before: list[str] = []
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            is_target = before[-2:] == ["check", "("] or before[-2:] == ["target", "="]
            if token.type == tokenize.STRING and is_target and "check" in before[-4:]:
                return str(ast.literal_eval(token.string))
            if token.type not in (tokenize.NL, tokenize.COMMENT):
                before.append(token.string)
    return None


def points_in(notebook: Mapping[str, Any]) -> dict[str, float]:
    """The points of a notebook's checks, by target."""
    points: dict[str, float] = {}
    for cell in notebook["cells"]:
        marks = cell["metadata"].get("nbgrader", {})
        if marks.get("grade") and (target := target_of("".join(cell["source"]))):
            points[target] = round(points.get(target, 0) + marks["points"], 6)
    return points
