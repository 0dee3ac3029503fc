"""Run a list of cells to its end, whatever they do to the process that runs them."""

import signal
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple

from lambda_arena.checks import cell_runner
from lambda_arena.engine import notes
from lambda_arena.guard.outputs import Output, error_of, error_output

CELL_RUNNER = f"__import__({cell_runner.__name__!r}, fromlist='_')"
MOST_STOPS = 40
TRIES_WHEN_KILLED = 3


class Job(NamedTuple):
    """One cell to run."""

    source: str
    test: bytes = b""  # a compiled test cell for `cell_runner` to run, in place of the source
    waits: bool = False  # whether that has an `await`
    spare_seconds: float = 0  # beyond a cell's limits, for checks that keep their own time
    draws: bool = True  # False where nobody will see its figures, so that they need not be made

    def as_cell(self) -> str:
        """The code that has an ordinary kernel run it."""
        if not self.test:
            return self.source
        return (
            f"await {CELL_RUNNER}.run_async({self.test!r})"
            if self.waits
            else f"{CELL_RUNNER}.run({self.test!r})"
        )


Session = Callable[[list[Job]], Generator[list[Output], None, None]]
"""Runs cells in a fresh Python, and yields each one's outputs. It raises Stopped if that dies."""

Results = dict[int, list[Output]]


class Stopped(Exception):
    """The process is gone. The argument is a key of notes.STOPS."""


def stopped_by(number: int) -> Stopped:
    """Why a process has stopped, if the signal of this number ended it."""
    name = {each.value: each.name for each in signal.Signals}.get(number)
    if name in ("SIGPROF", "SIGVTALRM"):
        return Stopped("CpuLimit")
    return Stopped("Killed" if name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT") else "Crash")


def run_to_end(
    session: Session, jobs: list[Job], opening: Callable[[Results], Job] = lambda _: Job("")
) -> list[list[Output]]:
    """Return each job's outputs. After a hang or a crash, start afresh without the job that did it.

    Each Python that is started first runs `opening(the results so far)`.
    """
    results: Results = {}
    fatal: set[int] = set()
    kills: Counter[int] = Counter()
    while len(results) < len(jobs):
        queue = [index for index in range(len(jobs)) if index not in fatal]
        done = 0
        try:
            with closing(session([opening(results), *(jobs[index] for index in queue)])) as running:
                if error := error_of(next(running)):
                    raise OSError(f"grading could not start: {error['ename']}: {error['evalue']}")
                for outputs in running:
                    results.setdefault(queue[done], outputs)
                    if error_name(outputs) == "MemoryError":
                        raise Stopped("MemoryError")  # it may still hold what it filled
                    done += 1
        except Stopped as stop:
            name = str(stop)
            kills[done] += name == "Killed"
            if name == "Killed" and kills[done] < TRIES_WHEN_KILLED:
                continue  # that is seldom the cell's own doing
            fatal.update(queue[done : done + 1] if len(fatal) < MOST_STOPS else queue[done:])
            for index in fatal:
                results.setdefault(index, [error_output(name, str(notes.STOPS[name]))])
    return [results[index] for index in range(len(jobs))]


def error_name(outputs: list[Output]) -> str:
    """The name of the error among a cell's outputs, or nothing."""
    return str((error_of(outputs) or {}).get("ename", ""))
