"""Run a list of cells to its end, whatever they do to the process that runs them."""

import signal
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple

from lambda_arena.guard.outputs import Output, error_of, error_output
from lambda_arena.text import notes

MOST_STOPS = 40
TRIES_WHEN_KILLED = 3


class Job(NamedTuple):
    source: str
    spare_seconds: float = 0  # beyond a cell's limits, for checks that keep their own time


Session = Callable[[list[Job]], Generator[list[Output], None, None]]
"""Runs cells in a fresh Python, and yields each one's outputs. It raises Stopped if that dies."""

Results = dict[int, list[Output]]


class Stopped(Exception):
    """The process is gone. The argument is a key of notes.STOPS."""


def stopped_by(number: int) -> Stopped:
    """For a process that this signal ended."""
    name = {each.value: each.name for each in signal.Signals}.get(number)
    if name in ("SIGPROF", "SIGVTALRM"):
        return Stopped("CpuLimit")
    return Stopped("Killed" if name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT") else "Crash")


def run_to_end(
    session: Session, jobs: list[Job], opening: Callable[[Results], Job]
) -> list[list[Output]]:
    """After a hang or a crash, start afresh and rebuild the state without the cell that did it.

    Each start begins with the `opening`, which is told the results so far.
    """
    results: Results = {}
    fatal: set[int] = set()
    kills: Counter[int] = Counter()
    while len(results) < len(jobs):
        queue = [index for index in range(len(jobs)) if index not in fatal]
        done = 0
        try:
            with closing(session([opening(results), *(jobs[i] for i in queue)])) as running:
                if error := error_of(next(running)):
                    raise OSError(f"grading could not start: {error['ename']}: {error['evalue']}")
                for outputs in running:
                    results.setdefault(queue[done], outputs)
                    error = error_of(outputs)
                    if error and error["ename"] == "MemoryError":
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
