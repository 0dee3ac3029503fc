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
    """The code called `input()`. As a BaseException, it ends a loop that asks until it is answered."""


def is_notebook_code(frame: FrameType) -> bool:
    """Whether this frame runs code from a cell, and not from a library."""
    return frame.f_globals.get("__name__") == "__main__"


@contextmanager
def supervised(
    namespace: dict[str, object], target: str = "", seconds: float | None = None
) -> Iterator[Printed]:
    """Run a student's code with its prints captured, `sleep` skipped, `input` refused and a time limit.

    `namespace` holds its globals. The time is `seconds`, or else what is allowed for `target`.
    """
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
    """Take the place of `input`, and raise InputAsked."""
    raise InputAsked("input() was called, but nobody is there to type")
