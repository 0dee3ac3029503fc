"""The part of `lambda_arena` that a notebook needs, found by following its imports."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

import lambda_arena
from arena_grader.course import LIBRARY
from arena_grader.files import Files

_HOME = Path(lambda_arena.__file__).parent.parent


def needed_files(cells: Iterable[str]) -> Files:
    files: Files = {}
    waiting = [
        name for cell in cells for name in _imports(TransformerManager().transform_cell(cell))
    ]
    while waiting:
        stem = waiting.pop().replace(".", "/")
        for name in (f"{stem}.py", f"{stem}/__init__.py"):
            path = _HOME / name
            if name not in files and path.is_file():
                files[name] = path.read_bytes()
                waiting += _imports(files[name].decode())
                # A module's data lies beside it, under the same stem.
                for data in path.parent.glob(f"{path.stem}.*"):
                    files[data.relative_to(_HOME).as_posix()] = data.read_bytes()
    return files


def _imports(source: str) -> Iterator[str]:
    """Every module of the library that the source may load, packages included."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:
        return  # running the model answer will name the cell
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                parts = (prefix + alias.name).split(".")
                if parts[0] == LIBRARY:
                    yield from (".".join(parts[: end + 1]) for end in range(len(parts)))
