"""A student's function as written, beside the variables that its last call left."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple, TypeVar

from lambda_arena.text import Text
from lambda_arena.text.mistakes import MISTAKES

Node = TypeVar("Node", bound=ast.AST)
UNKNOWN: Any = object()


class Place(NamedTuple):
    """One line of a student's code."""

    code: CodeType
    number: int

    @property
    def line(self) -> str:
        """Its text, or nothing if the source is not at hand."""
        return linecache.getline(self.code.co_filename, self.number).strip()


class Finding(NamedTuple):
    """A mistake that the student's code gives away: the name of its hint, and where it is."""

    hint: str
    place: Place
    culprit: str  # the part of the line to look at

    @property
    def words(self) -> Text:
        """The hint, after the code that it is about."""
        hint = MISTAKES[self.hint]
        return Text(f"`{self.culprit}`: {hint.en}", f"`{self.culprit}`：{hint.zh}")


@dataclass(eq=False)
class Function:
    """A function's syntax tree, with the frame of its last call."""

    frame: FrameType
    node: ast.FunctionDef

    @classmethod
    def of(cls, frame: FrameType) -> "Function | None":
        """The function that this frame runs. None for a lambda, or without its source."""
        source = "".join(linecache.getlines(frame.f_code.co_filename))
        node = _definitions(source).get((frame.f_code.co_name, frame.f_code.co_firstlineno))
        return cls(frame, node) if node else None

    @cached_property
    def parameters(self) -> list[str]:
        """The names of its positional parameters, `self` included."""
        code = self.frame.f_code
        return list(code.co_varnames[: code.co_argcount])

    @cached_property
    def owner(self) -> Any:
        """A method's `self`, or None."""
        is_method = "." in self.frame.f_code.co_qualname.rpartition("<locals>.")[2]
        return (
            self.frame.f_locals.get(self.parameters[0]) if is_method and self.parameters else None
        )

    def nodes(self, kind: type[Node]) -> Iterator[Node]:
        """Each node of this kind in its tree."""
        return (node for node in _walked(self.node) if isinstance(node, kind))

    def lines_that_read(self, name: str) -> list[int]:
        """The numbers of the lines that read this variable."""
        return [n.lineno for n in self.nodes(ast.Name) if n.id == name and type(n.ctx) is ast.Load]

    def assignments(self) -> Iterator[tuple[ast.expr, ast.Assign | ast.AugAssign]]:
        """Each thing that it assigns to, with the statement that does so."""
        yield from ((target, each) for each in self.nodes(ast.Assign) for target in each.targets)
        yield from ((each.target, each) for each in self.nodes(ast.AugAssign))

    def value_of(self, node: ast.expr) -> Any:
        """What a name, or a chain of attributes, now holds. It runs none of the student's code."""
        if isinstance(node, ast.Name):
            return self.frame.f_locals.get(node.id, self.frame.f_globals.get(node.id, UNKNOWN))
        if isinstance(node, ast.Attribute) and (owner := self.value_of(node.value)) is not UNKNOWN:
            value = inspect.getattr_static(owner, node.attr, UNKNOWN)
            return UNKNOWN if inspect.isdatadescriptor(value) else value
        return UNKNOWN

    def finding(self, hint: str, node: ast.expr | ast.stmt) -> Finding:
        """A finding of this hint, which points at this part of the function."""
        return Finding(hint, Place(self.frame.f_code, node.lineno), ast.unparse(node)[:80])


@lru_cache(32)
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return {}
    found: dict[tuple[str, int], ast.FunctionDef] = {}
    waiting = list(tree.body)
    for node in waiting:
        if isinstance(node, ast.FunctionDef):
            found[node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])] = (
                node
            )
        if isinstance(body := getattr(node, "body", None), list):
            waiting += body
    return found


@lru_cache(64)
def _walked(node: ast.FunctionDef) -> list[ast.AST]:
    return list(ast.walk(node))
