"""The time guard: stop a student's code once it has used its CPU time, with no thread.

A trace function does the stopping. Tracing is slow, so where the system has a timer it starts
only when the time is up. On Windows, in a browser and off the main thread, it runs throughout.
"""

import builtins
import opcode
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter, process_time
from types import FrameType
from typing import Any

from lambda_arena.guard.browser import IN_BROWSER, SLOWNESS
from lambda_arena.guard.limits import handout_limits

HAS_TIMER = hasattr(signal, "ITIMER_PROF") and not IN_BROWSER
# `signal.signal` turns its result into an enum, which takes as long as a typical check.
_set_handler = vars(signal)["_signal"].signal
SECONDS_TO_UNWIND = 0.02
SECONDS_TO_IMPORT = 10.0
LOOPS_WAITED_FOR = 2

_STANDARD_LIBRARY = (os.path.dirname(os.__file__), "<frozen")  # noqa: PTH120
# Python 3.11 reports no lines from `while True: pass`, which is one jump to itself.
_SPIN = bytes([opcode.opmap["JUMP_BACKWARD"], 1])


class EndlessLoop(BaseException):
    """The code has used up its time. As a BaseException, it passes a student's `except Exception`."""


@dataclass
class Allowance:
    """How long a check may run. A grader sets this; a notebook goes by its handout."""

    seconds: float | None = None
    hurried_seconds: float | None = None  # for work that has been caught looping already
    stopped: set[str] = field(default_factory=set)  # the targets that were caught
    may_kill: bool = False  # the only way to stop a loop inside C code

    def for_target(self, target: str) -> float:
        """The CPU seconds for a check of this target. Work that keeps looping gets less."""
        seconds = self.seconds or handout_limits().check_seconds
        if target in self.stopped or len(self.stopped) >= LOOPS_WAITED_FOR:
            return min(seconds, self.hurried_seconds or seconds)
        return seconds


allowance = Allowance()


@contextmanager
def time_limit(target: str, seconds: float | None = None) -> Iterator[None]:
    """Raise EndlessLoop in the student's code if this block runs for too long."""
    has_timer = HAS_TIMER and threading.current_thread() is threading.main_thread()
    watch = _Watch((seconds or allowance.for_target(target)) * SLOWNESS, has_timer)
    tracer, depth = sys.gettrace(), sys.getrecursionlimit()
    builtins.__import__ = watch.import_for_free
    if has_timer:
        cells_timer = signal.setitimer(signal.ITIMER_PROF, 0)
        handler = _set_handler(signal.SIGPROF, watch.ring)
    else:
        watch.trace()
    watch.set_timers()
    try:
        yield
    finally:
        watch.close()
        if has_timer:
            _set_handler(signal.SIGPROF, handler)
            signal.setitimer(signal.ITIMER_PROF, *cells_timer)
        sys.settrace(tracer)
        sys.setrecursionlimit(depth)
        if watch.stops:
            allowance.stopped.add(target)


class _Watch:
    def __init__(self, seconds: float, has_timer: bool) -> None:
        self.stops = 0
        self._seconds, self._has_timer = seconds, has_timer
        self._deadline = process_time() + seconds
        self._next_look = 0.0  # by the wall clock, which is much quicker to read
        self._import = builtins.__import__
        self._import_credit = SECONDS_TO_IMPORT
        self._importing = self._closed = False

    def set_timers(self) -> None:
        if self._has_timer:
            left = max(self._deadline - process_time(), 0) + 0.001
            signal.setitimer(signal.ITIMER_PROF, left, SECONDS_TO_UNWIND)
            if allowance.may_kill:  # nothing handles this timer's signal
                signal.setitimer(signal.ITIMER_VIRTUAL, left + self._seconds / 20 + 0.04)

    def close(self) -> None:
        self._closed, builtins.__import__ = True, self._import
        if self._has_timer:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def import_for_free(self, name: str, *arguments: Any, **named: Any) -> Any:
        """A slow import is not the student's loop."""
        if self._importing or self._closed or name in sys.modules:
            return self._import(name, *arguments, **named)
        started, self._importing = process_time(), True
        self._deadline += self._import_credit
        self.set_timers()
        try:
            return self._import(name, *arguments, **named)
        finally:
            self._import_credit = max(self._import_credit - (process_time() - started), 0)
            self._deadline -= self._import_credit
            self._importing, self._next_look = False, 0
            self.set_timers()

    def ring(self, number: int, frame: FrameType | None) -> None:
        """The time is up: watch the student's code that is running, and every new call."""
        sys.setrecursionlimit(sys.getrecursionlimit() + 50)  # a runaway recursion leaves no room
        if process_time() < self._deadline and not (self.stops or self._closed):
            self.set_timers()  # timers count in ticks, and run fast on a busy machine
            return
        signal.setitimer(signal.ITIMER_PROF, 0)  # a deep stack takes a while
        while frame and not self._closed:
            frame.f_trace = self._on_call(frame, "call", None)
            frame = frame.f_back
        if not self._closed:
            signal.setitimer(signal.ITIMER_PROF, SECONDS_TO_UNWIND, SECONDS_TO_UNWIND)
            self.trace()

    def trace(self, again: FrameType | None = None) -> None:
        if again:
            again.f_trace = self._on_step
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, value: object) -> Any:
        if not _is_students(frame):
            return None  # an error inside a library could leave its locks held
        frame.f_trace_opcodes = _SPIN in frame.f_code.co_code
        return self._on_step

    def _on_step(self, frame: FrameType, event: str, value: object) -> Any:
        if event not in ("line", "opcode") or self._closed or perf_counter() < self._next_look:
            return None
        left = self._deadline - process_time()
        if left > 0:
            self._next_look = perf_counter() + left
            return None
        if not self.stops:  # their `finally` blocks get one chance to run
            self._deadline = process_time() + SECONDS_TO_UNWIND
        self.stops += 1
        frame.f_trace = _OnRelease(lambda: self.trace(frame))
        raise EndlessLoop


class _OnRelease:
    """Python drops a trace function that raises, so a bare `except:` would end the guard."""

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __call__(self, frame: FrameType, event: str, value: object) -> None:
        pass

    def __del__(self) -> None:
        self._action()


def _is_students(frame: FrameType) -> bool:
    path = frame.f_code.co_filename
    is_ours = str(frame.f_globals.get("__name__")).startswith("lambda_arena")
    return not (is_ours or path.startswith(_STANDARD_LIBRARY) or "-packages" in path)
