"""A problem's hints, which stand in hints.toml beside its notebook."""

import json
from collections.abc import Iterable
from pathlib import Path

from arena_grader.course import ArenaError
from arena_grader.formats.files import Files
from lambda_arena.text import Text
from lambda_arena.text.messages import Entries, Messages
from lambda_arena.text.mistakes import HINTS_FILE, HINTS_SOURCE, kit_hints, read_hints

GENERAL = Messages("*/hints.toml")


def own_hints(folder: Path) -> Entries:
    """The hints that the problem in this folder defines, by name."""
    path = folder / HINTS_SOURCE
    try:
        return read_hints(path) if path.exists() else {}
    except ValueError as error:
        raise ArenaError(f"{path}: {error}") from None


def hints_file(own: Entries, cells: Iterable[str]) -> Files:
    """The problem's hints, as a file of the handout's library.

    If its cells name a hint that only one of the kit's problems has, that problem's hints come too.
    """
    code = "\n".join(cells)
    lent: Entries = {}
    for table in kit_hints():
        if any(f'"{name}"' in code or f"'{name}'" in code for name in table.keys() - own.keys()):
            lent |= table
    return {HINTS_FILE: json.dumps(lent | own, ensure_ascii=False, indent=1).encode()}


def built_hints(library: Files) -> dict[str, Text]:
    """The hints that a handout was given."""
    entries = json.loads(library.get(HINTS_FILE, b"{}"))
    return {name: Text(entry["en"], entry["zh"]) for name, entry in entries.items()}
