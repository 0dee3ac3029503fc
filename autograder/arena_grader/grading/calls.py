"""Find the comparisons and the hints in a test cell, by reading it."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import lambda_arena
from arena_grader.grading.literals import Scope, rows_of, value_of
from arena_grader.grading.plain_tests import (
    AsWritten,
    KnownNames,
    arguments_for,
    messages_of,
    unwrapped,
)
from lambda_arena.checks.comparisons import KINDS, Comparison
from lambda_arena.engine import Template, check_call, is_check, plain_comparison, statements

HINT_ARGUMENTS = ("hint", "known")

Rows = list[Mapping[str, ast.expr]]


@dataclass(eq=False)
class ComparisonCall:
    """A statement such as `test.equal(f(2), 4)` in a check, or `assert f(2) == 4` outside one.

    It stands in the check's or the cell's own body, or in a loop or a branch there.
    """

    scope: Scope
    statement: ast.Expr | ast.Assert
    kind: type[Comparison]
    actual: ast.expr
    arguments: dict[str, ast.expr]  # the others, by name and in the order of the parameters
    tables: list[Rows]  # of the loops around it
    is_always_reached: bool
    messages: list[ast.AST] = field(default_factory=list)  # a plain one's words for a failure

    @property
    def expected(self) -> ast.expr:
        """The argument that follows the actual value."""
        return next(iter(self.arguments.values()))

    def column(self, node: ast.expr) -> Rows:
        """The rows of the literal table of which this variable is a column, if it is one."""
        name = node.id if isinstance(node, ast.Name) else ""
        return next((rows for rows in self.tables if rows and all(name in r for r in rows)), [])

    def resolve(self, node: ast.expr, row: Mapping[str, ast.expr]) -> ast.expr:
        """What an argument stands for, on the turn of its loop that takes this row."""
        return row.get(getattr(node, "id", "")) or self.scope.resolve(node)


@cache
def comparison_kinds() -> Mapping[str, type[Comparison]]:
    """Every kind of comparison, the games' own included."""
    for path in sorted(Path(lambda_arena.__file__).parent.glob("*/comparisons.py")):
        import_module(f"lambda_arena.{path.parent.name}.comparisons")
    return KINDS


def comparison_calls(tree: ast.Module) -> list[ComparisonCall]:
    """Find those of a test cell's checks."""
    cell = Scope(tree.body)
    calls: list[ComparisonCall] = []
    for check in filter(is_check, tree.body):
        test, scope = check.args.args[0].arg if check.args.args else "", Scope(check.body, cell)
        for statement, tables, always in _statements_of(check, scope):
            match statement:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), method)) as call):
                    kind = comparison_kinds().get(method) if owner == test else None
                    if kind and (arguments := _bind(call, kind)):
                        actual = arguments.pop(kind.subject)
                        calls.append(
                            ComparisonCall(
                                scope, statement, kind, actual, arguments, tables, always
                            )
                        )
    return calls


def plain_calls(tree: ast.Module, known: KnownNames) -> Iterator[ComparisonCall]:
    """Find those outside any check. Either side may be the expected one, so each may come twice."""
    scope = Scope(tree.body)
    for statement, tables, always in _statements_of(tree, scope):
        if not (found := plain_comparison(statement)):
            continue
        for actual, other in ((found.left, found.right), (found.right, found.left)):
            try:
                arguments = arguments_for(found, actual, unwrapped(other), scope, known)
            except ValueError:
                continue
            yield ComparisonCall(
                scope,
                found.statement,
                AsWritten,
                actual,
                arguments,
                tables,
                always,
                messages_of(found),
            )


def _own_nodes(parent: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, ast.expr | ast.FunctionDef | ast.ClassDef):
            yield node
            yield from _own_nodes(node)


def _statements_of(
    owner: ast.FunctionDef | ast.Module, scope: Scope
) -> Iterator[tuple[ast.stmt, list[Rows], bool]]:
    """Each simple statement, with the tables of the loops around it, and whether it always runs.

    A `try` or a `with` may catch a failure, so what stands in one is left to Python.
    """

    def inside(block: list[ast.stmt], tables: list[Rows], always: bool) -> Iterator[Any]:
        for statement in block:
            match statement:
                case ast.For():
                    rows = rows_of(statement, scope)
                    has_turns = bool(rows) or _has_items(statement.iter)
                    yield from inside(statement.body, [*tables, rows], always and has_turns)
                case ast.If(_, body, orelse) | ast.While(_, body, orelse):
                    yield from inside(body + orelse, tables, False)
                case _:
                    yield statement, tables, always

    jumps = any(isinstance(n, ast.Return | ast.Break | ast.Continue) for n in _own_nodes(owner))
    return inside(owner.body, [], not jumps)


def _has_items(iterable: ast.expr) -> bool:
    """Whether it is a literal that is not empty, or a `range` of literals."""
    with suppress(ValueError, TypeError):
        match iterable:
            case ast.Call(ast.Name("range"), bounds):
                return bool(range(*map(value_of, bounds)))
        return bool(value_of(iterable))
    return False


def _bind(call: ast.Call, kind: type[Comparison]) -> dict[str, ast.expr]:
    """The call's arguments by name. Empty if they do not fit, or are spread with `*` or `**`."""
    named = {str(keyword.arg): keyword.value for keyword in call.keywords}
    positional = list(call.args)
    if any(isinstance(each, ast.Starred) for each in positional):
        return {}
    try:
        actual = positional.pop(0) if positional else named.pop(kind.subject)
        return {
            kind.subject: actual,
            **_signature_of(kind.method).bind(*positional, **named).arguments,
        }
    except (KeyError, TypeError):
        return {}


@cache
def _signature_of(method: str) -> inspect.Signature:
    return inspect.signature(KINDS[method])


@lru_cache(8)
def given_variables(template: Template) -> Mapping[str, ast.expr]:
    """What the locked cells, other than tests, set their variables to."""
    cells = [s for s in template.slots if s.is_locked and s.cell.kind == "code" and not s.is_test]
    return Scope([each.node for slot in cells for each in statements(slot.cell.source)]).assigned


def written_hints(tree: ast.Module, given: Mapping[str, ast.expr]) -> Iterator[Any]:
    """Each hint that is written out: in a comparison, a check's table of errors, or its asserts."""
    cell = Scope(tree.body)
    nodes: list[ast.expr] = []
    for check in filter(is_check, tree.body):
        nodes += map(Scope(check.body, cell).resolve, _hint_arguments(check))
    for call in comparison_calls(tree):
        for argument in filter(None, map(call.arguments.get, HINT_ARGUMENTS)):
            nodes += [call.resolve(argument, row) for row in call.column(argument)]
    for node in (given.get(getattr(each, "id", ""), each) for each in nodes):
        for hint in node.values if isinstance(node, ast.Dict) else [node]:
            with suppress(ValueError):
                yield value_of(hint)


def _hint_arguments(check: ast.FunctionDef) -> Iterator[ast.expr]:
    for node in ast.walk(check):
        match node:
            case ast.Assert(msg=ast.expr() as hint) | ast.keyword("hint" | "errors", hint):
                yield hint
            case ast.Call(ast.Attribute(attr="true"), [_, hint, *_]):
                yield hint
            case ast.Call(ast.Attribute(attr=method)) if method in comparison_kinds():
                yield from filter(None, map(_bind(node, KINDS[method]).get, HINT_ARGUMENTS))
            case ast.Call(args=[_, errors, *_]) if node is check_call(check):
                yield errors
