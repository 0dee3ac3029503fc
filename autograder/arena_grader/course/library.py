"""The part of `lambda_arena` that a notebook needs, found by following its imports."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import lambda_arena
from arena_grader.course import LIBRARY
from arena_grader.formats.files import Files
from lambda_arena.aliases import ALIASES
from lambda_arena.engine import statements

_HOME = Path(lambda_arena.__file__).parent
_TOP_IMPORT = re.compile(r"^(?:from|import) ([\w.]+)", re.MULTILINE)
_OUR_IMPORT = re.compile(rf"^ *((?:from|import) {LIBRARY}\b[^(\n]*(?:\([^)]*\))?)", re.MULTILINE)
_IDLE_WHILE_GRADING = ("__main__.py", "handin/", "engine/", "diagnosis/slips/")


def needed_files(cells: Iterable[str]) -> Files:
    """The files, relative to lambda_arena/."""
    nodes = [node for cell in cells for node in _nodes(cell)]
    paths = list(_imports(nodes))
    if not paths:
        return {}
    paths += [f"{LIBRARY}.__main__", *_attributes(nodes)]
    return _files_of([*paths, *(home for path in paths for home in _homes(path))])


def with_our_checks(library: Files) -> Files:
    """The assignment's copy may be an earlier release's, but checks must report to this grader."""
    ours = _checks()
    # A module that stays as it was keeps its own data, which lies beside it under the same stem.
    kept = {
        name.removesuffix(".py") for name in library.keys() - ours.keys() if name.endswith(".py")
    }
    theirs = {n: c for n, c in library.items() if n.rpartition(".")[0] in {*kept, "__init__"}}
    return library | ours | theirs


def recorders(library: Files) -> dict[str, Files]:
    """Each game's `recording` module, with the files that it needs. No handout holds one."""
    games = [path.parent.name for path in _HOME.glob("*/recording.py")]
    modules = [f"{LIBRARY}.{game}.recording" for game in games if f"{game}/__init__.py" in library]
    return {module: _files_of([module]) for module in modules}


def graded_modules(library: Files) -> list[str]:
    """The modules that a graded notebook may load: those that need no widget or plot."""
    imports = {
        f"{LIBRARY}/{name[:-3]}".removesuffix("/__init__").replace("/", "."): set(
            _TOP_IMPORT.findall(content.decode(errors="replace"))
        )
        for name, content in library.items()
        if name.endswith(".py") and not name.startswith(_IDLE_WHILE_GRADING)
    }
    light = {*sys.stdlib_module_names, LIBRARY}
    heavy = {n for names in imports.values() for n in names if n.partition(".")[0] not in light}
    while found := {module for module, names in imports.items() if names & heavy} - heavy:
        heavy |= found
    return sorted(imports.keys() - heavy)


@cache
def _checks() -> Files:
    return _files_of([f"{LIBRARY}.checks.witness"])


def _files_of(paths: Iterable[str]) -> Files:
    """These modules with their packages and data, and all that they import in turn."""
    files: Files = {}
    waiting = list(paths)
    while waiting:
        dotted = waiting.pop()
        stem = _HOME.joinpath(*dotted.split(".")[1:])
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if package := dotted.rpartition(".")[0]:
            waiting.append(package)
        if path.relative_to(_HOME).as_posix() in files or not path.is_file():
            continue
        lines = _OUR_IMPORT.findall(
            path.read_text("utf-8")
        )  # parsing it all would slow each grading
        waiting += _imports(ast.parse("\n".join(lines)).body)
        # A module's data lies beside it under the same stem, and a package's messages inside it.
        messages = stem.glob("*.toml") if stem.is_dir() else ()
        for each in (*path.parent.glob(f"{path.stem}.*"), *messages):
            files[each.relative_to(_HOME).as_posix()] = each.read_bytes()
    return files


def _nodes(cell: str) -> list[ast.AST]:
    return [node for statement in statements(cell) for node in ast.walk(statement.node)]


def _imports(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The dotted path of everything that is imported from the library."""
    return (path for _, _, path in _bindings(nodes))


def _bindings(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, str, str]]:
    """For each import from the library: the name it binds, that name's path, and the path loaded."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                path = prefix + alias.name
                if path.partition(".")[0] != LIBRARY:
                    continue
                if prefix or alias.asname:
                    yield alias.asname or alias.name, path, path
                else:
                    yield LIBRARY, LIBRARY, path


def _attributes(nodes: list[ast.AST]) -> Iterator[str]:
    """What is reached through the imported names, such as lambda_arena.panels.duel."""
    outer = {node.value: node for node in nodes if isinstance(node, ast.Attribute)}
    for name, bound in {binding[:2] for binding in _bindings(nodes)}:
        paths = []
        for node in nodes:
            if isinstance(node, ast.Name) and node.id == name:
                path, part = bound, outer.get(node)
                while part:
                    path, part = f"{path}.{part.attr}", outer.get(part)
                paths.append(path)
        # A module that is passed around whole, or left for the student to use, brings all it offers.
        for path in paths or [bound.removesuffix(".*")]:
            yield path
            for alias in (path, *ALIASES.below(path)):
                yield from ALIASES.modules_of(alias)


def _homes(path: str) -> Iterator[str]:
    """The modules that the aliases along a dotted path lead to."""
    while path:
        if not ALIASES.is_split(path):
            yield from ALIASES.modules_of(path)
        path = path.rpartition(".")[0]
