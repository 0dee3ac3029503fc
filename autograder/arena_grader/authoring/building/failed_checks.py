"""Find every check that the model answer fails, and the value that it gives instead.

A check stops at its first failure, and a cell at its first failed check. So each check runs as a
cell of its own here, and is sealed: a sealed comparison only reports its value, and never stops.
"""

import ast
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from arena_grader.authoring.building.gaps import with_gaps_marked
from arena_grader.course import ArenaError
from arena_grader.grading.calls import comparison_calls, given_variables
from arena_grader.grading.sealing import Expectation, seal
from lambda_arena.checks import REPORT_MIME, literal
from lambda_arena.engine import (
    CELL_RUNNER,
    Job,
    PreparedTest,
    Session,
    Slot,
    Template,
    job_for,
    run_to_end,
    tree_of,
)
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import Output, data_of, error_of

LONGEST_REASON = 300


@dataclass
class FailedCheck:
    """One comparison, or one whole check, that the model answer does not pass."""

    cell: str
    check: str  # the function's name, or else the line
    reason: str
    written: ast.expr | None = None  # the expected value, if it is written out
    literal: str = ""  # what would pass in its place, if one value would

    def __str__(self) -> str:
        return f"{self.cell}, {self.check}: {self.reason}"


class ModelFailsChecks(ArenaError):
    """Names the checks in one line. `failures` says what went wrong in each."""

    def __init__(self, assignment: str, failures: list[FailedCheck]) -> None:
        checks: dict[str, dict[str, None]] = defaultdict(dict)
        for each in failures:
            checks[each.cell][each.check] = None
        cells = "; ".join(f"cell {cell} ({', '.join(names)})" for cell, names in checks.items())
        advice = failures[0].reason
        if any(each.literal for each in failures):
            advice = f"If the answer is right, `arena build {assignment} --accept` takes its values"
        super().__init__(f"{assignment}, {cells}: the model answer gets 0 there. {advice}")
        self.failures = failures


def refuse_failed_checks(
    assignment: str, template: Template, limits: Limits, session: Session
) -> None:
    """Raise an error that names every check that the model answer fails, if any is to blame."""
    if failures := failed_checks(template, limits, session):
        raise ModelFailsChecks(assignment, failures) from None


def failed_checks(template: Template, limits: Limits, session: Session) -> list[FailedCheck]:
    """Run the model answer. If a cell other than a test fails, no check is to blame."""
    jobs: list[Job] = []
    tests: dict[int, tuple[Slot, ast.stmt, list[Expectation]]] = {}  # by place in `jobs`
    for slot in (each for each in template.slots if each.cell.kind == "code"):
        tree = tree_of(template, slot, with_gaps_marked(slot.cell.source)) if slot.is_test else None
        if not tree:
            jobs.append(Job(slot.model or slot.cell.source))
            continue
        cut = seal(
            tree,
            comparison_calls(tree),
            lambda node: True,
            lambda name: False,
            given_variables(template),
        )
        _publish_values(tree)
        for statement in tree.body:
            tests[len(jobs)] = slot, statement, cut
            part = ast.Module([statement], [])
            jobs.append(job_for(template, slot, part, "", limits, template.hidden_files))
    opening = Job(f"{CELL_RUNNER}.begin({limits.check_seconds}, {limits.check_seconds})")
    failures: list[FailedCheck] = []
    for place, outputs in enumerate(run_to_end(session, jobs, lambda _: opening)):
        if place in tests:
            failures += _failures_of(*tests[place], outputs)
        elif error_of(outputs):
            return []
    return failures


def _publish_values(tree: ast.Module) -> None:
    """A claim is cut short, so have each sealed comparison publish its whole value too."""
    publish = ast.parse(f"__import__({literal.__name__!r}, fromlist='_').publish", mode="eval")
    for node in list(ast.walk(tree)):
        match node:
            case ast.Call(ast.Attribute(attr="_claim"), [_, actual, key]):
                node.args[1] = ast.Call(publish.body, [actual, key], [])


def _failures_of(
    slot: Slot, statement: ast.stmt, cut: list[Expectation], outputs: list[Output]
) -> Iterator[FailedCheck]:
    check = getattr(statement, "name", f"line {statement.lineno}")
    verdict = PreparedTest(slot, Job("")).judge(outputs)
    met = defaultdict(set)
    for each in data_of(outputs, literal.LITERAL_MIME):
        met[each["key"]].add(each["literal"])
    claims = [c for each in verdict.record.checks for c in each.claims] if verdict.record else []
    for key, claim in {k: c for k, c in claims if not cut[k].comparison.accepts(c)}.items():
        wanted = cut[key]
        report = wanted.comparison.explain_claim(claim)
        is_fillable = len(met[key]) == 1 and hasattr(wanted.comparison, "expected")
        value = met[key].pop() if is_fillable else ""
        expected = ast.unparse(wanted.written) if is_fillable else report["expected"]
        instead = "and no value is expected yet" if expected == "..." else f"not {_short(expected)}"
        reason = f"{wanted.checked} is {_short(value or report['actual'])}, {instead}"
        yield FailedCheck(slot.name, check, reason, wanted.written, value)
    if error := error_of(verdict.outputs):
        said = next(data_of(outputs, REPORT_MIME), {})
        reason = said.get("error") or f"{error['ename']}: {error['evalue']}".removesuffix(": ")
        if "expected" in said and "actual" in said:
            checked = said.get("checked") or "a value"
            reason = f"{checked} is {said['actual']}, not {said['expected']}"
        yield FailedCheck(slot.name, check, _short(reason))


def _short(text: str) -> str:
    return textwrap.shorten(text, LONGEST_REASON, placeholder=" ...")
