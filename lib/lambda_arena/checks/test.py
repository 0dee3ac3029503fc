"""The `test` object that a check is handed: comparisons, and ways to isolate one method."""

import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from lambda_arena.checks.comparisons import KINDS, Claim, Comparison
from lambda_arena.checks.comparisons import plausible_counts as plausible_counts
from lambda_arena.checks.failure import CheckFailed, FaultyCheck, Hint, Report
from lambda_arena.checks.logbook import logbook
from lambda_arena.checks.showing import first_argument, show
from lambda_arena.checks.values import ordinary
from lambda_arena.checks.values import same as same
from lambda_arena.guard.capture import captured
from lambda_arena.guard.patching import profiled, replace_method, replaced_items, seeded_random

_THE_CONDITION = object()


class Test:
    """One run of one check. Each kind of comparison in `comparisons.py` is a method of it too."""

    def __init__(self, namespace: dict[str, Any], undo: ExitStack, use_stand_ins: bool) -> None:
        self._namespace = namespace
        self._undo = undo
        self._use_stand_ins = use_stand_ins
        self.asked_for_stand_ins = False
        self.has_compared = False
        self.mismatch: object = self  # the value that failed, once one has
        self.instead_of = Report()  # what was expected, when another exception came
        self.claims: list[tuple[int, Claim]] = []  # for the grader, each with its comparison's key

    def __getattr__(self, method: str) -> Any:
        if method not in KINDS:
            raise AttributeError(f"test has no method {method!r}", name=method, obj=self)
        _add_method(KINDS[method])  # a game's own kind, which was defined after this class
        return getattr(self, method)

    def _compare(self, kind: type[Comparison], arguments: Any, named: dict[str, Any]) -> None:
        """Do `test.equal(actual, ...)`, or any other kind, in this process."""
        actual, *rest = arguments or [named.pop(kind.subject)]
        tracer = sys.getprofile()
        sys.setprofile(None)  # our own calls would only slow the trace, and clutter it
        try:
            comparison = kind(*rest, **named)
            if logbook.is_building:
                logbook.offer(*comparison.hints())
            self.has_compared = True
            if not comparison.holds_for(actual):
                self.mismatch = actual
                raise CheckFailed(comparison.explain(actual, first_argument(sys._getframe(2))))
        finally:
            sys.setprofile(tracer)

    def _claim(self, method: str, actual: object, key: int) -> None:
        """Stand for a sealed comparison: only describe the value, for the grader to judge."""
        self.has_compared = True
        self.claims.append((key, KINDS[method].claim(actual)))

    def raises(
        self,
        exception: type[BaseException] | tuple[type[BaseException], ...],
        function: Callable[..., object],
        *arguments: object,
        hint: Hint | None = None,
        **named: object,
    ) -> BaseException:
        """Fail unless the call raises this exception, which is returned."""
        logbook.offer(hint)
        kinds = exception if isinstance(exception, tuple) else (exception,)
        if logbook.is_building and not (is_exception(exception) and callable(function)):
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
            returned = f"return {show(self.mismatch)}"
            raise CheckFailed(report | Report(actual=returned, hint=hint or "no-exception"))
        if logbook.is_building and _is_bad_call(raised):
            raise FaultyCheck(
                f"test.raises passes on any answer, since {raised}. Is hint= missing?"
            )
        self.has_compared = True
        return raised

    def true(
        self,
        condition: object,
        hint: Hint = "assert-failed",
        expected: str = "True",
        actual: object = _THE_CONDITION,
    ) -> None:
        """Fail unless `condition` is True. `expected` says in words what was wanted."""
        logbook.offer(hint)
        self.has_compared = True
        if ordinary(condition) is not True:
            report = Report(expected=expected, actual=show(actual), hint=hint)
            if actual is _THE_CONDITION:
                report["actual"] = show(condition)
                report["checked"] = first_argument(sys._getframe(1))
            raise CheckFailed(report)

    def pin(self, instance: object, **methods: object) -> None:
        """Give these methods a fixed result, so that their own mistakes cost nothing here."""
        if isinstance(instance, type) and logbook.is_building:
            raise FaultyCheck(f"test.pin takes one object, not the class {instance.__name__}")
        for name, result in methods.items():
            function = result if callable(result) else _returning(result)
            self._undo.callback(_quietly, replace_method(instance, name, function))

    def set_globals(self, **values: object) -> None:
        """Set the notebook's globals until this check ends."""
        self._undo.enter_context(replaced_items(self._namespace, **values))

    def stand_in(self, **functions: Callable[..., object]) -> None:
        """Put right functions in place of the student's, so that their mistakes cost nothing here.

        Work that passes only with its own functions passes too.
        """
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


def _add_method(kind: type[Comparison]) -> None:
    def method(test: Test, /, *arguments: Any, **named: Any) -> None:
        test._compare(kind, arguments, named)

    method.__name__, method.__doc__ = kind.method, kind.__doc__
    setattr(Test, kind.method, method)


for _kind in KINDS.values():
    _add_method(_kind)


def is_exception(kind: object) -> bool:
    """Whether it is a class of exception, or a tuple of them."""
    if isinstance(kind, tuple):
        return all(map(is_exception, kind))
    return isinstance(kind, type) and issubclass(kind, BaseException)


def _is_bad_call(error: BaseException) -> bool:
    """Whether the call had too many arguments, so that the function never began."""
    began = error.__traceback__ and error.__traceback__.tb_next
    return not began and bool(re.search(r"takes .* positional argument", str(error)))


def _returning(result: object) -> Callable[..., object]:
    return lambda *args, **named: result


def _quietly(undo: Callable[[], None]) -> None:
    with suppress(KeyError, TypeError):  # the student's code has changed the object since
        undo()
