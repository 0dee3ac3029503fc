"""Find an author's mistakes that the model answer's marks would not show, such as a misspelt hint."""

import ast
import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from arena_grader.authoring.building.misspellings import refuse_misspellings
from arena_grader.course.hints import GENERAL
from arena_grader.grading.calls import comparison_calls, given_variables, written_hints
from arena_grader.grading.planning import ModelFails, run_model, sealed_plan
from lambda_arena.checks.comparisons import Equal
from lambda_arena.checks.failure import Hint, is_hint
from lambda_arena.engine import Scorer, Session, Slot, Template, parse_cell
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import error_of
from lambda_arena.text import Text


def offered_hints(template: Template, limits: Limits, session: Session) -> list[Hint]:
    """Run the model answer, and list the checks' hints. Raises ModelFails for a faulty check."""
    refuse_misspellings(template)
    plan = sealed_plan(template, limits, left_unsealed=template.tests)
    found: dict[Slot, list[Any]] = {}
    for step, verdict in run_model(template, Scorer(plan, session, is_building=True)).run:
        slot, error = step.locked_slot, error_of(verdict.outputs)
        if slot and error and error["ename"] == "FaultyCheck":
            raise ModelFails(f"cell {slot.name}: {error['evalue']}")
        if slot and slot.is_test and (tree := parse_cell(slot.cell.source, slot.name)):
            written = written_hints(tree, given_variables(template))
            found[slot] = [hint for hint in written if hint is not None]
            found[slot] += verdict.record.hints if verdict.record else []

    for slot, hints in found.items():
        for hint in hints:
            if slip := _slip_in(hint, {**GENERAL, **template.hints}):
                raise ModelFails(f"cell {slot.name}: {slip}")
    every = [hint for hints in found.values() for hint in hints]
    return list(dict.fromkeys(h if isinstance(h, str) else (h[0], h[1]) for h in every))


def _slip_in(hint: Any, named: Mapping[str, Text]) -> str:
    if not is_hint(hint):
        return f"a hint is a name, a sentence or an (English, Chinese) pair, not {hint!r}"
    if not isinstance(hint, str) or hint in named or not re.fullmatch(r"[\w-]+", hint, re.ASCII):
        return ""
    if close := difflib.get_close_matches(hint.lower(), named, n=1, cutoff=0.75):
        return f"there is no hint named {hint!r}: did you mean {close[0]!r}?"
    if re.search("[-_]", hint):
        return f"there is no hint named {hint!r}: add it to hints.toml, or write a sentence"
    return ""


def exact_floats(cells: Iterable[Any]) -> Iterator[str]:
    """Cells whose `test.equal` expects a float that another order of summing would miss."""
    for cell in cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        tree = parse_cell(cell.source, name) if name and cell.cell_type == "code" else None
        calls = [call for call in comparison_calls(tree) if call.kind is Equal] if tree else []
        if any(_is_inexact(node) for call in calls for node in ast.walk(call.expected)):
            yield name


def _is_inexact(node: ast.AST) -> bool:
    match node:
        case ast.Constant(float(number)):
            return not (number * 64).is_integer()  # 2.0, 0.5 and 0.25 are stored exactly
    return isinstance(node, ast.Div)
