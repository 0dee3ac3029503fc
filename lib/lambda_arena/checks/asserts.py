"""A plain `assert` inside a check."""

import ast
import dis
import linecache
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType

from lambda_arena.checks.failure import Report, is_hint


def has_assert(code: CodeType, namespace: Mapping[str, object]) -> bool:
    """Whether it or a helper has one, or calls the likes of numpy.testing.assert_allclose."""
    return any(
        each.opname == "LOAD_ASSERTION_ERROR"
        or str(each.argrepr).removeprefix("NULL + ").startswith(("assert", "AssertionError"))
        for part in _reachable(code, namespace, set())
        for each in dis.get_instructions(part)
    )


def _reachable(
    code: CodeType, namespace: Mapping[str, object], seen: set[CodeType]
) -> Iterator[CodeType]:
    seen.add(code)
    yield code
    helpers = [getattr(namespace.get(name), "__code__", None) for name in code.co_names]
    for part in (*code.co_consts, *helpers):
        if isinstance(part, CodeType) and part not in seen:
            yield from _reachable(part, namespace, seen)


def assert_report(error: AssertionError) -> Report:
    """Its condition, and its message for a hint."""
    report = Report(hint="assert-failed")
    frame, number = list(traceback.walk_tb(error.__traceback__))[-1]
    with suppress(SyntaxError, ValueError):
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
        for node in ast.walk(tree):
            if isinstance(node, ast.Assert) and node.lineno <= number <= (node.end_lineno or 0):
                report["checked"] = ast.unparse(node.test)
    message = error.args[0] if error.args else ""
    if message and is_hint(message) and frame.f_globals.get("__name__") == "__main__":
        report["hint"] = message
    elif error.args:
        report["error"] = " ".join(str(error).split())[:300]
    return report
