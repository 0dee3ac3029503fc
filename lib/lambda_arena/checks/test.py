"""The `test` object that a check is handed: comparisons, and ways to isolate one method."""

import re
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from math import exp, lgamma, log
from typing import Any

from lambda_arena.checks.arrays import ordinary
from lambda_arena.checks.claims import NO_SITE, ClaimFields, hint_from_types, ledger, plain, same
from lambda_arena.checks.closeness import Measure, Tolerance
from lambda_arena.checks.failure import CheckFailed, FaultyCheck, Hint, Report
from lambda_arena.checks.showing import contrast, first_argument, show
from lambda_arena.guard.capture import captured
from lambda_arena.guard.patching import profiled, replace_method, replaced_items, seeded_random

_THE_CONDITION = object()


@cache
def plausible_counts(tries: int, chance: float) -> tuple[int, int]:
    """The range outside which each tail of the binomial distribution holds under 5e-8."""
    if not 0 < chance < 1:
        raise FaultyCheck(
            f"test.about needs a chance between 0 and 1, not {chance}: use test.equal"
        )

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
        self.instead_of = Report()  # what was expected, when another exception came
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
        if ledger.is_building:
            ledger.offer(hint, *(known or {}).values())
        # Each call in here is traced, so the commonest case makes few.
        if type(actual) is type(expected) is int and actual == expected and -1e9 < actual < 1e9:
            self.claims += [(_site, "int", f"{actual}", f"{expected}", "")]
            return
        with profiled(None):
            got, wanted = plain(actual), plain(expected)
            if same(actual, expected):
                self.claims += [(_site, *got, wanted.text if wanted.is_exact else got.text, "")]
                return
            report = self._mismatch(actual, expected, same)
            key = tuple(items) if type(items := ordinary(actual)) is list else items
            named = [hint for wrong, hint in (known or {}).items() if same(key, wrong)]
        # An attribute that is None was not returned by anything.
        is_lost = actual is None and re.fullmatch(r"\w+\.\w+", report.get("checked", ""))
        by_type = None if is_lost else hint_from_types(got, wanted)
        raise _failure(report, next(iter(named), None) or by_type or hint)

    def close(
        self,
        actual: object,
        expected: object,
        hint: Hint | None = None,
        rel: float | None = None,
        abs: float | None = None,
        *,
        _site: int = NO_SITE,
    ) -> None:
        """Fail unless each number is within `rel` times the expected one, or within `abs`, of it."""
        ledger.offer(hint)
        try:
            tolerance = Tolerance.of(rel, abs)
        except ValueError as error:
            raise FaultyCheck(f"test.close: {error}") from None
        with profiled(None):
            if not tolerance.agree(actual, expected):
                shapes = (Measure(each).outline for each in (actual, expected))
                report = self._mismatch(actual, expected, tolerance.agree)
                report["expected"] = f"≈ {report['expected']}"
                raise _failure(report, hint_from_types(*shapes) or hint)
        self._claim_measure(actual, _site)

    def _mismatch(
        self, actual: object, expected: object, agree: Callable[[object, object], bool]
    ) -> Report:
        self.mismatch, check = actual, sys._getframe(2)
        return contrast(first_argument(check.f_code, check.f_lasti), actual, expected, agree)

    def raises(
        self,
        exception: type[BaseException] | tuple[type[BaseException], ...],
        function: Callable[..., object],
        *arguments: object,
        hint: Hint | None = None,
        _site: int = NO_SITE,
        **named: object,
    ) -> BaseException:
        """Fail unless the call raises this exception, which is returned."""
        ledger.offer(hint)
        kinds = exception if isinstance(exception, tuple) else (exception,)
        if ledger.is_building and not (is_exception(exception) and callable(function)):
            raise FaultyCheck("write test.raises(ValueError, f, x): it makes the call itself")
        wanted = " | ".join(getattr(kind, "__name__", repr(kind)) for kind in kinds)
        report = Report(expected=f"raise {wanted}")
        try:
            self.mismatch = function(*arguments, **named)
        except NotImplementedError as error:  # a stub's, though it is a RuntimeError too
            if NotImplementedError not in kinds:
                raise
            raised: BaseException = error
        except exception as error:
            raised = error
        except Exception:
            self.instead_of = report
            raise
        else:
            report["actual"] = f"return {show(self.mismatch)}"
            raise _failure(report, hint or "no-exception")
        if ledger.is_building and _is_bad_call(raised):
            raise FaultyCheck(
                f"test.raises passes on any answer, since {raised}. Is hint= missing?"
            )
        self._claim(True, _site)
        return raised

    def true(
        self,
        condition: object,
        hint: Hint = "assert-failed",
        expected: str = "True",
        actual: object = _THE_CONDITION,
        *,
        _site: int = NO_SITE,
    ) -> None:
        """Fail unless `condition` is True. `expected` says in words what was wanted."""
        ledger.offer(hint)
        if ordinary(condition) is not True:
            report = Report(expected=expected, actual=show(actual), hint=hint)
            if actual is _THE_CONDITION:
                check = sys._getframe(1)
                report["actual"] = show(condition)
                report["checked"] = first_argument(check.f_code, check.f_lasti)
            raise CheckFailed(report)
        self._claim(condition, _site)

    def about(
        self, count: int, out_of: int, chance: float, hint: Hint, *, _site: int = NO_SITE
    ) -> None:
        """Fail if a count is one that fair draws give less than once in 10 million tries."""
        ledger.offer(hint)
        low, high = plausible_counts(out_of, chance)
        if not low <= count <= high:
            expected = f"{low} … {high} / {out_of}"
            raise CheckFailed(Report(expected=expected, actual=show(count), hint=hint))
        self._claim_count(count, _site)

    # A grader puts these in place of a comparison that it keeps for itself.

    def _claim(self, actual: object, site: int) -> None:
        if type(actual) is int and -1e9 < actual < 1e9:
            self.claims += [(site, "int", f"{actual}", None, "")]
            return
        with profiled(None):
            self.claims += [(site, *plain(actual), None, "")]

    def _claim_measure(self, actual: object, site: int) -> None:
        with profiled(None):
            measure = Measure(actual)
            kind, text = measure.outline.kind, plain(actual).text
            self.claims += [(site, kind, text, None, measure.as_claim())]

    def _claim_count(self, count: int, site: int) -> None:
        self._claim(float(count), site)

    def pin(self, instance: object, **methods: object) -> None:
        """Give these methods a fixed result, so that their own mistakes cost nothing here."""
        if isinstance(instance, type) and ledger.is_building:
            raise FaultyCheck(f"test.pin takes one object, not the class {instance.__name__}")
        for name, result in methods.items():
            function = result if callable(result) else _returning(result)
            self._undo.callback(_quietly, replace_method(instance, name, function))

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


def is_exception(kind: object) -> bool:
    """Or a tuple of them."""
    if isinstance(kind, tuple):
        return all(map(is_exception, kind))
    return isinstance(kind, type) and issubclass(kind, BaseException)


def _is_bad_call(error: BaseException) -> bool:
    """Too many arguments, so that the function never began."""
    began = error.__traceback__ and error.__traceback__.tb_next
    return not began and bool(re.search(r"takes .* positional argument", str(error)))


def _returning(result: object) -> Callable[..., object]:
    return lambda *args, **named: result


def _quietly(undo: Callable[[], None]) -> None:
    with suppress(KeyError, TypeError):  # the student's code has changed the object since
        undo()


def _failure(report: Report, hint: Hint | None) -> CheckFailed:
    return CheckFailed(report | Report(hint=hint) if hint else report)
