"""Swap names for a while. `unittest.mock` does this too, but costs the grader milliseconds."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType
from typing import Any


class _Replaced:
    """A class, since every check enters several, and `contextmanager` costs three times as much."""

    def __init__(self, namespace: dict[str, Any], values: dict[str, object]) -> None:
        self._namespace, self._values = namespace, values

    def __enter__(self) -> None:
        namespace = self._namespace
        self._saved = {name: namespace[name] for name in self._values if name in namespace}
        namespace.update(self._values)

    def __exit__(self, *_: object) -> None:
        for name in self._values:
            self._namespace.pop(name, None)
        self._namespace.update(self._saved)


def replaced_items(namespace: dict[str, Any], /, **values: object) -> AbstractContextManager[None]:
    """Set these keys until the block ends."""
    return _Replaced(namespace, values)


def replaced_attributes(owner: object, /, **values: object) -> AbstractContextManager[None]:
    """Set these attributes until the block ends."""
    return _Replaced(vars(owner), values)


def replace_method(instance: object, name: str, function: object) -> Callable[[], None]:
    """Give one object a method of its own, and return the way to undo that."""
    kind = type(instance)
    if isinstance(instance, type):
        before = vars(instance).get(name)
        setattr(instance, name, function)
        return lambda: (
            delattr(instance, name) if before is None else setattr(instance, name, before)
        )
    if hasattr(instance, "__dict__"):
        own = vars(instance)
        saved = {name: own[name]} if name in own else {}
        own[name] = function
        return lambda: own.update(saved) if saved else own.__delitem__(name)
    members = {"__slots__": (), "__module__": kind.__module__, name: staticmethod(function)}  # type: ignore[arg-type]
    object.__setattr__(instance, "__class__", type(kind.__name__, (kind,), members))
    return lambda: object.__setattr__(instance, "__class__", kind)


@contextmanager
def seeded_random(seed: float) -> Iterator[None]:
    """Make the `random` module repeatable, then let it carry on where it was."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)


@contextmanager
def profiled(hook: Callable[[FrameType, str, Any], object] | None) -> Iterator[None]:
    """Tell `hook` of each call and return in this thread, then put back whatever listened before."""
    before = sys.getprofile()
    sys.setprofile(hook)
    try:
        yield
    finally:
        sys.setprofile(before)
