"""Run a student's code so that it cannot hang, prompt, quit or write to stderr."""

import builtins
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from types import FrameType
from typing import NoReturn, ParamSpec, TypeVar

from lambda_arena.guard.clock import time_limit
from lambda_arena.patching import replaced_attributes, replaced_items

P = ParamSpec("P")
R = TypeVar("R")

KEPT_CHARACTERS = 2000


class InputAsked(BaseException):
    """Passes through the `except Exception` of a loop that asks until it gets an answer."""


class Printed:
    """What the code wrote to stdout and stderr, up to a limit."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) < KEPT_CHARACTERS:
            self.text = (self.text + text)[:KEPT_CHARACTERS]
        return len(text)


def under_grading() -> bool:
    return bool(os.environ.get("NBGRADER_EXECUTION"))


def unless_grading(function: Callable[P, R]) -> Callable[P, R | None]:
    """Skip a panel or a plot while grading."""

    @wraps(function)
    def skippable(*args: P.args, **named: P.kwargs) -> R | None:
        return None if under_grading() else function(*args, **named)

    return skippable


def is_notebook_code(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "__main__"


@contextmanager
def captured() -> Iterator[Printed]:
    # Replacing `write`, not the stream, also reaches logging handlers made earlier.
    printed = Printed()
    with (
        replaced_attributes(sys.stdout, write=printed.write),
        replaced_attributes(sys.stderr, write=printed.write),
    ):
        yield printed


@contextmanager
def supervised(
    namespace: dict[str, object], target: str = "", seconds: float | None = None
) -> Iterator[Printed]:
    """Guard code whose globals are `namespace`."""
    guarded, sleep_elsewhere = threading.get_ident(), time.sleep

    def skip_sleep(seconds: float) -> None:
        # A dramatic pause is no mistake, but a check may call it thousands of times.
        if threading.get_ident() != guarded or time.sleep is not skip_sleep:
            sleep_elsewhere(seconds)

    sleep = {"sleep": skip_sleep} if namespace.get("sleep") is time.sleep else {}
    # IPython's own exit() would shut the kernel down.
    exits = {
        name: sys.exit
        for name in ("exit", "quit")
        if type(namespace.get(name)).__name__.endswith("Autocall")
    }
    with (
        captured() as printed,
        replaced_attributes(builtins, input=refuse_input),
        replaced_attributes(time, sleep=skip_sleep),
        replaced_items(namespace, **exits, **sleep),
        time_limit(target, seconds),
    ):
        yield printed


def refuse_input(prompt: object = "") -> NoReturn:
    raise InputAsked("input() was called, but nobody is there to type")
