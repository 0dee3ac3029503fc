"""Run a list of cells to its end, whatever they do to the process that runs them."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Any

from lambda_arena.text import notes

Output = dict[str, Any]
"""One of a cell's outputs, in the notebook format."""

Session = Callable[[list[str]], Generator[list[Output], None, None]]
"""Runs cells in a fresh Python, and yields each one's outputs. It raises Stopped if that dies."""

MOST_STOPS = 40


class Stopped(Exception):
    """The process is gone. The argument is a key of notes.STOPS."""


def error_output(name: str, message: str) -> Output:
    return {
        "output_type": "error",
        "ename": name,
        "evalue": message,
        "traceback": [f"{name}: {message}"],
    }


def error_of(outputs: list[Output]) -> Output | None:
    return next((output for output in outputs if output["output_type"] == "error"), None)


def data_of(outputs: list[Output], mime: str) -> Iterator[dict[str, Any]]:
    for output in outputs:
        if isinstance(data := output.get("data", {}).get(mime), dict):
            yield data


def run_to_end(session: Session, cells: list[str]) -> list[list[Output]]:
    """After a hang or a crash, start afresh and rebuild the state without the cell that did it."""
    results: dict[int, list[Output]] = {}
    fatal: set[int] = set()
    while len(results) < len(cells):
        queue = [index for index in range(len(cells)) if index not in fatal]
        done = 0
        try:
            with closing(session([cells[index] for index in queue])) as running:
                for outputs in running:
                    results.setdefault(queue[done], outputs)
                    error = error_of(outputs)
                    if error and error["ename"] == "MemoryError":
                        raise Stopped("MemoryError")  # it may still hold what it filled
                    done += 1
        except Stopped as stop:
            name = str(stop)
            fatal.update(queue[done : done + 1] if len(fatal) < MOST_STOPS else queue[done:])
            for index in fatal:
                results.setdefault(index, [error_output(name, str(notes.STOPS[name]))])
    return [results[index] for index in range(len(cells))]
