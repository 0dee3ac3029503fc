"""The `test` object that a check is handed: comparisons, and ways to isolate one method."""

import ast
import linecache
import re
import reprlib
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cache
from math import exp, lgamma, log
from types import FrameType
from typing import Any

from lambda_arena.checks.claims import NO_SITE, ClaimFields, hint_from_types, plain, same
from lambda_arena.checks.failure import CheckFailed, Hint, Report
from lambda_arena.guard.capture import captured
from lambda_arena.guard.patching import profiled, replace_method, replaced_items, seeded_random

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 120
_short.maxlist = _short.maxtuple = _short.maxdict = 12
show = _short.repr


@cache
def plausible_counts(tries: int, chance: float) -> tuple[int, int]:
    """The range outside which each tail of the binomial distribution holds under 5e-8."""

    def probability(count: int) -> float:
        ways = lgamma(tries + 1) - lgamma(count + 1) - lgamma(tries - count + 1)
        return exp(ways + count * log(chance) + (tries - count) * log(1 - chance))

    def edge(step: int) -> int:
        count = round(tries * chance)
        while 0 < count < tries and probability(count) > 1e-14:
            count += step
        tail = probability(count)
        while tail < 5e-8:
            count -= step
            tail += probability(count)
        return count

    return edge(-1), edge(1)


class Test:
    def __init__(self, namespace: dict[str, Any], undo: ExitStack, use_stand_ins: bool) -> None:
        self._namespace = namespace
        self._undo = undo
        self._use_stand_ins = use_stand_ins
        self.asked_for_stand_ins = False
        self.mismatch: object = self  # the value that failed, once one has
        self.claims: list[ClaimFields] = []  # the comparisons that held, for a grader to verify

    def equal(
        self,
        actual: object,
        expected: object,
        hint: Hint | None = None,
        known: Mapping[Any, Hint] | None = None,
        *,
        _site: int = NO_SITE,
    ) -> None:
        """Fail unless value and type match. `known` maps wrong values to their own hints."""
        # Each call in here is traced, so the commonest case makes few.
        if type(actual) is type(expected) is int and actual == expected and -1e9 < actual < 1e9:
            self.claims += [(_site, "int", f"{actual}", f"{expected}")]
            return
        got, wanted = plain(actual), plain(expected)
        if same(actual, expected):
            self.claims += [(_site, *got, wanted.text if wanted.is_exact else got.text)]
            return
        self.mismatch = actual
        report = Report(expected=show(expected), actual=show(actual))
        if checked := _first_argument(sys._getframe(1)):
            report["checked"] = checked
        key = tuple(actual) if type(actual) is list else actual
        named = [hint for wrong, hint in (known or {}).items() if same(key, wrong)]
        # An attribute that is None was not returned by anything.
        is_lost = actual is None and re.fullmatch(r"\w+\.\w+", checked or "")
        by_type = None if is_lost else hint_from_types(got, wanted)
        if hint := next(iter(named), None) or by_type or hint:
            report["hint"] = hint
        raise CheckFailed(report)

    def true(
        self, condition: object, hint: Hint, expected: str, actual: object, *, _site: int = NO_SITE
    ) -> None:
        """Fail unless `condition` is True. `expected` says in words what was wanted."""
        if condition is not True:
            raise CheckFailed(Report(expected=expected, actual=show(actual), hint=hint))
        self._claim(condition, _site)

    def about(
        self, count: int, out_of: int, chance: float, hint: Hint, *, _site: int = NO_SITE
    ) -> None:
        """Fail if a count is one that fair draws give less than once in 10 million tries."""
        low, high = plausible_counts(out_of, chance)
        if not low <= count <= high:
            expected = f"{low} … {high} / {out_of}"
            raise CheckFailed(Report(expected=expected, actual=show(count), hint=hint))
        self._claim_count(count, _site)

    # A grader puts these two in place of a comparison that it keeps for itself.

    def _claim(self, actual: object, site: int) -> None:
        self.claims += [(site, *plain(actual), None)]

    def _claim_count(self, count: int, site: int) -> None:
        self._claim(float(count), site)

    def pin(self, instance: object, **methods: object) -> None:
        """Give these methods a fixed result, so that their own mistakes cost nothing here."""
        for name, result in methods.items():
            replace_method(instance, name, result if callable(result) else _returning(result))

    def set_globals(self, **values: object) -> None:
        """Set the notebook's globals until this check ends."""
        self._undo.enter_context(replaced_items(self._namespace, **values))

    def stand_in(self, **functions: Callable[..., object]) -> None:
        """Lend right helpers. Work that passes only with its own helpers passes too."""
        self.asked_for_stand_ins = True
        if self._use_stand_ins:
            self.set_globals(**functions)

    def printed(self, function: Callable[..., object], *arguments: object) -> str:
        """Call the function, and return what it printed."""
        with captured() as printed:
            function(*arguments)
        return printed.text.strip()

    def draws(self, function: Callable[[], object], count: int) -> list[object]:
        """Call a random function many times. It is seeded, so a regrade gives the same mark."""
        with seeded_random(0), captured():
            first = function()
            with profiled(None):  # one traced call is enough to show the student's line
                return [first, *(function() for _ in range(count - 1))]


def _returning(result: object) -> Callable[..., object]:
    return lambda *args, **named: result


def _first_argument(caller: FrameType) -> str | None:
    """The source of `x` in the `test.equal(x, ...)` that the caller is running."""
    code = caller.f_code
    first, last, start, end = list(code.co_positions())[caller.f_lasti // 2]
    if first is None or last is None:
        return None
    lines = [line.encode() for line in linecache.getlines(code.co_filename)[first - 1 : last]]
    try:
        lines[-1] = lines[-1][:end]
        call = ast.parse(b"".join(lines)[start:], mode="eval").body
        return ast.unparse(call.args[0]) if isinstance(call, ast.Call) else None
    except (IndexError, SyntaxError):
        return None
