"""Seal a hidden test: cut its expected values out, so that only the grader knows them.

The rule is one of syntax. A comparison is sealed when its expected value is written out, as a
literal or a column of a literal table. Any other stays as it is, and means what it does in Python.

    for n, wanted in [(3, 9), (4, 16)]:            for n, wanted in [(3, 0), (4, 1)]:
        test.equal(square(n), wanted)       ->         test._claim("equal", square(n), wanted)

    assert square(5) == 25                  ->     <the cell's hook>.claim(2, square(5))

Each value gives way to a key, its place in the list that the grader keeps.
"""

import ast
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from arena_grader.grading.calls import HINT_ARGUMENTS, ComparisonCall
from arena_grader.grading.literals import Scope, value_of
from arena_grader.grading.plain_tests import AsWritten
from lambda_arena.checks.comparisons import Comparison
from lambda_arena.engine import hook_call


@dataclass
class Expectation:
    """What one sealed comparison wants."""

    comparison: Comparison
    checked: str  # the code whose value it is about
    is_required: bool  # every run of its check comes to it, so silence cannot pass
    ends_the_cell: bool  # so nothing runs on after it has failed
    written: ast.expr  # the literal that was cut out


def seal(
    tree: ast.Module,
    calls: Iterable[ComparisonCall],
    is_hidden: Callable[[ast.expr], bool],
    is_used_elsewhere: Callable[[str], bool],
    given: Mapping[str, ast.expr],
) -> list[Expectation]:
    """Change a test cell's tree in place, and return what was cut out of it, by key.

    `is_used_elsewhere` tells whether another cell reads a variable: such a one has to stay.
    `given` holds the variables of the instructor's other cells, which may be hints.
    """
    expectations: list[Expectation] = []
    replacements: dict[ast.AST, ast.AST] = {}
    cell_variables = Scope(tree.body).assigned
    for call in calls:
        try:
            written = _written_out(call, given)
        except (TypeError, ValueError):
            continue
        holders = [
            name
            for name, value in cell_variables.items()
            if written.keys() & ast.walk(value) and is_used_elsewhere(name)
        ]
        is_shared = call.kind is AsWritten and is_used_elsewhere(getattr(call.expected, "id", ""))
        if (
            holders
            or is_shared
            or call.statement in replacements
            or not any(map(is_hidden, written))
        ):
            continue
        about = ast.unparse(call.actual), call.is_always_reached, call.statement is tree.body[-1]
        for node, comparison in written.items():
            replacements[node] = ast.Constant(len(expectations))
            expectations.append(Expectation(comparison, *about, node))
        replacements[call.statement] = ast.copy_location(ast.Expr(_claim(call)), call.statement)
    if replacements:
        _Replacer(replacements).visit(tree)
    return expectations


def _claim(call: ComparisonCall) -> ast.Call:
    """What the student's process does in the comparison's place."""
    match call.statement:
        case ast.Expr(ast.Call(ast.Attribute(test))) if call.kind is not AsWritten:
            arguments = [ast.Constant(call.kind.method), call.actual, call.expected]
            return ast.Call(ast.Attribute(test, "_claim", ast.Load()), arguments, [])
    names = [ast.Name(name, ast.Load()) for name in value_of(call.arguments["names"])]
    return hook_call("claim", [call.expected, call.actual, *names])


def _written_out(call: ComparisonCall, given: Mapping[str, ast.expr]) -> dict[ast.expr, Comparison]:
    """Each literal that the call may expect, with the comparison that it then makes.

    Raises ValueError unless all but its hints are written out.
    """
    expected = call.expected
    if isinstance(expected, ast.Name) and not call.scope.is_used_once(expected.id, call.messages):
        raise ValueError
    comparisons = {}
    for row in call.column(expected) or [{}]:
        values = {}
        for name, argument in call.arguments.items():
            node = call.resolve(argument, row)
            if name not in HINT_ARGUMENTS:
                values[name] = value_of(node)
                continue
            with suppress(ValueError):
                values[name] = value_of(given.get(getattr(node, "id", ""), node))
        comparisons[call.resolve(expected, row)] = call.kind(**values)
    return comparisons


class _Replacer(ast.NodeTransformer):
    def __init__(self, replacements: Mapping[ast.AST, ast.AST]) -> None:
        self._replacements = replacements

    def visit(self, node: ast.AST) -> ast.AST:
        return self.generic_visit(self._replacements.get(node, node))
