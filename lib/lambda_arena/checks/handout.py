"""The handout's own copy of its notebooks, which tells the library what cells a student has."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lambda_arena.checks.points import target_of

# `arena build` writes this: the handout's notebooks as released, by name.
BLANKS = Path(__file__).parents[1] / "handin" / "blanks.json"


class GivenCell(NamedTuple):
    """One of the cells that nbgrader knows, as it was handed out."""

    source: str
    role: str  # "setup", "given", "answer", "test" or "by hand"
    target: str | None  # of a test cell's checks
    points: float


Notebook = list[GivenCell]


@cache
def notebooks() -> list[Notebook]:
    """The handout's notebooks. There are none outside a handout."""
    blanks = json.loads(BLANKS.read_bytes()) if BLANKS.exists() else {}
    return [list(_cells(notebook)) for notebook in blanks.values()]


def notebooks_in_folder() -> list[Notebook]:
    """What stands for the handout while an author tries a problem that has not been built."""
    found = []
    for path in sorted(Path().glob("*.ipynb")):
        with suppress(OSError, ValueError, LookupError, TypeError):  # not a notebook of ours
            found.append(list(_cells(json.loads(path.read_bytes()))))
    return found


def notebook_of(names: Iterable[str], among: list[Notebook]) -> Notebook:
    """The notebook that checks most of these classes and functions."""
    wanted = set(names)
    return max(among, key=lambda each: len({owner(c.target) for c in each} & wanted), default=[])


def owner(target: str | None) -> str:
    """The global name that a target hangs on: `Character` for "Character.heal"."""
    return (target or "").partition(".")[0]


def _cells(notebook: Mapping[str, Any]) -> Iterator[GivenCell]:
    given = "setup"  # until the first answer
    for cell in notebook["cells"]:
        flags, source = cell["metadata"].get("nbgrader", {}), "".join(cell["source"])
        points = flags.get("points", 0)
        if flags.get("task") or (flags.get("grade") and flags.get("solution")):
            given = "given"
            yield GivenCell(source, "by hand", None, points)
        elif flags.get("solution"):
            given = "given"
            yield GivenCell(source, "answer", None, 0)
        elif flags.get("grade"):
            yield GivenCell(source, "test", target_of(source), points)
        elif flags.get("locked") and cell["cell_type"] == "code":
            yield GivenCell(source, given, None, 0)
