"""Run a list of cells to its end, whatever they do to the process that runs them."""

import signal
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from lambda_arena.checks import witness
from lambda_arena.engine import notes
from lambda_arena.guard.outputs import Output, error_of, error_output

WITNESS = f"__import__({witness.__name__!r}, fromlist='_')"
MOST_STOPS = 40
TRIES_WHEN_KILLED = 3


class Job(NamedTuple):
    source: str
    test: bytes = b""  # a compiled test cell for the witness to run, in place of the source
    waits: bool = False  # whether that has an `await`
    spare_seconds: float = 0  # beyond a cell's limits, for checks that keep their own time

    def as_cell(self) -> str:
        if not self.test:
            return self.source
        return (
            f"await {WITNESS}.run_async({self.test!r})"
            if self.waits
            else f"{WITNESS}.run({self.test!r})"
        )


Session = Callable[[list[Job]], Generator[list[Output], None, None]]
"""Runs cells in a fresh Python, and yields each one's outputs. It raises Stopped if that dies.

Jobs that are added to the list once the others have been read run in the same Python.
"""

Results = dict[int, list[Output]]


class Stopped(Exception):
    """The process is gone. The argument is a key of notes.STOPS."""


def stopped_by(number: int) -> Stopped:
    """For a process that this signal ended."""
    name = {each.value: each.name for each in signal.Signals}.get(number)
    if name in ("SIGPROF", "SIGVTALRM"):
        return Stopped("CpuLimit")
    return Stopped("Killed" if name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT") else "Crash")


class Run:
    """One run of a notebook. Each Python that it starts begins with `opening(results so far)`."""

    def __init__(self, session: Session, opening: Callable[[Results], Job]) -> None:
        self._session, self._opening = session, opening
        self._sent: list[Job] = []
        self._running: Generator[list[Output], None, None] | None = None

    def to_end(self, jobs: list[Job]) -> list[list[Output]]:
        """After a hang or a crash, start afresh and rebuild the state without the cell that did it."""
        results: Results = {}
        fatal: set[int] = set()
        kills: Counter[int] = Counter()
        while len(results) < len(jobs):
            queue = [index for index in range(len(jobs)) if index not in fatal]
            done = 0
            try:
                for outputs in self._start([jobs[index] for index in queue], results):
                    results.setdefault(queue[done], outputs)
                    if error_name(outputs) == "MemoryError":
                        raise Stopped("MemoryError")  # it may still hold what it filled
                    done += 1
            except Stopped as stop:
                self.close()
                name = str(stop)
                kills[done] += name == "Killed"
                if name == "Killed" and kills[done] < TRIES_WHEN_KILLED:
                    continue  # that is seldom the cell's own doing
                fatal.update(queue[done : done + 1] if len(fatal) < MOST_STOPS else queue[done:])
                for index in fatal:
                    results.setdefault(index, [error_output(name, str(notes.STOPS[name]))])
        return [results[index] for index in range(len(jobs))]

    def carry_on(self, jobs: list[Job]) -> list[list[Output]]:
        """The outputs of more jobs in the same Python, for as long as that lasts."""
        results: list[list[Output]] = []
        self._sent += jobs
        with suppress(Stopped):
            results.extend(self._running or ())
        return results

    def close(self) -> None:
        if self._running:
            self._running.close()
            self._running = None

    def _start(self, jobs: list[Job], results: Results) -> Iterator[list[Output]]:
        self._sent = [self._opening(results), *jobs]
        self._running = self._session(self._sent)
        if error := error_of(next(self._running)):
            raise OSError(f"grading could not start: {error['ename']}: {error['evalue']}")
        return islice(self._running, len(jobs))


def error_name(outputs: list[Output]) -> str:
    return str((error_of(outputs) or {}).get("ename", ""))
