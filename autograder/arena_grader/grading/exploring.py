"""Run graded work once more, without any test, to find what helps to explain its marks.

That is the smallest example on which each function differs from the model answer, and the curves
of a replay. The process holds nothing hidden, so a page may show all that comes of it.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from arena_grader.course import LIBRARY, Course
from arena_grader.formats.files import read_files
from arena_grader.gradebook.assignment import Assignment
from arena_grader.grading.examples import job_calling, recorded_examples, result_in
from arena_grader.sandbox.runner import Runner, workers
from arena_grader.sandbox.settings import limits_of
from lambda_arena.checks.examples import GENERATORS_FILE, Difference, Example
from lambda_arena.engine import (
    CELL_RUNNER,
    FATAL_ERRORS,
    HIDDEN_FOLDER,
    Job,
    Marked,
    Session,
    Template,
    cell_from,
    run_to_end,
)
from lambda_arena.guard.outputs import CURVES_MIME, data_of, error_of

# In a graded notebook's metadata, if a repair ran other code than its cells from top to bottom.
PROGRAM_KEY = "arena_program"

Targets = Mapping[Template, list[str]]
"""For each notebook to explore, the functions to try examples on."""


@dataclass
class Findings:
    """What exploring one notebook turned up."""

    examples: dict[str, Difference] = field(default_factory=dict)  # by target
    curves: list[Any] = field(default_factory=list)


class Explorer:
    """Tries one notebook's examples on any number of answers."""

    def __init__(self, course: Course, name: str, template: Template, model: Session) -> None:
        self.examples: dict[str, list[Example]] = {}
        self._seconds = limits_of(course).check_seconds  # for each example
        self._jobs: dict[str, Job] = {}
        for target, examples in recorded_examples(course.source / name, template, model).items():
            self.offer(target, examples)

    def offer(self, target: str, examples: list[Example]) -> None:
        """From now on, try these examples for this target."""
        self.examples[target] = examples
        self._jobs[target] = job_calling("first_difference", examples)

    def explore(
        self, program: list[str], targets: Iterable[str], session: Session, replays: bool = False
    ) -> Findings:
        """Run the program's cells, and then the examples of these targets."""
        tried = [target for target in targets if target in self._jobs]
        if not (tried or replays):
            return Findings()
        seconds = self._seconds
        opening = Job(f"{CELL_RUNNER}.begin({seconds}, {seconds}, replays={replays})")
        jobs = [*map(Job, program), *(self._jobs[target] for target in tried)]
        results = run_to_end(session, jobs, lambda _: opening)
        found = Findings()
        for outputs in results[: len(program)]:
            for data in data_of(outputs, CURVES_MIME):
                found.curves = data.get("curves", [])
        for target, outputs in zip(tried, results[len(program) :], strict=True):
            if difference := _difference(result_in(outputs), self.examples[target]):
                found.examples[target] = difference
        return found


def program_of(marked: Marked) -> list[str]:
    """The code that earned these marks, to be kept under `PROGRAM_KEY`."""
    return [
        slot.shown if slot else step.source
        for step, verdict in marked.run
        if not ((slot := step.locked_slot) and slot.is_test)
        and (error_of(verdict.outputs) or {}).get("ename") not in FATAL_ERRORS
    ]


def _difference(raw: Any, examples: list[Example]) -> Difference | None:
    """The process ran student code, so the lines must be the start of one of our own examples."""
    with suppress(TypeError, ValueError):
        lines, yours = raw
        if lines and any(example[: len(lines)] == lines for example in examples):
            return Difference(lines, str(yours)[:300])
    return None


def explore_graded(
    course: Course, assignment: Assignment, wanted: Mapping[str, Targets], replays: bool
) -> Iterator[dict[Template, Findings]]:
    """Explore these students' notebooks in autograded/, several at once. Yields in their order."""
    has_examples = (course.source / assignment.name / GENERATORS_FILE).exists()
    replays = replays and any(
        "lambda_arena.panels" in each.imports for each in assignment.templates
    )
    if not (any(wanted.values()) and (has_examples or replays)):
        yield from ({} for _ in wanted)
        return
    # The runner closes first, which ends whatever the threads are waiting for.
    with (
        ThreadPoolExecutor(workers(None)) as pool,
        Runner(course, assignment.library, assignment.given_cells) as runner,
    ):
        model = partial(runner.session, assignment.support)
        explorers = {
            template: pool.submit(Explorer, course, assignment.name, template, model)
            for template in assignment.templates
        }

        def explore(student: str) -> dict[Template, Findings]:
            if not wanted[student]:
                return {}
            runner.warm_up()
            graded = read_files(course.autograded / student / assignment.name, skip=LIBRARY)
            files = {
                name: content
                for name, content in graded.items()
                if not (name.startswith(HIDDEN_FOLDER) or name.endswith(".ipynb"))
            }
            findings, session = {}, partial(runner.session, files)
            for template, targets in wanted[student].items():
                if notebook := graded.get(f"{template.name}.ipynb"):
                    program, explorer = (
                        _program_in(template, notebook),
                        explorers[template].result(),
                    )
                    findings[template] = explorer.explore(program, targets, session, replays)
            return findings

        yield from pool.map(explore, wanted)


def _program_in(template: Template, graded_notebook: bytes) -> list[str]:
    """The code that was graded, less the tests, and less any cell that hung."""
    notebook = json.loads(graded_notebook)
    if PROGRAM_KEY in notebook["metadata"]:
        return list(notebook["metadata"][PROGRAM_KEY])
    locked = {slot.name: slot for slot in template.slots if slot.is_locked}
    program = []
    for raw in notebook["cells"]:
        cell, error = cell_from(raw), error_of(raw.get("outputs", [])) or {}
        slot = locked.get(cell.grade_id)
        is_left_out = (slot and slot.is_test) or error.get("ename") in FATAL_ERRORS
        if cell.kind == "code" and not is_left_out:
            program.append(slot.shown if slot else cell.source)
    return program
