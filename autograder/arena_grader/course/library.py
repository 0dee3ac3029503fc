"""The part of `lambda_arena` that a notebook needs, found by following its imports."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import lambda_arena
from arena_grader.course import LIBRARY
from arena_grader.formats.files import Files
from lambda_arena.marking.statements import statements

_HOME = Path(lambda_arena.__file__).parent.parent
_THEIRS = ("__init__.py", "props.py", "items.py", "match.py")


def needed_files(cells: Iterable[str]) -> Files:
    """The files, relative to lambda_arena/."""
    files: Files = {}
    waiting = [name for cell in cells for name in _imports(cell)]
    while waiting:
        stem = waiting.pop().replace(".", "/")
        for name in (f"{stem}.py", f"{stem}/__init__.py", f"{stem}/__main__.py"):
            path = _HOME / name
            if name not in files and path.is_file():
                files[name] = path.read_bytes()
                waiting += _imports(files[name].decode())
                # A module's data lies beside it, under the same stem.
                for data in path.parent.glob(f"{path.stem}.*"):
                    files[data.relative_to(_HOME).as_posix()] = data.read_bytes()
    return {name.removeprefix(f"{LIBRARY}/"): content for name, content in files.items()}


def with_our_checks(library: Files) -> Files:
    """The assignment's copy may be an earlier release's, but checks must report to this grader."""
    return _checks() | library | {n: c for n, c in _checks().items() if n not in _THEIRS}


@cache
def _checks() -> Files:
    return needed_files(["import lambda_arena.checks.witness"])


def _imports(source: str) -> Iterator[str]:
    """Every module of the library that the source may load, packages included."""
    for node in (node for statement in statements(source) for node in ast.walk(statement.node)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                parts = (prefix + alias.name).split(".")
                if parts[0] == LIBRARY:
                    yield from (".".join(parts[: end + 1]) for end in range(len(parts)))
