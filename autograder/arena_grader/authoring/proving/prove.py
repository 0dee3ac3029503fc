"""Try a problem's checks on mutants of the model answer, and on its catalogue of answers."""

import ast
import difflib
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

from arena_grader.authoring.building.handout import make_handout, model_files, model_template
from arena_grader.authoring.building.vetting import offered_hints
from arena_grader.authoring.proving.mutants import Mutant, mutants
from arena_grader.course import ArenaError, Course, regions
from arena_grader.course.catalogue import (
    Answer,
    Equivalent,
    catalogue_path,
    judged_regions,
    read_catalogue,
    written_in,
)
from arena_grader.course.hints import GENERAL, built_hints, own_hints
from arena_grader.course.rules import numbers_for, read_rules, with_derived, worked_out
from arena_grader.grading.calls import comparison_calls
from arena_grader.grading.exploring import Explorer
from arena_grader.grading.planning import ModelFails, confirmed_plan
from arena_grader.sandbox.runner import Runner, workers
from lambda_arena.checks import REPORT_MIME, Report
from lambda_arena.checks.examples import Difference
from lambda_arena.checks.failure import Hint
from lambda_arena.engine import (
    LayoutEntry,
    Scorer,
    Session,
    Slot,
    Step,
    Template,
    TestPlan,
    cell_titles,
    parse_cell,
)
from lambda_arena.guard.outputs import data_of

MOST_CONSTANTS = 5  # of those that a function's checks expect

Failures = dict[str, Report]
"""By the name of each cell that lost marks. A hidden assert's report may be empty."""


@dataclass
class Proof:
    """How one assignment's checks did on every mutant and every answer of its catalogue."""

    assignment: str
    mutants: dict[Mutant, Failures] = field(default_factory=dict)
    answers: dict[Answer, Failures] = field(default_factory=dict)
    equivalents: list[Equivalent] = field(default_factory=list)  # as the author marked them
    hints: list[Hint] = field(default_factory=list)  # the problem's own
    seconds: float = 0
    titles: dict[str, str] = field(default_factory=dict)  # of the cells whose ids nbgrader made up
    # For each answer whose target has examples: the smallest on which it differs from the model.
    examples: dict[Answer, Difference | None] = field(default_factory=dict)

    @property
    def survivors(self) -> list[Mutant]:
        """The mutants with full marks, other than those marked as equivalent."""
        marked = set(map(_key, self.equivalents))
        return [m for m, failed in self.mutants.items() if not failed and _key(m) not in marked]

    @property
    def idle_marks(self) -> list[Equivalent]:
        """The entries marked as equivalent that no surviving mutant matches."""
        surviving = {_key(mutant) for mutant, failed in self.mutants.items() if not failed}
        return [each for each in self.equivalents if _key(each) not in surviving]

    @property
    def wrong_that_pass(self) -> list[Answer]:
        """The wrong answers that get full marks."""
        return [answer for answer, failed in self.answers.items() if answer.mistake and not failed]

    @property
    def right_that_fail(self) -> list[Answer]:
        """The right answers that lose marks."""
        return [answer for answer, failed in self.answers.items() if failed and not answer.mistake]

    @property
    def misdiagnosed(self) -> dict[Answer, Hint | None]:
        """Wrong answers that are labelled with a hint's name, and first get another hint."""
        firsts = {a: next(iter(f.values())).get("hint") for a, f in self.answers.items() if f}
        named = {*GENERAL, *self.hints}
        return {a: hint for a, hint in firsts.items() if a.mistake in named - {hint}}

    @property
    def silent_hints(self) -> list[Hint]:
        """The problem's hints that no mutant or answer was given."""
        failures = (*self.mutants.values(), *self.answers.values())
        fired = {report.get("hint") for failed in failures for report in failed.values()}
        return [hint for hint in self.hints if hint not in fired]

    @property
    def right_but_refuted(self) -> list[Answer]:
        """Right answers on which an example differs, so that it asks for more than the rules do."""
        return [
            answer for answer, differs in self.examples.items() if differs and not answer.mistake
        ]

    @property
    def holds(self) -> bool:
        """Whether the checks and the examples told every answer apart as they should."""
        faults = self.survivors, self.wrong_that_pass, self.right_that_fail, self.right_but_refuted
        return not any(faults)


def prove(course: Course, only: str | None = None, jobs: int | None = None) -> list[Proof]:
    """Grade mutants and the catalogue's answers, from source/ as it stands. Nothing is written."""
    count = workers(jobs)
    return [_prove(course, name, count) for name in course.assignments(only)]


