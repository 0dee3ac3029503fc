"""Small changes to a model answer, each of which good checks would catch."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from arena_grader.course.regions import Region, functions

_SWAPS = {
    **{"+": "-", "-": "+", "*": "+ /", "/": "* //", "//": "* /", "%": "//", "**": "*"},
    **{"&": "|", "|": "&", "^": "&", "<<": ">>", ">>": "<<", "@": "*"},
    **{"<": "<= >", "<=": "< >", ">": ">= <", ">=": "> <", "==": "!=", "!=": "=="},
    **{"+=": "-= =", "-=": "+= =", "*=": "/= =", "/=": "*= =", "//=": "/= =", "%=": "//= ="},
    **{"and": "or", "or": "and", "in": "not_in", "not in": "in", "is": "is_not", "is not": "is"},
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_OPERATOR = re.compile(r"not\s+in\b|is\s+not\b|[a-z]+|[^\s()\\]+")
_MAGIC = re.compile(r"(?m)^([ \t]*)[%!][A-Za-z].*")
CONSTANT_RESULTS = ("None", "0", "1", "True", "False")

Edit = tuple[int, int, str]  # from and to where in the source, and the new text


@dataclass(frozen=True)
class Mutant:
    """A model answer with one small change."""

    target: str
    source: str  # the whole cell
    was: str  # the lines that changed
    now: str


def mutants(source: str, region: Region, results: Iterable[str] = ()) -> Iterator[Mutant]:
    """Each different mutant of one solution region. `results` are more constants to return."""
    text = _Source(source, region)
    edits = [edit for node in text.nodes for edit in _edits(node, text)]
    if region.owner in dict(functions(source)) and text.statements:
        start, end = text.start(text.statements[0]), text.end(text.statements[-1])
        constants = dict.fromkeys([*CONSTANT_RESULTS, *results])
        edits += [(start, end, f"return {constant}") for constant in constants]
    seen = {_shape(source), None}
    for start, end, new in sorted(edits):
        changed = source[:start] + new + source[end:]
        if (shape := _shape(changed)) not in seen:
            seen.add(shape)
            was, now = _lines(source, start, end), _lines(changed, start, start + len(new))
            yield Mutant(region.owner, changed, was, now)


class _Source:
    """One region's nodes, and their places in the cell's text."""

    def __init__(self, source: str, region: Region) -> None:
        self.text, self._lines = source, source.split("\n")
        every = [node for node in _walk(_parse(source)) if hasattr(node, "lineno")]
        self.nodes = [
            n for n in every if region.first + 1 < _span(n)[0] <= _span(n)[1] <= region.last
        ]
        statements = [node for node in self.nodes if isinstance(node, ast.stmt)]
        self.statements = [n for n in statements if n.col_offset == statements[0].col_offset]

    def start(self, node: ast.expr | ast.stmt) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: ast.expr | ast.stmt) -> int:
        return self._offset(node.end_lineno or 0, node.end_col_offset or 0)

    def replacing(self, node: ast.expr | ast.stmt, new: str) -> Edit:
        return self.start(node), self.end(node), new

    def _offset(self, line: int, column: int) -> int:
        above = sum(len(each) + 1 for each in self._lines[: line - 1])
        return above + len(self._lines[line - 1].encode()[:column].decode())


def _edits(node: ast.AST, source: _Source) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            yield from _swaps([left, right], source)
        case ast.Compare(left, _, others):
            yield from _swaps([left, *others], source)
        case ast.BoolOp(_, values):
            yield from _swaps(values, source)
        case ast.UnaryOp(_, operand):
            yield source.replacing(node, f"({ast.unparse(operand)})")
        case ast.Constant(bool(value)):
            yield source.replacing(node, repr(not value))
        case ast.Constant(int(value)):
            yield from (source.replacing(node, repr(value + step)) for step in (1, -1))
        case ast.Constant(float(value)):
            for other in (value * 1.1, value * 0.9) if value else (1.0,):
                yield source.replacing(node, repr(float(f"{other:.6g}")))
        case ast.Constant(str(value)):
            yield source.replacing(node, repr(f"{value}?"))
        case ast.Call(ast.Name(name) as function) if name in _OPPOSITES:
            yield source.replacing(function, _OPPOSITES[name])
        case ast.If(test) | ast.IfExp(test):
            yield from (source.replacing(test, always) for always in ("True", "False"))
    match node:
        case ast.Return(None | ast.Constant(None)) if node is source.statements[-1]:
            pass  # that is what falling off the end does
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() | ast.Return():
            yield source.replacing(node, "pass")
        case ast.Raise() | ast.Break() | ast.Continue() | ast.Delete() | ast.Global():
            yield source.replacing(node, "pass")


def _swaps(operands: list[ast.expr], source: _Source) -> Iterator[Edit]:
    for left, right in pairwise(operands):
        if found := _OPERATOR.search(source.text, source.end(left), source.start(right)):
            for other in _SWAPS.get(" ".join(found[0].split()), "").split():
                yield found.start(), found.end(), other.replace("_", " ")


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """In the order of the text, without words that are only for people: those are seldom graded."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    yield node
    is_print = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"
    if isinstance(node, ast.keyword) and node.arg == "encoding":
        return
    if not (is_print or isinstance(node, ast.Raise | ast.JoinedStr | ast.Assert | ast.arguments)):
        for child in ast.iter_child_nodes(node):
            yield from _walk(child)


def _span(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "end_lineno", 0)


def _parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(_MAGIC.sub(r"\1", source))


def _shape(source: str) -> str | None:
    try:
        return ast.dump(_parse(source))
    except SyntaxError:
        return None


def _lines(source: str, start: int, end: int) -> str:
    """The whole lines around a span, less the first one's indentation."""
    first = source.rfind("\n", 0, start) + 1
    lines = (source[first:end] + source[end:].partition("\n")[0]).split("\n")
    indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
    return "\n".join(line.removeprefix(indent) for line in lines)
