"""Reduce code to its shape: what is left without its author's names, comments, layout and order.

copydetect and compare50 hash runs of tokens instead. Those change when statements are reordered, and
they blank out attributes, which are most of what tells one short method from another.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from textwrap import dedent

from lambda_arena.engine import statements

Shape = int  # a hash, which holds only within one run

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")
_IGNORED = (
    *_BLOCKS,
    "ctx",
    "annotation",
    "returns",
    "kind",
    "type_comment",
    "name",
    "arg",
    "asname",
)
_MIRRORED: dict[type, ast.cmpop] = {ast.Gt: ast.Lt(), ast.GtE: ast.LtE()}


@dataclass
class CodeLine:
    """A simple statement, or the heading of a compound one."""

    numbers: range  # in its cell, from 1
    size: int  # how many names, values and operations it has
    shapes: list[Shape]  # its own, then that of each block around it, out to the whole passage


@dataclass
class Passage:
    """A function or a method, or a statement outside any."""

    text: dict[int, str]  # by line number
    lines: list[CodeLine]

    def shown(self) -> list[tuple[int, str]]:
        """Return its numbered lines, without their common indentation."""
        return list(zip(self.text, dedent("\n".join(self.text.values())).split("\n"), strict=True))


class Starter:
    """What the handout gave everyone: its statements, and the names that nobody chose."""

    def __init__(self, cells: list[str]) -> None:
        parts = [part for cell in cells for part in statements(cell)]
        nodes = [node for part in parts for node in ast.walk(part.node)]
        self.cells = set(cells)
        self.names = {*dir(builtins), *(name for part in parts for name in part.binds)}
        self.attributes = {getattr(node, "attr", getattr(node, "name", "")) for node in nodes}
        self.docstrings = {_text_in(node) for node in nodes} - {None}
        self.shapes: set[Shape] = set()
        shaper = _Shaper(self, [])
        self.shapes = {line.shapes[0] for part in parts for line in shaper.lines(part.node)}


def passages(cells: Iterable[str], starter: Starter) -> list[Passage]:
    """Cut code cells into passages, leaving out the starter's lines and whatever does not parse."""
    parts = [
        (cell, part) for cell in cells if cell not in starter.cells for part in statements(cell)
    ]
    shaper, found = _Shaper(starter, [part.node for _, part in parts]), []
    for cell, part in parts:
        # A statement that was salvaged from a broken cell counts its lines from its own start.
        first = min(each.lineno for each in [part.node, *getattr(part.node, "decorator_list", [])])
        text = dict(enumerate(cell.split("\n"), 1 + first - part.line))
        for node in _outside_classes(part.node):
            with suppress(RecursionError):
                if lines := shaper.lines(node):
                    shown = set(_span(node))
                    for inner in getattr(node, "body", [])[:1]:
                        if _text_in(inner) in starter.docstrings:
                            shown -= set(_span(inner))
                    found.append(Passage({n: text.get(n, "") for n in sorted(shown)}, lines))
    return found


def _outside_classes(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, ast.ClassDef):
        for inner in node.body:
            yield from _outside_classes(inner)
    else:
        yield node


def _span(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _text_in(node: ast.AST) -> object:
    """Return a docstring's text, or None for any other node."""
    is_bare_value = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return node.value.value if is_bare_value else None  # type: ignore[attr-defined]


class _Shaper:
    """Finds the shapes in one author's code."""

    def __init__(self, starter: Starter, trees: list[ast.stmt]) -> None:
        self._starter = starter
        self._own_names, self._own_attributes = set[str](), set[str]()
        for node in (node for tree in trees for node in ast.walk(tree)):
            match node:
                case ast.Name(name, ast.Store()) | ast.arg(name):
                    self._own_names.add(name)
                case ast.Attribute(_, name, ast.Store()) | ast.FunctionDef(name):
                    self._own_attributes.add(name)
        self._own_attributes -= starter.attributes

    def lines(self, node: ast.AST) -> list[CodeLine]:
        """List the lines of a statement and of the blocks inside it."""
        if _text_in(node) is not None or isinstance(node, ast.Pass | ast.Import | ast.ImportFrom):
            return []
        inner = [each for block in _BLOCKS for each in getattr(node, block, [])]
        lines = [line for each in inner for line in self.lines(each)]
        shape, size = self._shape(node)
        if (
            isinstance(node, ast.stmt)
            and not isinstance(node, _Function)
            and shape not in self._starter.shapes
        ):
            numbers = range(node.lineno, node.lineno + 1) if inner else _span(node)
            lines.append(CodeLine(numbers, size, [shape]))
        if inner:
            whole = hash(tuple(sorted(hash(tuple(line.shapes)) for line in lines)))
            for line in lines:
                line.shapes.append(whole)
        return lines

    def _shape(self, node: object) -> tuple[Shape, int]:
        """Return the shape and size of an expression, or of a statement without its blocks."""
        parts: list[object]
        is_ordered = True
        match node:
            case ast.Name(name):
                is_given = name in self._starter.names and name not in self._own_names
                return hash(name if is_given else ""), 1
            case ast.Attribute(value, name):
                parts = [value, "" if name in self._own_attributes else name]
            case ast.AugAssign(target, operator, value):
                return self._shape(ast.Assign([target], ast.BinOp(target, operator, value)))
            case ast.AnnAssign(target, _, ast.expr() as value):
                return self._shape(ast.Assign([target], value))
            case ast.Compare(left, [operator], [right]) if type(operator) in _MIRRORED:
                return self._shape(ast.Compare(right, [_MIRRORED[type(operator)]], [left]))
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [right]) | ast.BinOp(
                left, ast.Add() | ast.Mult() as operator, right
            ):
                parts, is_ordered = [left, operator, right], False
            case ast.IfExp() | ast.Lambda():  # their `body` is no block
                parts = list(ast.iter_child_nodes(node))
            case ast.Constant(value):
                return hash((type(value), value)), 1
            case ast.AST():
                parts = [value for name, value in ast.iter_fields(node) if name not in _IGNORED]
            case list():
                parts = node
            case _:
                return hash(node), 0
        measured = [self._shape(part) for part in parts]
        shapes = [shape for shape, _ in measured]
        size = isinstance(node, ast.expr | ast.stmt) + sum(size for _, size in measured)
        return hash((type(node), *(shapes if is_ordered else sorted(shapes)))), size
