"""Seal a hidden check: cut its expected values out, so that only the grader knows them.

The rule is one of syntax. A comparison is sealed when its expected value is written out, as a
literal or a column of a literal table. Any other stays as it is, and means what it does in Python.

    for n, wanted in [(3, 9), (4, 16)]:            for n, wanted in [(3, 0), (4, 1)]:
        test.equal(square(n), wanted)       ->         test._claim("equal", square(n), wanted)

Each value gives way to a key, its place in the list that the grader keeps.
"""

import ast
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from arena_grader.grading.calls import HINT_ARGUMENTS, ComparisonCall, comparison_calls
from arena_grader.grading.literals import Scope, value_of
from lambda_arena.checks.comparisons import Comparison


@dataclass
class Expectation:
    """What one sealed comparison wants."""

    comparison: Comparison
    checked: str  # the code whose value it is about
    is_required: bool  # every run of its check comes to it, so silence cannot pass


def seal(
    tree: ast.Module,
    is_hidden: Callable[[ast.expr], bool],
    is_used_elsewhere: Callable[[str], bool],
    given: Mapping[str, ast.expr],
) -> list[Expectation]:
    """Change a test cell's tree in place, and return what was cut out of it, by key.

    `is_used_elsewhere` tells whether another cell reads a variable: such a one has to stay.
    `given` holds the variables of the instructor's other cells, which may be hints.
    """
    expectations: list[Expectation] = []
    keys: dict[ast.AST, ast.Constant] = {}
    cell_variables = Scope(tree.body).assigned
    for call in comparison_calls(tree):
        try:
            written = _written_out(call, given)
        except (TypeError, ValueError):
            continue
        holders = [
            name
            for name, value in cell_variables.items()
            if written.keys() & ast.walk(value) and is_used_elsewhere(name)
        ]
        if holders or not any(map(is_hidden, written)):
            continue
        checked = ast.unparse(call.actual)
        for node, comparison in written.items():
            keys[node] = ast.Constant(len(expectations))
            expectations.append(Expectation(comparison, checked, call.is_always_reached))
        assert isinstance(call.node.func, ast.Attribute)
        call.node.func.attr, call.node.keywords = "_claim", []
        call.node.args = [ast.Constant(call.kind.method), call.actual, call.expected]
    if keys:
        _Replacer(keys).visit(tree)
    return expectations


def _written_out(call: ComparisonCall, given: Mapping[str, ast.expr]) -> dict[ast.expr, Comparison]:
    """Each literal that the call may expect, with the comparison that it then makes.

    Raises ValueError unless all but its hints are written out.
    """
    expected = call.expected
    if isinstance(expected, ast.Name) and not call.scope.is_used_once(expected.id):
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
        return self._replacements.get(node) or self.generic_visit(node)
