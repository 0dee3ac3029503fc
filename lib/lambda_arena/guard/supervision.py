"""Run a student's code so that it cannot hang, prompt, quit or write to stderr."""

import builtins
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

from lambda_arena.guard.capture import Printed, captured
from lambda_arena.guard.clock import time_limit
from lambda_arena.guard.patching import replaced_attributes, replaced_items


class InputAsked(BaseException):
    """Passes through the `except Exception` of a loop that asks until it gets an answer."""


def is_notebook_code(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "__main__"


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
    """Stands in for `input`."""
    raise InputAsked("input() was called, but nobody is there to type")
