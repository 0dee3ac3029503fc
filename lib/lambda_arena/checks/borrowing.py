"""Tell a student who has imported an answer from the library that it earns nothing.

This is advice for someone who did not know. It is no barrier to someone who copies the code.
"""

from collections.abc import Callable, Mapping
from types import FunctionType
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])


def counts_as(target: str) -> Callable[[Function], Function]:
    """Mark a game's function that does the work of `target`, though under another name."""

    def mark(function: Function) -> Function:
        vars(function)["counts_as"] = target
        return function

    return mark


def is_borrowed(target: str, namespace: Mapping[str, object]) -> bool:
    """Whether the student's function is the library's answer, or names it."""
    owner, _, method = target.partition(".")
    answer = getattr(namespace.get(owner), method, None) if method else namespace.get(owner)
    if not isinstance(answer, FunctionType):
        return False
    return any(
        function.__module__.startswith("lambda_arena.")
        and getattr(function, "counts_as", function.__qualname__) == target
        for function in (answer, *map(namespace.get, answer.__code__.co_names))
        if isinstance(function, FunctionType) and function.__module__
    )
