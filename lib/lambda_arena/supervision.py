"""Run a student's code so that it cannot hang, prompt, quit or write to stderr."""

import builtins
import ctypes
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from types import FrameType
from typing import NoReturn, ParamSpec, TypeVar

from lambda_arena.patching import replaced_attributes, replaced_items

P = ParamSpec("P")
R = TypeVar("R")

CPU_SECONDS = 1.0
KEPT_CHARACTERS = 2000

_sleep = time.sleep
_deadlines: dict[int, float] = {}  # by thread: widgets call back from their own
_watchdog: threading.Thread | None = None


# These pass through a student's `except Exception`.
class EndlessLoop(BaseException):
    pass


class InputAsked(BaseException):
    pass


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
def supervised(namespace: dict[str, object]) -> Iterator[Printed]:
    """Guard code whose globals are `namespace`."""
    _start_watchdog()
    thread = threading.get_ident()
    sleep = {"sleep": _skip_sleep} if namespace.get("sleep") is _sleep else {}
    # IPython's own exit() would shut the kernel down.
    exits = {
        name: sys.exit
        for name in ("exit", "quit")
        if type(namespace.get(name)).__name__.endswith("Autocall")
    }
    with (
        captured() as printed,
        replaced_attributes(builtins, input=refuse_input),
        replaced_attributes(time, sleep=_skip_sleep),
        replaced_items(namespace, **exits, **sleep),
    ):
        _deadlines[thread] = time.process_time() + CPU_SECONDS
        try:
            yield printed
        finally:
            _deadlines.pop(thread, None)


def refuse_input(prompt: object = "") -> NoReturn:
    raise InputAsked("input() was called, but nobody is there to type")


def _skip_sleep(seconds: float) -> None:
    # A dramatic pause is no mistake, but a check may call it thousands of times.
    if threading.get_ident() not in _deadlines:
        _sleep(seconds)


def _start_watchdog() -> None:
    global _watchdog
    if _watchdog is None or not _watchdog.is_alive():
        _watchdog = threading.Thread(target=_watch, name="lambda-arena-watchdog", daemon=True)
        _watchdog.start()


def _watch() -> None:
    # A thread works where signals do not: on Windows, and outside the main thread.
    while True:
        _sleep(0.05)
        for thread, deadline in list(_deadlines.items()):
            if time.process_time() > deadline:
                _interrupt(thread)


def _interrupt(thread: int) -> None:
    stack = [frame for frame, _ in traceback.walk_stack(sys._current_frames().get(thread))]
    if any(frame.f_code.co_name == "_find_and_load" for frame in stack):
        _deadlines[thread] += 0.1  # a slow import is not the student's loop
    elif thread in _deadlines:
        # Sent again on every tick, in case a bare `except:` swallows it.
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread), ctypes.py_object(EndlessLoop)
        )
