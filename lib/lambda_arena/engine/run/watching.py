"""Hold another process to the limits from outside, which every system can do."""

import os
import time
from contextlib import suppress
from subprocess import Popen

import psutil

from lambda_arena.engine.run.running import Stopped, stopped_by
from lambda_arena.guard.limits import Limits

SECONDS_BETWEEN_LOOKS = 0.05


class Watch:
    """Watches a process, and all that it has started, while it runs one cell."""

    def __init__(self, process: Popen[bytes], limits: Limits) -> None:
        self._process, self._limits = process, limits
        self._started = self._looked = time.monotonic()
        self._cpu_before: float | None = None

    def enforce(self) -> None:
        """Raise Stopped if the process has ended, or is over a limit. Call it often."""
        if time.monotonic() - self._looked < SECONDS_BETWEEN_LOOKS:
            return
        self._looked = time.monotonic()
        if (status := self._process.poll()) is not None:
            raise stopped_by(-status)
        cpu, memory = usage(self._process.pid)
        if self._cpu_before is None:  # not sooner, since most cells take less time than a look
            self._cpu_before = cpu
        if cpu - self._cpu_before > self._limits.cpu_seconds:
            raise Stopped("CpuLimit")
        if memory > self._limits.memory_mb * 2**20:
            raise Stopped("MemoryError")
        if self._looked - self._started > self._limits.wall_seconds:
            raise Stopped("WallLimit")


def kill_family(process: Popen[bytes]) -> None:
    """End the process, and all that it has started."""
    family = _family(process.pid) if process.poll() is None else []
    for each in family:
        with suppress(psutil.Error):
            each.kill()
    process.wait()
    if os.name == "nt":  # there, a folder cannot be removed while a process is still in it
        psutil.wait_procs(family, timeout=5)


def _family(number: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(number)
        return [*process.children(recursive=True), process]
    except psutil.Error:
        return []


def usage(number: int) -> tuple[float, int]:
    """The CPU time of the process with this id and its descendants, and the largest one's memory.

    Memory is not added up, as forks share most of theirs.
    """
    cpu, memory = 0.0, 0
    for each in _family(number):
        with suppress(psutil.Error):
            cpu += sum(each.cpu_times()[:2])
            memory = max(memory, each.memory_info().rss)
    return cpu, memory
