"""Import each name of `exports.py` at its first use, since nbgrader and Jinja are slow to load."""

import ast
from importlib import import_module
from pathlib import Path

_EXPORTS = ast.parse(Path(__file__).with_name("exports.py").read_bytes())
HOMES = {
    alias.name: str(statement.module)
    for statement in _EXPORTS.body
    if isinstance(statement, ast.ImportFrom)
    for alias in statement.names
}


def load(name: str) -> object:
    """Return one of the API's functions or classes."""
    if name not in HOMES:
        raise AttributeError(f"module {__package__!r} has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)
