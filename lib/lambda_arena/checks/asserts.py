"""A plain `assert` inside a check."""

import ast
import dis
import linecache
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import CodeType

from lambda_arena.checks.comparisons import KINDS
from lambda_arena.checks.failure import Report, is_hint


def counts_on_asserts(check: Callable[..., object]) -> bool:
    """Whether a check that made no comparison through `test` has an `assert` to go by instead.

    Calls like `numpy.testing.assert_allclose` count too. A function from another cell may be the
    student's, so it counts only for a check whose own cell has no comparison at all.
    """
    reachable = list(_reachable(check.__code__, check.__globals__, set()))
    own = [code for code in reachable if code.co_filename == check.__code__.co_filename]
    comparisons = {*KINDS, "true", "raises", "_claim"}
    if any(comparisons.intersection(code.co_names) for code in own):
        reachable = own
    return any(
        each.opname == "LOAD_ASSERTION_ERROR"
        or str(each.argrepr).removeprefix("NULL + ").startswith(("assert", "AssertionError"))
        for code in reachable
        for each in dis.get_instructions(code)
    )


def _reachable(
    code: CodeType, namespace: Mapping[str, object], seen: set[CodeType]
) -> Iterator[CodeType]:
    """This code, and that of every function that it defines or names, and so on."""
    seen.add(code)
    yield code
    helpers = [getattr(namespace.get(name), "__code__", None) for name in code.co_names]
    for part in (*code.co_consts, *helpers):
        if isinstance(part, CodeType) and part not in seen:
            yield from _reachable(part, namespace, seen)


def assert_report(error: AssertionError) -> Report:
    """Report a failed assert: its condition is what was checked, and its message the hint."""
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
