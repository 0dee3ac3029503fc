"""Retell a failed check as a session at the prompt, which a student can paste into a cell."""

import ast
import traceback
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple, TypeGuard

from lambda_arena.checks import prompt
from lambda_arena.checks.comparisons import KINDS
from lambda_arena.diagnosis.source import Function

_LITERALS = ast.Constant | ast.Dict | ast.List | ast.Tuple


class _Line(NamedTuple):
    node: ast.stmt
    gives: str = ""  # its value, where the check has confirmed that


def session_of(check: CodeType, error: BaseException) -> str:
    """The check's statements as far as the one that failed, without its comparisons and hints."""
    frames = [each for each in traceback.walk_tb(error.__traceback__) if each[0].f_code is check]
    function = Function.of(frames[0][0]) if frames else None
    if not (function and function.parameters):
        return ""
    test = function.parameters[0]
    *passed, failed = [each for each in function.node.body if each.lineno <= frames[0][1]]
    lines = [line for each in passed for line in _retold(each, test) if _does_something(line.node)]
    lines += [_Line(line.node) for line in _retold(failed, test)]
    rows = []
    for node, gives in _needed(lines, test):
        first, *rest = ast.unparse(node).split("\n")
        rows += [f">>> {first}{gives and f'  # {gives}'}", *(f"... {row}" for row in rest)]
    return "\n".join(rows)


def as_example(body: list[ast.stmt], test: str = "test") -> list[str]:
    """A whole check, or a cell of asserts, as an example whose values are what it compares."""
    lines = []
    for statement in body:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "raises"))) if name == test:
                lines.append(_Line(statement))  # the bare call would end the example
            case ast.Expr(ast.Constant()):
                pass
            case _:
                lines += _retold(statement, test)
    return [
        ast.unparse(node) + ";" * (isinstance(node, ast.Expr) and node in body)
        for node, _ in _needed(lines, test)
    ]


def _needed(lines: list[_Line], test: str) -> Iterator[_Line]:
    """The lines without the values that only a comparison needed, and with any import of `test`."""
    used = {n.id for line in lines for n in ast.walk(line.node) if _is_read(n)}
    if test in used:
        alias = ast.alias("test", None if test == "test" else test)
        yield _Line(ast.ImportFrom(prompt.__name__, [alias], 0))
    for line in lines:
        match line.node:
            case ast.Assign([ast.Name(name)], value) if name not in used:
                if isinstance(value, _LITERALS):
                    continue
        yield line


def _retold(statement: ast.stmt, test: str) -> Iterator[_Line]:
    match statement:
        case ast.Assert(ast.Compare(actual, [ast.Eq()]) | actual):
            yield _Line(ast.Expr(actual))
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method)) as call) if name == test:
            yield from _retold_call(method, call) or [_Line(statement)]
        case _:
            yield _Line(statement)


def _retold_call(method: str, call: ast.Call) -> list[_Line]:
    """Plain Python that does what this call of `test` does to the student's code."""
    match method, call.args:
        case "equal", [actual, ast.Constant(value), *_]:
            return [_Line(ast.Expr(actual), repr(value))]
        case _, [actual, *_] if method in (*KINDS, "true"):
            return [_Line(ast.Expr(actual))]
        case ("printed", [function, *arguments]) | ("raises", [_, function, *arguments]):
            named = [each for each in call.keywords if each.arg != "hint"]
            return [_Line(ast.Expr(ast.Call(function, arguments, named)))]
        case "pin", [instance] if all(map(_is_written_out, call.keywords)):
            return [_Line(_pinning(instance, each)) for each in call.keywords]
    return []


def _is_written_out(pinned: ast.keyword) -> bool:
    return bool(pinned.arg) and isinstance(pinned.value, _LITERALS | ast.UnaryOp | ast.Lambda)


def _pinning(instance: ast.expr, pinned: ast.keyword) -> ast.stmt:
    result = ast.unparse(pinned.value)
    function = result if isinstance(pinned.value, ast.Lambda) else f"lambda *_: {result}"
    return ast.parse(f"{ast.unparse(instance)}.{pinned.arg} = {function}").body[0]


def _does_something(node: ast.stmt) -> bool:
    """Not so a docstring, nor a look at a value that was right."""
    return not isinstance(node, ast.Expr) or any(isinstance(n, ast.Call) for n in ast.walk(node))


def _is_read(node: ast.AST) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
