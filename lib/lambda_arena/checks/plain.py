"""Plain tests, such as `assert f(2) == 4`, inside the process of the student who is graded.

Before a test cell is compiled, each plain comparison in it becomes a call of `PlainCell.compare`,
or of `PlainCell.claim` if it is sealed. The cell finds that object under the name `HOOK`.
"""

import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from itertools import islice
from numbers import Number
from types import FrameType
from typing import Any, NamedTuple, TypedDict

from lambda_arena.checks.comparisons import Claim, hint_from_types
from lambda_arena.checks.explaining import Explainer
from lambda_arena.checks.failure import CheckFailed, Report
from lambda_arena.checks.logbook import logbook
from lambda_arena.checks.packing import NotPlain, Packed, pack, unpack
from lambda_arena.checks.showing import contrast
from lambda_arena.checks.test import Test
from lambda_arena.checks.values import ordinary, plain
from lambda_arena.diagnosis import Trail
from lambda_arena.guard.outputs import describe

HOOK = "@arena"  # no code can spell this name, so it clashes with none of the student's
CHECK_NAME = "assert"  # in records and reports, where a check has its function's name
OBJECT = "object"  # heads the claim of a value that is no plain data
MOST_TRACED_EVENTS = 20_000
MOST_DECOYS = 20

Form = Callable[[Any, Any], Any]
"""A comparison as a function of the actual and the expected value. It is true if they agree."""


class Advice(TypedDict, total=False):
    """What a grader tells one cell when it runs the work again."""

    revealed: dict[int, tuple[str, Packed]]  # by key: a sealed comparison's form, and its value
    stop_after: int  # this many claims, of which the last was wrong


class _Mismatch(NamedTuple):
    line: tuple[FrameType, int]
    checked: str
    actual: object
    expected: object


class PlainCell:
    """One run of a test cell's plain tests. `answers` are the names that students must define."""

    def __init__(self, namespace: dict[str, Any], answers: Collection[str], advice: Advice) -> None:
        self._namespace, self._answers, self._advice = namespace, answers, advice
        self._trail, self._events = Trail(self._is_students), 0
        self._mismatch: _Mismatch | None = None
        self.claims: list[tuple[int, Claim]] = []

    def compare(self, form: Form, checked: str, actual: object, expected: object) -> bool:
        """Make a comparison as it was written, and keep both values in case it fails."""
        caller = sys._getframe(1)
        self._mismatch = _Mismatch((caller, caller.f_lineno), checked, actual, expected)
        tracer = sys.getprofile()
        sys.setprofile(None)  # a student's `__eq__` is not the call that was tested
        try:
            if not form(actual, expected):
                return False
            if logbook.is_repair and _takes_a_decoy(form, actual, expected):
                raise AssertionError("this passes for a wrong value too")
        finally:
            sys.setprofile(tracer)
        self._mismatch, self._events = None, 0
        self._trail.forget()
        return True

    def claim(self, key: int, actual: object, *_: object) -> None:
        """Stand for a sealed comparison: only describe the value, for the grader to judge.

        The other arguments are the names that it used, so that a missing import still fails.
        """
        try:
            claim = pack(actual)
        except NotPlain as error:
            claim = [OBJECT, str(error), self._judge_here(key, actual)]
        self.claims.append((key, claim))
        if len(self.claims) == self._advice.get("stop_after"):
            raise AssertionError

    def _judge_here(self, key: int, actual: object) -> bool | None:
        """Whether an object is right, or None until the grader has revealed what it expects."""
        if key not in self._advice.get("revealed", {}):
            return None
        source, packed = self._advice["revealed"][key]
        form, expected = eval(source, self._namespace), unpack(packed)
        return passes(form, actual, expected) and not _takes_a_decoy(form, actual, expected)

    def trace(self, frame: FrameType, event: str, value: object) -> None:
        """The profile hook, which keeps a trail of the student's calls."""
        self._events += 1
        if self._events > MOST_TRACED_EVENTS:
            self._trail.forget()
            sys.setprofile(None)
        elif event == "call":
            self._trail.enter(frame)
        elif event == "return":
            self._trail.leave(frame, value)

    def _is_students(self, frame: FrameType) -> bool:
        code = frame.f_code
        return frame.f_globals is self._namespace and not code.co_filename.startswith("<test ")

    def report(self, error: BaseException, target: str) -> Report:
        """Explain the error that ended the cell, as that of a check would be."""
        test, about = Test(self._namespace, ExitStack(), False), Report(target=target)
        lines = list(traceback.walk_tb(error.__traceback__))
        if (mismatch := self._mismatch) and mismatch.line in lines:
            if lines[-1] == mismatch.line and error.args:  # the assert's own message
                about["error"] = describe(error)[:300]
            test.mismatch = mismatch.actual
            error = CheckFailed(
                mismatch_report(mismatch.checked, mismatch.actual, mismatch.expected)
            )
        names = [frame.f_code.co_qualname.partition(".")[0] for frame, _ in lines]
        answer = next((n for n in (*names, getattr(error, "name", "")) if n in self._answers), "")
        explainer = Explainer(answer, self._namespace, {}, test, self._trail)
        return explainer.failure(error, about | Report(check=CHECK_NAME)).report


def passes(form: Form, actual: object, expected: object) -> bool:
    """Whether the comparison holds for these values, and raises nothing."""
    try:
        return bool(form(actual, expected))
    except Exception:
        return False


def mismatch_report(checked: str, actual: object, expected: object) -> Report:
    """Show both values, with a hint if their types give the mistake away. Here 1 equals 1.0."""
    report = contrast(checked, actual, expected, lambda one, other: plain(one) == plain(other))
    got, wanted = plain(actual), plain(expected)
    are_numbers = all(isinstance(ordinary(each), Number) for each in (actual, expected))
    is_telling = actual is None or (got.is_exact and wanted.is_exact and not are_numbers)
    hint = hint_from_types(got, wanted) if is_telling else None
    return report | Report(hint=hint) if hint else report


def _takes_a_decoy(form: Form, actual: object, expected: object) -> bool:
    """Whether the comparison also passes against a wrong value, as it does for `mock.ANY`."""
    return any(passes(form, actual, decoy) for decoy in islice(_decoys(expected), MOST_DECOYS))


def _decoys(value: Any) -> Iterator[object]:
    """Copies of a value in which one part is far off."""
    if isinstance(value, list | tuple) and value:
        for place, item in enumerate(value):
            for decoy in _decoys(item):
                items = [*value[:place], decoy, *value[place + 1 :]]
                yield items if isinstance(value, list) else tuple(items)
    elif isinstance(value, dict) and value:
        yield from (value | {key: decoy} for key, item in value.items() for decoy in _decoys(item))
    elif isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float | complex):
        yield value + 1_000_003 if abs(value) < 10**6 else type(value)(0)
    elif isinstance(value, str):
        yield f"{value}1"  # still a number, in case it is made into a Decimal
    else:
        yield [1_000_003, 1_000_003] if isinstance(value, list) else object()
