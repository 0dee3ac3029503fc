"""The copies of `lambda_arena`: the part that a handout needs, and the one that work is graded with."""

import ast
import shutil
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import lambda_arena
from arena_grader.course import LIBRARY
from arena_grader.formats.files import Files, write_file
from lambda_arena.aliases import ALIASES
from lambda_arena.engine import statements
from lambda_arena.text.setting import NUMBERS_FILE

_HOME = Path(lambda_arena.__file__).parent
_ANSWERS = "reference"


def needed_files(cells: Iterable[str]) -> Files:
    """The library's files that these cells need, found by following their imports."""
    nodes = [node for cell in cells for node in _nodes(cell)]
    paths = list(_imports(nodes))
    if not paths:
        return {}
    paths += [f"{LIBRARY}.__main__", *_attributes(nodes)]
    return _files_of([*paths, *(home for path in paths for home in _homes(path))])


def write_grading_library(folder: Path, courses_copy: Files) -> None:
    """Write the library that graded code imports: this release's code, with the course's data.

    The course's copy may be an earlier release's, whose checks could not report to this grader. It
    gives what its build recorded, the answers that its handout ships, and any module that we lack.
    """
    # The bytecode comes along, and still counts, because the files keep their times.
    shutil.copytree(_HOME, folder, ignore=shutil.ignore_patterns(_ANSWERS))
    for name, content in courses_copy.items():
        if name.endswith(".json") or (name.endswith(".py") and not (folder / name).exists()):
            write_file(folder / name, content)
    if NUMBERS_FILE not in courses_copy:  # built with our numbers, whatever the course has now
        write_file(folder / NUMBERS_FILE, b"{}")


def recorders(library: Files) -> list[str]:
    """The `recording` module of each game that this handout has. No handout holds one itself."""
    games = [path.parent.name for path in _HOME.glob("*/recording.py")]
    return [f"{LIBRARY}.{game}.recording" for game in games if f"{game}/__init__.py" in library]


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
        waiting += _imports_of(path)
        # A module's data lies beside it under the same stem, and a package's messages inside it.
        messages = stem.glob("*.toml") if stem.is_dir() else ()
        for each in (*path.parent.glob(f"{path.stem}.*"), *messages):
            files[each.relative_to(_HOME).as_posix()] = each.read_bytes()
    return files


@cache
def _imports_of(module: Path) -> list[str]:
    return list(_imports(ast.walk(ast.parse(module.read_bytes()))))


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
