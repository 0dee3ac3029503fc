"""What each method is worth. The test cells' metadata is the one place that says so."""

import ast
import io
import json
import tokenize
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

# `arena build` writes this into each handout: the `points_in` each of its notebooks.
POINTS_FILE = "checks/points.json"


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


def points_by_target(checked: Iterable[str]) -> dict[str, float]:
    """The points of the notebook that these targets belong to."""
    built = Path(__file__).parents[1] / POINTS_FILE
    tables = json.loads(built.read_bytes()) if built.exists() else _before_the_build()
    return max(tables, key=lambda table: len(table.keys() & checked), default={})


def _before_the_build() -> list[dict[str, float]]:
    tables = []
    for path in sorted(Path().glob("*.ipynb")):
        with suppress(OSError, ValueError, LookupError, TypeError):  # not a notebook of ours
            tables.append(points_in(json.loads(path.read_bytes())))
    return tables