def _prove(course: Course, name: str, jobs: int) -> Proof:
    started, path = time.monotonic(), catalogue_path(course.root, name)
    catalogue, handout = read_catalogue(path), make_handout(course, name, "both")
    numbers = with_derived(read_rules(course.root, name), numbers_for(course.root, name))
    catalogue.answers = [a for a in catalogue.answers if worked_out(a.only_if or "True", numbers)]
    templates = [model_template(course, handout, notebook) for notebook in handout.sources]
    homes = {
        region.owner: slot
        for template in templates
        for slot in template.answers
        for region in judged_regions(course, slot)
    }
    if lost := [answer.target for answer in catalogue.answers if answer.target not in homes]:
        raise ArenaError(f"{path}: {name} has no answer {lost[0]!r}, only {', '.join(homes)}")
    proof = Proof(name, equivalents=catalogue.equivalents, hints=[*own_hints(course.source / name)])
    proof.titles = {n: title.en for each in templates for n, title in cell_titles(each).items()}
    for number, answer in enumerate(catalogue.answers, 1):
        cell = written_in(course, homes[answer.target], answer)
        if slip := _slip_in(answer, cell, [*GENERAL, *built_hints(handout.library)]):
            raise ArenaError(f"{path}: answer {number}, for {answer.target}, {slip}")
    given = [slot.shown for each in templates for slot in each.slots if _is_given(slot)]
    with (
        ThreadPoolExecutor(jobs) as pool,
        Runner(course, handout.library, given, sources=handout.all_code) as runner,
    ):
        session = partial(runner.session, model_files(course, handout))
        for template in templates:
            try:
                hints = [] if handout.is_plain else offered_hints(template, runner.limits, session)
                plan = confirmed_plan(template, runner.limits, session)
            except ModelFails as failure:
                raise ArenaError(f"{name}, {failure}") from None
            grade = partial(_failures, template, plan, session)
            if failed := grade(None, ""):
                cells = ", ".join(proof.titles.get(cell, cell) for cell in failed)
                raise ArenaError(f"{name}, cell {cells}: the model answer loses marks")
            proof.hints += [each for each in hints if each not in (*proof.hints, *GENERAL)]
            mutated = {
                mutant: pool.submit(grade, slot, mutant.source)
                for slot, mutant in _mutants(course, template)
            }
            answered = {
                answer: pool.submit(grade, slot, written_in(course, slot, answer))
                for answer in catalogue.answers
                if (slot := homes[answer.target]) in template.answers
            }
            explorer = Explorer(course, name, template, session)
            explored = {
                answer: pool.submit(
                    _smallest_example, course, explorer, template, answer, slot, session
                )
                for answer in answered
                if answer.target in explorer.examples and (slot := homes[answer.target])
            }
            proof.examples |= {answer: each.result() for answer, each in explored.items()}
            proof.mutants |= {mutant: each.result() for mutant, each in mutated.items()}
            proof.answers |= {answer: each.result() for answer, each in answered.items()}
    proof.seconds = time.monotonic() - started
    return proof


def _smallest_example(
    course: Course,
    explorer: Explorer,
    template: Template,
    answer: Answer,
    home: Slot,
    session: Session,
) -> Difference | None:
    program = [
        written_in(course, slot, answer) if slot is home else slot.model or slot.shown
        for slot in template.slots
        if slot.cell.kind == "code" and not slot.is_test
    ]
    return explorer.explore(program, [answer.target], session).examples.get(answer.target)


def _slip_in(answer: Answer, cell: str, hints: list[str]) -> str:
    """Such an answer would lose marks whatever the checks are, or its hint would go unchecked."""
    if not parse_cell(cell, answer.target) and answer.mistake != "typing-slip":
        return 'is not Python. If that is its mistake, say mistake = "typing-slip"'
    is_function = answer.target in dict(regions.functions(cell))
    if is_function and answer.body.lstrip().startswith(f"def {answer.target.split('.')[-1]}("):
        return "has the `def` line: give only what replaces the solution region"
    close = difflib.get_close_matches(answer.mistake, hints, n=1, cutoff=0.9)
    if close and close != [answer.mistake] and " " not in answer.mistake:
        return f"names no hint: did you mean {close[0]!r}?"
    return ""


def _is_given(slot: Slot) -> bool:
    return slot.cell.kind == "code" and not (slot.is_answer or slot.is_test)


def _mutants(course: Course, template: Template) -> Iterator[tuple[Slot, Mutant]]:
    for slot in template.answers:
        for region in judged_regions(course, slot):
            expected = list(dict.fromkeys(_expected_constants(template, region.owner)))
            for mutant in mutants(slot.model, region, expected[:MOST_CONSTANTS]):
                yield slot, mutant


def _expected_constants(template: Template, target: str) -> Iterator[str]:
    """The values that tests compare this function's result with, which it could simply return."""
    for slot in template.tests:
        tree = parse_cell(slot.cell.source, slot.name) or ast.Module([], [])
        pairs = [(c.actual, c.arguments.get("expected")) for c in comparison_calls(tree)]
        pairs += [(n.left, n.comparators[0]) for n in ast.walk(tree) if isinstance(n, ast.Compare)]
        for actual, expected in pairs:
            is_about = slot.method == target or f"{target.split('.')[-1]}(" in ast.unparse(actual)
            if expected and is_about:
                with suppress(ValueError, TypeError):
                    yield repr(ast.literal_eval(expected))


def _failures(
    template: Template, plan: TestPlan, session: Session, changed: Slot | None, source: str
) -> Failures:
    entries = [
        LayoutEntry("code", source if slot is changed else slot.model or slot.cell.source, slot)
        for slot in template.slots
        if slot.cell.kind == "code"
    ]
    scorer = Scorer(plan, session)
    marked = scorer.score(entries, [Step(each.source, each) for each in entries])
    scorer.explain(marked)
    return {
        slot.name: _report(next(data_of(marked.outputs[entry], REPORT_MIME), {}))
        for entry in entries
        if (slot := entry.slot) and slot.is_test and marked.scores[slot.name] != slot.points
    }


def _report(raw: dict[str, Any]) -> Report:
    if isinstance(raw.get("hint"), list):
        raw = raw | {"hint": tuple(raw["hint"])}
    return cast(Report, raw)


def _key(change: Mutant | Equivalent) -> tuple[str, ...]:
    return change.target, " ".join(change.was.split()), " ".join(change.now.split())
