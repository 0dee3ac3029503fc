"""The kinds of comparison that a check can make, and that a grader can seal: one class each.

To add one, subclass `Comparison` here, or in a game's own `comparisons.py`. That alone makes it a
method of `test`, and has the grader seal it wherever its arguments are written out.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import exp, lgamma, log
from typing import Any, ClassVar

from lambda_arena.checks.closeness import Measure, Tolerance
from lambda_arena.checks.failure import FaultyCheck, Hint, Report
from lambda_arena.checks.showing import contrast
from lambda_arena.checks.values import Plain, ordinary, plain, same

Claim = Any
"""What a student's process says that a value was, as JSON data."""

KINDS: dict[str, type["Comparison"]] = {}
"""Each kind that has been defined, by the name of its method."""


class Comparison:
    """What a value must be like. A subclass is a dataclass of the arguments that follow the value.

    `class Equal(Comparison, method="equal")` gives `test.equal(actual, ...)`. When it is sealed, the
    student's process calls only `claim`, and the grader calls `accepts` and `explain_claim`.
    """

    method: ClassVar[str]
    subject: ClassVar[str] = "actual"  # what the method's first parameter is called
    hint: Hint | None = None

    def __init_subclass__(cls, method: str = "") -> None:
        if method:
            cls.method, KINDS[method] = method, cls

    @staticmethod
    def claim(actual: Any) -> Claim:
        """Describe the value, without knowing what is expected of it."""
        return plain(actual)

    def accepts(self, claim: Claim) -> bool:
        """Whether the value that was described is right. A malformed claim may raise."""
        raise NotImplementedError

    def explain_claim(self, claim: Claim) -> Report:
        """Say what was expected, what came, and which hint fits."""
        raise NotImplementedError

    def holds_for(self, actual: object) -> bool:
        """Whether the value is right, where it is at hand."""
        return self.accepts(self.claim(actual))

    def explain(self, actual: object, checked: str) -> Report:
        """As `explain_claim`, where the value is at hand. `checked` is the code that gave it."""
        return self.explain_claim(self.claim(actual))

    def hints(self) -> list[Hint | None]:
        """Every hint that the author gave it."""
        return [self.hint]


@dataclass
class Equal(Comparison, method="equal"):
    """Value and type must match. `known` maps particular wrong values to hints of their own."""

    expected: object
    hint: Hint | None = None
    known: Mapping[Any, Hint] | None = None

    def accepts(self, claim: Claim) -> bool:
        return bool(claim[1] == plain(self.expected).text)

    def explain_claim(self, claim: Claim) -> Report:
        actual, expected = Plain(*claim), plain(self.expected)
        # A list cannot be a dict's key, so a tuple stands for it there.
        key = f"({actual.text[1:-1]})" if actual.kind == "list" else actual.text
        known = {plain(wrong).text: hint for wrong, hint in (self.known or {}).items()}
        hint = known.get(key) or hint_from_types(actual, expected) or self.hint
        return _report(expected.text, actual.text, hint)

    def holds_for(self, actual: object) -> bool:
        return same(actual, self.expected)

    def explain(self, actual: object, checked: str) -> Report:
        report = contrast(checked, actual, self.expected, same)
        key = tuple(items) if type(items := ordinary(actual)) is list else items
        hints = [hint for wrong, hint in (self.known or {}).items() if same(key, wrong)]
        # An attribute that is None was not returned by anything.
        is_unset = actual is None and re.fullmatch(r"\w+\.\w+", report.get("checked", ""))
        by_type = None if is_unset else hint_from_types(plain(actual), plain(self.expected))
        hint = next(iter(hints), None) or by_type or self.hint
        return report | Report(hint=hint) if hint else report

    def hints(self) -> list[Hint | None]:
        return [self.hint, *(self.known or {}).values()]


@dataclass
class Close(Comparison, method="close"):
    """Each number must be within `rel` times the expected one, or within `abs`, of it."""

    expected: object
    hint: Hint | None = None
    rel: float | None = None
    abs: float | None = None

    def __post_init__(self) -> None:
        try:
            self._tolerance = Tolerance.of(self.rel, self.abs)
        except ValueError as error:
            raise FaultyCheck(f"test.close: {error}") from None

    @staticmethod
    def claim(actual: Any) -> Claim:
        measure = Measure(actual)
        numbers = list(map(repr, measure.numbers))  # JSON has no nan
        return measure.outline, numbers, plain(actual).text

    def accepts(self, claim: Claim) -> bool:
        (_, shape), numbers, _ = claim
        wanted = Measure(self.expected)
        is_close = self._tolerance.allows(list(map(float, numbers)), wanted.numbers)
        return is_close and bool(shape == wanted.outline.text)

    def explain_claim(self, claim: Claim) -> Report:
        outline, _, text = claim
        by_type = hint_from_types(Plain(*outline), Measure(self.expected).outline)
        return _report(f"≈ {plain(self.expected).text}", text, by_type or self.hint)

    def holds_for(self, actual: object) -> bool:
        return self._agree(actual, self.expected)

    def explain(self, actual: object, checked: str) -> Report:
        shown = contrast(checked, actual, self.expected, self._agree)
        shown["expected"] = f"≈ {shown['expected']}"
        return super().explain(actual, checked) | shown

    def _agree(self, actual: object, expected: object) -> bool:
        got, wanted = Measure(actual), Measure(expected)
        return same(got.shape, wanted.shape) and self._tolerance.allows(got.numbers, wanted.numbers)


@dataclass
class About(Comparison, method="about"):
    """A count must be plausible: fair draws fail this less than once in 10 million tries."""

    subject = "count"
    out_of: int
    chance: float
    hint: Hint | None = None

    def __post_init__(self) -> None:
        self._low, self._high = plausible_counts(self.out_of, self.chance)

    @staticmethod
    def claim(actual: Any) -> Claim:
        return float(actual)

    def accepts(self, claim: Claim) -> bool:
        return bool(self._low <= claim <= self._high)

    def explain_claim(self, claim: Claim) -> Report:
        return _report(f"{self._low} … {self._high} / {self.out_of}", f"{claim:g}", self.hint)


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


def _report(expected: str, actual: str, hint: Hint | None) -> Report:
    report = Report(expected=expected, actual=actual)
    return report | Report(hint=hint) if hint else report


def hint_from_types(actual: Plain, expected: Plain) -> Hint | None:
    """The mistake that the two values' types give away, if any."""
    if actual.kind == "NoneType":
        return "missing-return"
    if (actual.kind, expected.kind) == ("float", "int"):
        return "float-result"
    if actual.kind == expected.kind == "str" and "{" in actual.text and "{" not in expected.text:
        return "missing-f"
    if {actual.kind, expected.kind} == {"Series", "list"}:
        return None
    if expected.kind not in ("NoneType", actual.kind):
        return "wrong-type"
    return None
