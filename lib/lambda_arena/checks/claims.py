"""What a check tells a grader: "this expression had this value", as short plain text.

Two plain values are the `same` exactly when their texts are equal, so a grader compares the texts,
and never rebuilds a value that came from a student's process.
"""

import builtins
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from hashlib import sha256
from numbers import Real
from typing import Any, NamedTuple

from lambda_arena.checks.arrays import is_table, ordinary
from lambda_arena.checks.failure import Hint

LONGEST_TEXT = 200
NO_SITE = -1


class Plain(NamedTuple):
    kind: str  # the type's name
    text: str

    @property
    def is_exact(self) -> bool:
        return not self.text.startswith("?")


class Claim(NamedTuple):
    site: int  # which comparison in the cell
    kind: str
    text: str
    expected: str | None = None  # where the process itself compared
    measure: str = ""  # its numbers, for a comparison within a tolerance


ClaimFields = tuple[int, str, str, str | None, str]


@dataclass
class Ledger:
    """The checks of the test cell that is being graded."""

    checks: list[dict[str, Any]] | None = None
    lends: bool = True  # whether stand-ins are used
    hints: list[Hint] | None = None  # while a problem is being built: each that a check offers

    @property
    def is_building(self) -> bool:
        """Only the model answer runs then, so whatever is amiss is the author's."""
        return self.hints is not None

    def offer(self, *hints: Hint | None) -> None:
        if self.hints is not None:
            self.hints += [hint for hint in hints if hint is not None and hint not in self.hints]

    def enter(
        self, target: str, name: str, claims: list[ClaimFields], lent: bool, took: float
    ) -> None:
        if self.checks is not None:
            entry = {"target": target, "name": name, "claims": claims, "lent": lent}
            # A text of varying length would shift the addresses of later objects, and so a set's order.
            self.checks.append(entry | {"took": f"{took:09.4f}"})


ledger = Ledger()


def same(actual: object, expected: object) -> bool:
    """Equality that 1.0, True and an always-true `__eq__` cannot pass for 1."""
    actual, expected = ordinary(actual), ordinary(expected)
    if type(actual) is not type(expected):
        return type(expected) is str and isinstance(actual, str) and str.__eq__(actual, expected)
    if type(actual) is float and actual != actual:  # a gap in the data, where one is expected
        return bool(expected != expected)
    if isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
        return len(actual) == len(expected) and all(map(same, actual, expected))
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(
            same(actual[key], value) for key, value in expected.items()
        )
    return bool(actual == expected)


def plain(value: object) -> Plain:
    """A value as bounded text, which starts with ? if the value is not plain data."""
    if not is_table(value):
        value = ordinary(value)
    kind = "str" if isinstance(value, str) else type(value).__name__[:LONGEST_TEXT]
    try:
        text = _text(value)
    except (TypeError, RecursionError):
        return Plain(kind, f"?{kind}")
    if len(text) > LONGEST_TEXT:
        text = f"{text[: LONGEST_TEXT // 2]}…{sha256(text.encode()).hexdigest()}"
    return Plain(kind, text)


def _text(value: Any, is_key: bool = False) -> str:
    """Raises TypeError for what is not plain data."""
    value = ordinary(value)
    kind = type(value)
    if is_key and kind is not str:
        value = _as_key(value)
        kind = type(value)
    if kind is int:
        return repr(value) if value.bit_length() < 10_000 else hex(value)
    if isinstance(value, str):
        return str.__repr__(value)
    if kind in (float, complex):
        return repr(value + 0.0)  # -0.0 becomes 0.0
    if value is None or kind in (bool, bytes, date, timedelta):
        return repr(value)
    if kind is datetime and value.tzinfo is None:
        return datetime.isoformat(value)
    if kind in (list, tuple):
        items = ", ".join([_text(item, is_key) for item in value])
        return f"[{items}]" if kind is list else f"({items})"
    if kind is dict:
        pairs = (f"{_text(key, is_key=True)}: {_text(item)}" for key, item in value.items())
        return f"{{{', '.join(sorted(pairs))}}}"
    if kind in (set, frozenset):
        return f"{kind.__name__}({', '.join(sorted(_text(item, is_key=True) for item in value))})"
    if kind is type and getattr(builtins, value.__name__, None) is value:
        return repr(value)
    raise TypeError


def _as_key(value: Any) -> Any:
    """A set or a dict cannot tell 1, 1.0 and True apart, nor a tuple from a named one."""
    if isinstance(value, tuple):
        return tuple(value)
    if isinstance(value, Real) or type(value).__name__ == "Decimal":
        for kind in (int, float):
            with suppress(ArithmeticError, ValueError):
                if kind(value) == value:
                    return kind(value)
    return value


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
