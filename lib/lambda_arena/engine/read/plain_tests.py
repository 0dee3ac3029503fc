"""Find the plain comparisons in a test cell, such as `assert f(2) == 4`, by reading it."""

import ast
import re
from collections.abc import Mapping, Set
from copy import deepcopy
from dataclasses import dataclass

from lambda_arena.checks.plain import HOOK
from lambda_arena.engine.read.syntax import is_check, names_in

PARAMETERS = ("_actual", "_expected")

# Functions whose first two arguments are compared: those that answer, and those that raise.
_ANSWERS = ("isclose", "allclose", "array_equal")
_RAISES = re.compile(
    r"assert(allclose|is|(array|list|tuple|set|dict|sequence|count|string|multiline)?"
    r"(almost|approx)?equals?)"
)


@dataclass(eq=False)
class PlainComparison:
    """A statement that compares two values. `left` and `right` are nodes inside it."""

    statement: ast.Assert | ast.Expr
    left: ast.expr
    right: ast.expr

    @property
    def expression(self) -> ast.expr:
        """All of it but the word `assert` and the message."""
        return (
            self.statement.test if isinstance(self.statement, ast.Assert) else self.statement.value
        )

    def form(
        self, actual: ast.expr, expected: ast.expr, replaced: Mapping[int, ast.expr] | None = None
    ) -> ast.Lambda:
        """The comparison as a function, with its parameters in the place of these two nodes.

        `replaced` gives other nodes, by their `id`, something in their place too.
        """
        holes = {
            id(n): ast.Name(p, ast.Load())
            for n, p in zip((actual, expected), PARAMETERS, strict=True)
        }
        body = deepcopy(self.expression, {**(replaced or {}), **holes})
        if isinstance(self.statement, ast.Expr):  # it returns None, unless it raises
            body = ast.BoolOp(ast.Or(), [body, ast.Constant(True)])
        return ast.Lambda(
            ast.arguments([], list(map(ast.arg, PARAMETERS)), None, [], [], None, []), body
        )


def plain_comparison(statement: ast.AST) -> PlainComparison | None:
    """The comparison that this statement makes, if it is of a form that we know."""
    match statement:
        case ast.Assert(condition) if operands := _operands(condition):
            return PlainComparison(statement, *operands)
        case ast.Expr(ast.Call(function, [left, right, *_])):
            is_spread = isinstance(left, ast.Starred) or isinstance(right, ast.Starred)
            if _RAISES.fullmatch(last_name(function).replace("_", "").lower()) and not is_spread:
                return (
                    None
                    if "super" in names_in(function)
                    else PlainComparison(statement, left, right)
                )
    return None


def _operands(condition: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    match condition:
        case ast.Call(_, [ast.Starred(), *_] | [_, ast.Starred(), *_]):
            return None
        case ast.Compare(left, [ast.Eq()], [right]):
            return left, right
        case ast.Compare(left, [ast.Is()], [ast.Constant(None | True | False) as right]):
            return left, right
        case ast.Compare(ast.Call(f, [ast.BinOp(left, ast.Sub(), right)]), [ast.Lt() | ast.LtE()]):
            return (left, right) if last_name(f) in ("abs", "fabs") else None
        case ast.Call(function, [left, right, *_]) if last_name(function) in _ANSWERS:
            return left, right
        case ast.Call(function, [inner]) if last_name(function) == "all":
            return _operands(inner)
        case ast.Call(ast.Attribute(inner, "all"), []):
            return _operands(inner)
    return None


def last_name(function: ast.expr) -> str:
    """What a function is called, without its module: `isclose` for `math.isclose`."""
    return str(getattr(function, "attr", "") or getattr(function, "id", ""))


def hook_call(method: str, arguments: list[ast.expr], **named: ast.expr) -> ast.Call:
    """A call of one of `PlainCell`'s methods."""
    function = ast.Attribute(ast.Name(HOOK, ast.Load()), method, ast.Load())
    return ast.Call(function, arguments, [ast.keyword(*each) for each in named.items()])


def watch_comparisons(parent: ast.AST, answers: Set[str]) -> None:
    """Change the tree so that each plain comparison outside a check hands over both its values.

    Each is still evaluated once, and in the same order. `answers` are the names that students define.
    """
    for node in ast.iter_child_nodes(parent):
        if not (comparison := plain_comparison(node)):
            if not (isinstance(node, ast.expr) or is_check(node)):
                watch_comparisons(node, answers)
            continue
        sides = comparison.left, comparison.right
        actual, expected = sorted(sides, key=lambda side: _likeness(side, answers), reverse=True)
        roles = {"actual" if side is actual else "expected": side for side in sides}
        about = [comparison.form(actual, expected), ast.Constant(ast.unparse(actual))]
        call = ast.copy_location(hook_call("compare", about, **roles), node)
        if isinstance(comparison.statement, ast.Assert):
            comparison.statement.test = call
        else:  # as a cell's last line, it must show no result
            comparison.statement.value = ast.IfExp(call, ast.Constant(None), ast.Constant(None))


def _likeness(side: ast.expr, answers: Set[str]) -> tuple[bool, bool]:
    """How much one side looks like the student's value, and not like the expected one."""
    names = names_in(side)
    return bool(names & answers), any("expect" not in name for name in names)
