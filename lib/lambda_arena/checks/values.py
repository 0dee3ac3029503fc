"""Values as plain data, and as short text that can be sent to a grader.

Two plain values are the `same` exactly when their texts are equal. So a grader compares texts, and
never rebuilds an object that came from a student's process.
"""

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from hashlib import sha256
from math import nan
from numbers import Real
from typing import Any, NamedTuple

LONGEST_TEXT = 200

# How to copy an instance of a subclass, such as an IntEnum member or a Counter, as its base type.
_AS_BASE_TYPE: dict[type, Callable[[Any], object]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    **{kind: kind for kind in (bytes, list, tuple, dict, set, frozenset)},
}


class Plain(NamedTuple):
    """A value's type and contents, as text."""

    kind: str
    text: str

    @property
    def is_exact(self) -> bool:
        """False if the value was no plain data, so that the text does not tell what it was."""
        return not self.text.startswith("?")


def ordinary(value: Any) -> Any:
    """Return the builtin value that this one counts as. The items inside it stay as they are.

    A subclass counts as its base type, an array as a list, and a table as a dict of its labels and
    values. numpy and pandas are not imported here: a value of theirs means that they have been.
    """
    if type(value).__module__ == "builtins":
        return value
    for base, convert in _AS_BASE_TYPE.items():
        if issubclass(type(value), base):
            return convert(value)
    if not (numpy := sys.modules.get("numpy")):
        return value
    if isinstance(value, numpy.ndarray | numpy.generic):
        if value.dtype.kind in "Mm":  # nanoseconds would come out as a bare int
            value = value.astype(value.dtype.str.replace("ns", "us"))
        elif value.dtype.kind in "fc":  # a long double would come out as itself
            value = value.astype(float if value.dtype.kind == "f" else complex)
        return value.tolist()
    return _from_pandas(value, sys.modules["pandas"]) if "pandas" in sys.modules else value


def is_table(value: object) -> bool:
    """Whether it is a pandas DataFrame or Series."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def same(actual: object, expected: object) -> bool:
    """Whether value and type are equal, so that 1.0, True and `mock.ANY` do not pass for 1."""
    if type(actual) is type(expected) in (int, str):  # by far the commonest case
        return actual == expected
    actual, expected = ordinary(actual), ordinary(expected)
    if type(actual) is not type(expected):
        return False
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
    """Describe a value in text of bounded length. A long one ends in a digest of the whole."""
    if type(value) is int and -(10**9) < value < 10**9:  # by far the commonest case
        return Plain("int", repr(value))
    if not is_table(value):
        value = ordinary(value)
    kind = type(value).__name__[:LONGEST_TEXT]
    try:
        text = _text(value)
    except (TypeError, RecursionError):
        return Plain(kind, f"?{kind}")
    if len(text) > LONGEST_TEXT:
        text = f"{text[: LONGEST_TEXT // 2]}…{sha256(text.encode()).hexdigest()}"
    return Plain(kind, text)


def _text(value: Any, is_key: bool = False) -> str:
    """Like `repr`, but the same for equal values. Raises TypeError for what is not plain data."""
    value = _as_key(ordinary(value)) if is_key else ordinary(value)
    kind = type(value)
    if kind is int:
        return repr(value) if value.bit_length() < 10_000 else hex(value)
    if kind in (float, complex):
        return repr(value + 0.0)  # -0.0 becomes 0.0
    if value is None or kind in (str, bool, bytes, date, timedelta):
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
    """A set or a dict cannot tell 1, 1.0 and True apart, so give them one text."""
    if type(value) is not str and (isinstance(value, Real) or type(value).__name__ == "Decimal"):
        for kind in (int, float):
            with suppress(ArithmeticError, ValueError):
                if kind(value) == value:
                    return kind(value)
    return value


def _from_pandas(value: Any, pandas: Any) -> Any:
    if isinstance(value, pandas.DataFrame):
        rows = list(map(_with_gaps, value.itertuples(index=False, name=None)))
        return {"columns": value.columns.tolist(), "index": value.index.tolist(), "values": rows}
    if isinstance(value, pandas.Series):
        labels, values = value.index.tolist(), _with_gaps(value.tolist())
        is_unlabelled = all(type(label) is int and label == n for n, label in enumerate(labels))
        return values if is_unlabelled else {"index": labels, "values": values}
    if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        return value.tolist()
    if value is pandas.NA or value is pandas.NaT:
        return nan
    if isinstance(value, pandas.Timestamp):
        return value.to_pydatetime(warn=False)
    return value.to_pytimedelta() if isinstance(value, pandas.Timedelta) else value


def _with_gaps(items: Any) -> list[Any]:
    """Whether a table's gap is None or nan depends on the dtype, and on the release of pandas."""
    return [nan if item is None else item for item in items]
