"""The hints for known mistakes, by name. A problem's own hints override the library's."""

import json
import re
import tomllib
from pathlib import Path

from lambda_arena.text.messages import Entries, Messages

HINTS_SOURCE = "hints.toml"  # beside a problem's source notebook
HINTS_FILE = "text/hints.json"  # `arena build` writes this into each handout

_LIBRARY = Path(__file__).parents[1]


def read_hints(path: Path) -> Entries:
    """Read an author's hints.toml. Raises ValueError, which says what is wrong with it."""
    hints: Entries = {}
    for name, entry in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
        entry = {"en": entry} if isinstance(entry, str) else entry
        is_table = isinstance(entry, dict) and entry.keys() <= {"en", "zh", "when"}
        if not is_table or {*map(type, entry.values())} != {str}:
            raise ValueError(f'write the hint {name} as {name}.en = "..." and {name}.zh = "..."')
        if not (entry.get("en") or entry.get("zh")):
            raise ValueError(f"the hint {name} has no words")
        try:
            re.compile(entry.get("when", ""))
        except re.error as error:
            raise ValueError(f"{name}.when is no regular expression: {error}") from None
        hints[name] = {"en": "", "zh": ""} | entry
    return hints


def kit_hints() -> list[Entries]:
    """The hints of each problem that came with this package, in a wheel or a checkout."""
    folders = _LIBRARY.parent / "arena_grader" / "kit", _LIBRARY.parents[1]
    kit = next((folder for folder in folders if (folder / "docs" / "student.md").exists()), None)
    return (
        [read_hints(path) for path in sorted(kit.glob(f"source/*/{HINTS_SOURCE}"))] if kit else []
    )


def _problems_hints() -> Entries:
    if (built := _LIBRARY / HINTS_FILE).exists():
        return dict(json.loads(built.read_bytes()))
    # This is no handout. The kit's names stay usable, and a source notebook finds its own.
    tables = [*kit_hints(), *map(read_hints, Path().glob(HINTS_SOURCE))]
    return {name: entry for table in tables for name, entry in table.items()}


MISTAKES = Messages("*/hints.toml", _problems_hints)
