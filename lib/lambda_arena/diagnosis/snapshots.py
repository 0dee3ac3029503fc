"""Variables and the objects behind them, copied as they are at one moment.

No method of the student's is called, not even `__repr__`: it could change what is being watched.
"""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from itertools import islice
from types import ModuleType
from typing import Any, NamedTuple

MOST_OBJECTS = 12
MOST_ITEMS = 16  # of one object

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 70
_SEQUENCES: tuple[Any, ...] = (list, tuple, set)
_SIMPLE = {int, float, complex, bool, str, bytes, range, type(None)}


class Ref(NamedTuple):
    """Stands for an object that can change, and that several names may share."""

    identity: int
    kind: str


Value = str | Ref
Values = dict[str, Value]


class Snapshots:
    """Copies values. It keeps each object that it has met alive, so that no two share an id."""

    def __init__(self) -> None:
        self._met: dict[int, object] = {}

    def value(self, value: Any) -> Value:
        """A reference to the value if it has parts to look into, or else its text."""
        kind = type(value)
        if kind in _SIMPLE or (kind is tuple and _SIMPLE.issuperset(map(type, value[:7]))):
            return _text(value)
        is_ours = kind.__module__.startswith(("__main__", "lambda_arena"))
        if issubclass(kind, Enum):
            return f"{kind.__name__}.{value._name_}"
        if is_ours or issubclass(kind, list | tuple | dict | set):
            self._met[id(value)] = value
            return Ref(id(value), kind.__name__)
        if shape := getattr(value, "shape", None):  # an array's or a table's `repr` is slow
            is_small = hasattr(value, "tolist") and value.size <= MOST_ITEMS
            return f"{kind.__name__} {_text(value.tolist() if is_small else shape)}"
        if callable(value):
            return f"<{getattr(value, '__name__', kind.__name__)}>"
        return _text(value)

    def values(self, variables: Mapping[str, object]) -> Values:
        """Each variable's value."""
        return {name: self.value(value) for name, value in variables.items()}

    def objects(self, values: Iterable[Value]) -> dict[Ref, Values]:
        """The parts of each object that these values lead to, the nearest first."""
        found: dict[Ref, Values] = {}
        waiting = list(values)
        for ref in waiting:
            if isinstance(ref, Ref) and ref not in found and len(found) < MOST_OBJECTS:
                parts = list(islice(self._parts(self._met[ref.identity]), MOST_ITEMS + 1))
                found[ref] = self.values(dict(parts[:MOST_ITEMS]))
                if parts[MOST_ITEMS:]:
                    found[ref][""] = "…"
                waiting += found[ref].values()
        return found

    def _parts(self, whole: Any) -> Iterator[tuple[str, object]]:
        if isinstance(whole, dict):
            for key, item in dict.items(whole):
                shown = self.value(key)
                yield f"[{shown.kind if isinstance(shown, Ref) else shown}]", item
        for sequence in _SEQUENCES:
            if issubclass(type(whole), sequence):
                yield from ((f"[{n}]", item) for n, item in enumerate(sequence.__iter__(whole)))
        own: dict[str, object] = {}
        with suppress(AttributeError):
            own |= object.__getattribute__(whole, "__dict__")
        for kind in (each for each in type(whole).__mro__ if each.__module__ == "__main__"):
            for name, value in vars(kind).items():
                if type(value).__name__ == "member_descriptor":  # one of its `__slots__`
                    with suppress(AttributeError):
                        own[name] = value.__get__(whole)
                elif not (name.startswith("_") or hasattr(type(value), "__get__")):
                    own[f"{kind.__name__}.{name}"] = value  # all of the class's objects share it
        yield from ((name, value) for name, value in own.items() if is_data(value))


def is_data(value: object) -> bool:
    """Whether it is anything but a function, a class or a module."""
    return not (callable(value) or isinstance(value, ModuleType))


def _text(value: object) -> str:
    try:
        return _short.repr(value)
    except ValueError:  # a number with too many digits
        return "…"
