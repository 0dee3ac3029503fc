"""Comparison within a tolerance, of one number or of all the numbers in a value."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from math import inf, isinf, isnan
from numbers import Real
from typing import Any, NamedTuple

from lambda_arena.checks.arrays import is_table, ordinary
from lambda_arena.checks.claims import Plain, plain, same

MOST_NUMBERS = 10_000  # in one claim


class Tolerance(NamedTuple):
    rel: float
    abs: float

    @classmethod
    def of(cls, rel: Any = None, abs: Any = None) -> "Tolerance":
        """A millionth of the expected value, unless the author names one of their own."""
        for given in (rel, abs):
            if given is not None and not (isinstance(given, Real) and float(given) >= 0):
                raise ValueError(f"a tolerance must be a number, 0 or more, not {given!r}")
        default = 1e-6 if abs is None else 0
        return cls(default if rel is None else rel, 1e-12 if abs is None else abs)

    def allows(self, actual: Sequence[float], expected: Sequence[float]) -> bool:
        return len(actual) == len(expected) and all(map(self._allows_one, actual, expected))

    def _allows_one(self, actual: float, expected: float) -> bool:
        if isnan(expected) or isinf(expected):
            return same(actual, expected)
        return abs(actual - expected) <= max(self.rel * abs(expected), self.abs)

    def agree(self, actual: object, expected: object) -> bool:
        got, wanted = Measure(actual), Measure(expected)
        return same(got.shape, wanted.shape) and self.allows(got.numbers, wanted.numbers)


class Measure:
    """A value's numbers in order, and its shape: the rest of it, with 0.0 for each number."""

    def __init__(self, value: object) -> None:
        self.numbers: list[float] = []
        self._table = type(value).__name__ if is_table(value) else ""
        try:
            self.shape = self._take_numbers(value)
        except RecursionError:
            self.shape = NotImplemented

    def _take_numbers(self, value: Any) -> Any:
        value = ordinary(value)
        if isinstance(value, list | tuple):
            return [self._take_numbers(item) for item in value]
        if isinstance(value, dict):
            keys = sorted(value, key=lambda key: plain({key}).text)
            return {key: self._take_numbers(value[key]) for key in keys}
        if isinstance(value, complex):
            self.numbers += [value.real, value.imag]
            return 0j
        is_number = isinstance(value, Real) or type(value).__name__ == "Decimal"
        if not is_number or isinstance(value, bool):
            return value
        try:
            self.numbers.append(float(value))
        except OverflowError:
            self.numbers.append(inf)
        return 0.0

    @property
    def outline(self) -> Plain:
        """The shape as text, to tell a wrong type from a wrong number."""
        kind, text = plain(self.shape)
        return Plain(self._table or kind, text)

    @property
    def _digest(self) -> str:
        return sha256(plain(self.shape).text.encode(errors="replace")).hexdigest()

    def as_claim(self) -> str:
        """Empty if there is too much to send."""
        if len(self.numbers) > MOST_NUMBERS:
            return ""
        return " ".join([self._digest, *map(repr, self.numbers)])

    def accepts(self, claim: str, tolerance: Tolerance) -> bool:
        digest, *numbers = claim.split(" ", MOST_NUMBERS)
        with suppress(ValueError):
            claimed = list(map(float, numbers))
            return digest == self._digest and tolerance.allows(claimed, self.numbers)
        return False
