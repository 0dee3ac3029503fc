"""Taking the numbers out of a value, and comparing them within a tolerance."""

from collections.abc import Sequence
from math import inf, isinf, isnan
from numbers import Real
from typing import Any, NamedTuple

from lambda_arena.checks.values import Plain, is_table, ordinary, plain, same


class Tolerance(NamedTuple):
    """How far a number may be off: by a share of the expected one, or by a fixed amount."""

    rel: float
    abs: float

    @classmethod
    def of(cls, rel: Any = None, abs: Any = None) -> "Tolerance":
        """A millionth of the expected value, unless the author names a tolerance of their own."""
        for given in (rel, abs):
            if given is not None and not (isinstance(given, Real) and float(given) >= 0):
                raise ValueError(f"a tolerance must be a number, 0 or more, not {given!r}")
        default = 1e-6 if abs is None else 0
        return cls(default if rel is None else rel, 1e-12 if abs is None else abs)

    def allows(self, actual: Sequence[float], expected: Sequence[float]) -> bool:
        """Whether each number is close to its counterpart."""
        return len(actual) == len(expected) and all(map(self._allows_one, actual, expected))

    def _allows_one(self, actual: float, expected: float) -> bool:
        if isnan(expected) or isinf(expected):
            return same(actual, expected)
        return abs(actual - expected) <= max(self.rel * abs(expected), self.abs)


class Measure:
    """A value's `numbers` in order, and its `shape`: the rest of it, with 0.0 for each number."""

    def __init__(self, value: object) -> None:
        self.numbers: list[float] = []
        self._table = type(value).__name__ if is_table(value) else ""
        try:
            self.shape = self._take_numbers(value)
        except RecursionError:
            self.shape = NotImplemented

    @property
    def outline(self) -> Plain:
        """The shape as text, to tell a wrong type from a wrong number."""
        kind, text = plain(self.shape)
        return Plain(self._table or kind, text)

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
