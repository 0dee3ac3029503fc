"""Draw the figures of the instructor's opening cells once, and not for every student.

Those cells run before any of the student's, so with the same files they show the same things. A
run of their own makes the pictures. Each student's process still runs the cells, but draws nothing.
"""

from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from itertools import takewhile

from arena_grader.formats.files import Files
from lambda_arena.engine import Job, Session, Stopped
from lambda_arena.guard.outputs import Output, error_of

MOST_KEPT = 50  # each student who adds a file of their own needs an entry


class GivenFigures:
    """Remembers what the given cells show."""

    def __init__(self, given_cells: Iterable[str]) -> None:
        self._given = set(map(Job, given_cells))
        self._shown: dict[object, list[list[Output]]] = {}

    def session(
        self, run: Session, files: Files, jobs: list[Job]
    ) -> Generator[list[Output], None, None]:
        """As `run(jobs)`, where the first job sets the run up and the folder holds `files`."""
        given = list(takewhile(self._given.__contains__, jobs[1:]))
        shown = self._outputs_of(run, files, jobs[0], given) if given else []
        undrawn = [job._replace(draws=False) for job in given[: len(shown)]]
        with closing(run([jobs[0], *undrawn, *jobs[1 + len(shown) :]])) as running:
            for place, outputs in enumerate(running, -1):
                is_known = 0 <= place < len(shown) and not error_of(outputs)
                yield list(shown[place]) if is_known else outputs

    def _outputs_of(
        self, run: Session, files: Files, opening: Job, given: list[Job]
    ) -> list[list[Output]]:
        """Those of each cell, or none if one of them fails."""
        key = *given, hash(frozenset(files.items()))
        if (shown := self._shown.get(key)) is not None:
            return shown
        with suppress(Stopped):
            shown = list(run([opening, *given]))[1:]
            if not any(map(error_of, shown)):
                if len(self._shown) < MOST_KEPT:
                    self._shown[key] = shown
                return shown
        return []
