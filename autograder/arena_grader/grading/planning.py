"""Prepare a notebook's test cells for grading, and confirm them on the model answer."""

import ast
import builtins
from collections.abc import Container
from dataclasses import replace
from functools import cache

from arena_grader.grading.calls import comparison_calls, given_variables, plain_calls
from arena_grader.grading.judging import SealedTest
from arena_grader.grading.plain_tests import known_names
from arena_grader.grading.sealing import seal
from arena_grader.sandbox.confinement import is_refusal
from lambda_arena.engine import (
    Definition,
    Job,
    LayoutEntry,
    Marked,
    PreparedTest,
    Scorer,
    Session,
    Slot,
    Step,
    Template,
    TestPlan,
    checks_in,
    job_for,
    notebook_file,
    notes,
    statements,
    title_of,
    tree_of,
    visible_plan,
)
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import error_of

HURRIED_MARGIN = 10  # times the model answer's slowest check


class ModelFails(Exception):
    """The model answer does not pass its own tests. The message names the cells and the errors."""


def confirmed_plan(template: Template, limits: Limits, session: Session) -> TestPlan:
    """Seal what can be sealed. Raises ModelFails, as a check that nothing passes marks nobody."""
    plan = sealed_plan(template, limits)
    if not any(map(_needs_confirming, plan.whole.values())):
        return plan
    marked = run_model(template, Scorer(plan, session))
    if failed := _failures(plan, marked):
        # Unsealed, these say why they fail. If they then pass, they stay so.
        plan = sealed_plan(template, limits, left_unsealed=failed)
        marked = run_model(template, Scorer(plan, session))
    if failed := _failures(plan, marked):
        raise ModelFails("; ".join(failed.values()))
    for step, verdict in marked.run:
        if step.locked_slot in plan.whole and "revealed" in verdict.advice:
            # The model's own value is no plain data, so only a student's process can compare theirs.
            plan.whole[step.locked_slot].advice = {"revealed": verdict.advice["revealed"]}
    records = [verdict.record for _, verdict in marked.run if verdict.record]
    slowest = max((check.seconds for record in records for check in record.checks), default=0)
    plan.hurried_seconds = max(plan.hurried_seconds, round(slowest * HURRIED_MARGIN, 1))
    return plan


def _needs_confirming(test: PreparedTest) -> bool:
    return bool(test.checks or (isinstance(test, SealedTest) and test.expectations))


def sealed_plan(
    template: Template, limits: Limits, left_unsealed: Container[Slot] = ()
) -> TestPlan:
    """Prepare the whole test cells beside the visible ones, without running anything."""
    plan = visible_plan(template, limits)
    if not any(slot.has_hidden_part for slot in template.slots):
        return plan
    whole = {slot: _prepare(template, slot, limits, slot in left_unsealed) for slot in plan.visible}
    return replace(plan, whole=whole)


def unsealed_cells(template: Template, plan: TestPlan) -> list[str]:
    """The test cells whose marks rest on the word of the student's process alone."""
    return [
        title_of(template, slot)
        for slot, test in plan.whole.items()
        if not (isinstance(test, SealedTest) and test.is_sealed)
    ]


def _prepare(template: Template, slot: Slot, limits: Limits, is_left: bool) -> PreparedTest:
    source = slot.cell.source
    if not (tree := tree_of(template, slot, source)):
        return SealedTest(slot, Job(source))  # it fails, and Python says why
    lines, shown = source.split("\n"), set(slot.shown.split("\n"))

    def is_hidden(node: ast.expr) -> bool:
        is_written = hasattr(node, "lineno")  # a whole row of a dict or a `zip` is not
        return is_written and not shown.issuperset(lines[node.lineno - 1 : node.end_lineno])

    def is_used_elsewhere(name: str) -> bool:
        return any(name in _free_names(other) for other in template.slots if other is not slot)

    checks = checks_in(template, tree)
    calls = [*(comparison_calls(tree) if checks else ()), *plain_calls(tree, known_names(template))]
    cut = seal(
        tree, [] if is_left else calls, is_hidden, is_used_elsewhere, given_variables(template)
    )
    files = template.hidden_files if slot.has_hidden_part else None
    job = job_for(template, slot, tree, "" if cut else source, limits, files)
    hidden_checks = [name for name in checks if f"def {name}(" not in slot.shown]
    return SealedTest(
        slot,
        job,
        checks,
        expectations=cut,
        hidden_checks=hidden_checks,
        hints=template.hints,
        shares_variables=not checks and _shares_variables(template, slot),
    )


def _shares_variables(template: Template, slot: Slot) -> bool:
    """Whether a later cell reads a variable or a class that this one sets or uses."""
    code = [each for each in template.slots if each.cell.kind == "code"]
    later = {name for each in code[code.index(slot) + 1 :] for name in _free_names(each)}
    unchanging = {
        name
        for each in code
        for statement in statements(each.model or each.cell.source)
        if statement.is_import or isinstance(statement.node, ast.FunctionDef)
        for name in statement.binds
    }
    return bool((_free_names(slot) | slot.binds) & later - unchanging - vars(builtins).keys())


@cache
def _free_names(slot: Slot) -> set[str]:
    """The names that a cell takes from other cells."""
    free: set[str] = set()
    bound: set[str] = set()
    for each in statements(slot.model or slot.cell.source) if slot.cell.kind == "code" else ():
        own = each.binds if isinstance(each.node, Definition | ast.For) else set()
        free |= each.uses - bound - own
        bound |= each.binds
    return free


def model_notebooks(templates: list[Template]) -> dict[str, bytes]:
    """The files that let the model answer of one notebook `%run` another."""
    return {f"{each.name}.ipynb": notebook_file(each) for each in templates if len(templates) > 1}


def run_model(template: Template, scorer: Scorer, blank: bool = False) -> Marked:
    """Score the model answer, or the notebook as it is handed out."""
    entries = [
        LayoutEntry("code", slot.model if slot.is_answer and not blank else slot.cell.source, slot)
        for slot in template.slots
        if slot.cell.kind == "code"
    ]
    return scorer.score(entries, [Step(entry.source, entry) for entry in entries])


def why(marked: Marked, entry: LayoutEntry) -> str:
    """A cell's error in brackets, to end a sentence with, or nothing."""
    error = error_of(marked.outputs.get(entry, []))
    if not error:
        return ""
    said = f"{error['ename']}: {' '.join(error['evalue'].split())[:400]}"
    return f" ({notes.DENIED.format(error=said).en if is_refusal(said) else said})"


def _failures(plan: TestPlan, marked: Marked) -> dict[Slot, str]:
    return {
        slot: f"cell {slot.name}: the model answer gets 0 of {slot.points:g}{error}"
        for entry in marked.entries
        if (slot := entry.slot) in plan.whole and _needs_confirming(plan.whole[slot])
        if (error := why(marked, entry))
    }
