"""Plain data as JSON and back, so that a grader can rebuild a value from a student's process.

What comes back compares as the original does. Unpacking runs none of the student's code.
"""

import sys
from collections import Counter, OrderedDict
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from typing import Any

LARGEST_SIZE = 20_000  # in items; 30 characters of text count as one

Packed = list[Any]
"""A type's name, and the contents."""

# A single value's text, and the way back. Hexadecimal has no limit on an int's digits.
_SINGLE: dict[type, tuple[Callable[[Any], str], Callable[[str], object]]] = {
    type(None): (repr, lambda _: None),
    bool: (repr, "True".__eq__),
    int: (hex, lambda text: int(text, 16)),
    float: (float.hex, float.fromhex),
    complex: (complex.__repr__, complex),
    Decimal: (Decimal.__str__, Decimal),
    bytes: (bytes.hex, bytes.fromhex),
    str: (
        lambda text: str.encode(text, "unicode_escape").decode(),
        lambda text: text.encode().decode("unicode_escape"),
    ),
}
# A value's parts, and the way back.
_SEVERAL: dict[type, tuple[Callable[[Any], Any], Callable[[Any], object]]] = {
    **{kind: (kind, kind) for kind in (list, tuple, set, frozenset)},
    dict: (dict.items, dict),
    Fraction: (Fraction.as_integer_ratio, lambda parts: Fraction(*map(int.__int__, parts))),
}
_BY_NAME = {kind.__name__: kind for kind in (*_SINGLE, *_SEVERAL)}
_TABLES = ("Series", "DataFrame", "Index")
_DTYPES = "?bhilqBHILQefdFDUO"  # numpy's codes for truth values, numbers, text and objects
_LIKE_A_DICT: tuple[object, ...] = (Counter.__eq__, OrderedDict.__eq__)


class NotPlain(ValueError):
    """The value is too large, or holds an object that only its own code can compare."""


def pack(value: object) -> Packed:
    """Describe a value. Raises NotPlain, whose argument is the name of the type in the way."""
    try:
        return _Packer().pack(value)
    except RecursionError:
        raise NotPlain(type(value).__name__) from None


class _Packer:
    def __init__(self) -> None:
        self._room = LARGEST_SIZE

    def pack(self, value: Any) -> Packed:
        kind = type(value)
        if (library := kind.__module__.partition(".")[0]) in ("numpy", "pandas"):
            return self._array(value) if library == "numpy" else self._table(value)
        base = next((each for each in kind.__mro__ if each in _SINGLE or each in _SEVERAL), None)
        equality = dict.__eq__ if kind.__eq__ in _LIKE_A_DICT else kind.__eq__
        if base is None or equality is not base.__eq__:
            raise NotPlain(kind.__name__)
        contents = _SINGLE[base][0](value) if base in _SINGLE else _SEVERAL[base][0](value)
        self._take(len(contents) // 30 if base in _SINGLE else len(contents), kind)
        return [base.__name__, contents if base in _SINGLE else list(map(self.pack, contents))]

    def _array(self, value: Any) -> Packed:
        numpy = sys.modules["numpy"]
        is_scalar = isinstance(value, numpy.generic)
        if not (is_scalar or type(value) is numpy.ndarray) or value.dtype.char not in _DTYPES:
            raise NotPlain(type(value).__name__)
        items = self.pack(value.ravel()[: LARGEST_SIZE + 1].tolist())
        return ["array", value.dtype.char, None if is_scalar else list(value.shape), items]

    def _table(self, value: Any) -> Packed:
        if type(value).__name__ not in _TABLES:
            raise NotPlain(type(value).__name__)
        return [type(value).__name__, self._array(value.to_numpy())]

    def _take(self, size: int, kind: type) -> None:
        self._room -= size
        if self._room < 0:
            raise NotPlain(f"very large {kind.__name__}")


def unpack(packed: Packed) -> Any:
    """Rebuild a value. A malformed description may raise any ordinary exception."""
    name, contents, *rest = packed
    if name == "array":
        return _array_from(contents, *rest)
    if name in _TABLES:
        return getattr(import_module("pandas"), name)(unpack(contents))
    if (kind := _BY_NAME[name]) in _SINGLE:
        return _SINGLE[kind][1](contents)
    return _SEVERAL[kind][1](list(map(unpack, contents)))


def _array_from(code: str, shape: list[int] | None, packed: Packed) -> Any:
    numpy, items = import_module("numpy"), list(unpack(packed))
    dtype = _DTYPES[_DTYPES.index(code)]
    array = numpy.fromiter(items, object) if dtype == "O" else numpy.array(items, dtype)
    return array[0] if shape is None else array.reshape(shape)
