"""An author's slips that the model answer's marks would not show."""

import ast
import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from arena_grader.authoring.building.misspellings import refuse_misspellings
from arena_grader.course.hints import GENERAL
from lambda_arena.checks.failure import Hint, is_hint
from lambda_arena.engine import (
    Cell,
    ModelFails,
    Session,
    Slot,
    Template,
    parse_cell,
    run_model,
    set_exam,
    sites_in,
    strict_scorer,
    written_hints,
)
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import error_of
from lambda_arena.text import Text

_NOTE_HINTS = "__import__('lambda_arena.checks.claims', fromlist='_').ledger.hints = []"


def offered_hints(template: Template, limits: Limits, session: Session) -> list[Hint]:
    """The checks' hints, from a run of the model answer. Raises ModelFails for a faulty check."""
    refuse_misspellings(template)
    noting = Slot(Cell("code", _NOTE_HINTS), _NOTE_HINTS)
    rehearsed = replace(template, slots=[noting, *template.slots])
    scorer = strict_scorer(set_exam(rehearsed, limits), session)
    marked = run_model(rehearsed, scorer)
    for entry, outputs in marked.outputs.items():
        if entry.slot and (error := error_of(outputs)) and error["ename"] == "FaultyCheck":
            raise ModelFails(f"cell {entry.slot.name}: {error['evalue']}")
    found: dict[Slot, list[Any]] = {}
    for slot in template.tests:
        tree = parse_cell(slot.cell.source, slot.name)
        found[slot] = [hint for hint in written_hints(tree) if hint is not None] if tree else []
    for (slot, _), verdict in scorer.verdicts.items():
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
        sites = [site for site in sites_in(tree) if site.method == "equal"] if tree else []
        if any(_is_inexact(n) for site in sites for n in ast.walk(site.arguments["expected"])):
            yield name


def _is_inexact(node: ast.AST) -> bool:
    match node:
        case ast.Constant(float(number)):
            return not (number * 64).is_integer()  # 2.0, 0.5 and 0.25 are stored exactly
    return isinstance(node, ast.Div)
