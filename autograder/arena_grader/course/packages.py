"""The packages that a problem imports, which students and Gradescope must install."""

import ast
import sys
from collections.abc import Iterator
from importlib.metadata import packages_distributions
from pathlib import Path

import nbformat

from arena_grader.course import LIBRARY
from arena_grader.formats.files import read_files
from lambda_arena.engine import statements

_ALWAYS_THERE = {*sys.stdlib_module_names, LIBRARY, "IPython", "ipywidgets", "matplotlib"}


def imported_packages(folder: Path) -> list[str]:
    """List the installed packages that a problem imports, by their names on PyPI.

    One that is not installed here is left out, since the model answer does without it.
    """
    files = read_files(folder, skip=LIBRARY)
    own = {Path(name).parts[0].removesuffix(".py") for name in files if name.endswith(".py")}
    sources = [
        content.decode(errors="replace") for n, content in files.items() if n.endswith(".py")
    ]
    for path in folder.glob("*.ipynb"):
        cells = nbformat.read(path, as_version=4).cells
        sources += [cell.source for cell in cells if cell.cell_type == "code"]
    modules = {module for source in sources for module in _imports(source)} - own - _ALWAYS_THERE
    installed = packages_distributions() if modules else {}
    return sorted({package for module in modules for package in installed.get(module, ())})


def _imports(source: str) -> Iterator[str]:
    for statement in statements(source):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]
