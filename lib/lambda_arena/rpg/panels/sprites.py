"""The pixel portraits. In sprites.txt, each letter is a colour and a dot is clear."""

from collections import defaultdict
from functools import cache
from pathlib import Path

PALETTE = {
    **{
        "k": "#2b2d45",
        "w": "#f1f3fb",
        "g": "#8f97b8",
        "s": "#f2c39b",
        "n": "#8a5a36",
        "y": "#f0e442",
    },
    **{"b": "#56b4e9", "p": "#9a6fe0", "e": "#58b368", "o": "#e69f00", "r": "#c8402f"},
}
_blocks = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n\n")
SPRITES = {name: rows for name, *rows in map(str.split, _blocks)}
SPRITES["ta"] = SPRITES["syntax"]  # a TA in general


@cache
def svg(name: str) -> str:
    """A portrait as inline SVG."""
    paths: dict[str, str] = defaultdict(str)
    for y, row in enumerate(SPRITES[name]):
        for x, letter in enumerate(row):
            if letter in PALETTE:
                paths[PALETTE[letter]] += f"M{x} {y}h1v1h-1z"
    shapes = "".join(f'<path fill="{colour}" d="{path}"/>' for colour, path in paths.items())
    return (
        f'<svg viewBox="0 0 16 16" shape-rendering="crispEdges" aria-hidden="true">{shapes}</svg>'
    )
