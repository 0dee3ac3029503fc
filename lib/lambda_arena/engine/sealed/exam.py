"""A notebook's test cells, made ready to send: the visible ones, and the hidden ones apart.

With the model answer at hand the checks are sealed too. Its run shows which comparisons each
check makes, and confirms what foresight expects of them.
"""

import ast
from dataclasses import dataclass, field
from functools import lru_cache

from lambda_arena.engine.read.statements import Definition, statements
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.engine.run.running import Job
from lambda_arena.engine.sealed import sealing
from lambda_arena.engine.sealed.comparisons import (
    Site,
    is_check,
    parse_cell,
    seconds_asked_for,
    sites_in,
    written_hints,
)
from lambda_arena.engine.sealed.foresight import Expectation, Foreseen, Foresight
from lambda_arena.engine.sealed.papers import Paper, Record, job_for
from lambda_arena.guard.limits import Limits

HURRIED_SHARE = 0.05
HURRIED_MARGIN = 10  # times the model answer's slowest check

Records = dict[tuple[Slot, bool], Record]
"""The model answer's, by test cell and by whether it ran with its hidden part."""


@dataclass(eq=False)
class Exam:
    limits: Limits
    hurried_seconds: float
    first: dict[Slot, Paper] = field(default_factory=dict)  # for the run whose outputs are shown
    second: dict[Slot, Paper] = field(default_factory=dict)  # for a run of their own, afterwards
    fillers: dict[Slot, Job | None] = field(default_factory=dict)  # a cell, less its checks
    is_plain: bool = False  # it has no checks, so one run does, hidden tests and all


def set_exam(
    template: Template, limits: Limits, model: Records | None = None, whole: bool = False
) -> Exam:
    """`whole` repeats each visible check before the hidden ones, for those that rely on it."""
    slowest = max((record.slowest for record in (model or {}).values()), default=0)
    hurried = max(limits.check_seconds * HURRIED_SHARE, round(slowest * HURRIED_MARGIN, 1))
    code = [slot for slot in template.slots if slot.cell.kind == "code"]
    exam = Exam(limits, hurried, is_plain=not any("lambda_arena" in s.cell.source for s in code))
    records = model or {}
    for is_second in (False,) if exam.is_plain else (False, True):
        setter = _Setter(template, exam, whole)
        for slot in code:
            if not slot.is_test:
                setter.pass_over(slot)
            elif not is_second:
                is_hidden = exam.is_plain and slot.has_hidden_part
                record = records.get((slot, False))
                exam.first[slot] = setter.paper(slot, is_hidden, record)
                if whole and slot.has_hidden_part and (record is None or record.error):
                    # Its visible part may not run by itself, so only the whole cell counts.
                    exam.first[slot] = Paper(exam.first[slot].job)
            elif slot.has_hidden_part:
                exam.second[slot] = setter.paper(slot, True, records.get((slot, True)))
            if slot.is_test and is_second:
                exam.fillers[slot] = setter.filler(slot)
    return exam


class _Setter:
    """Makes the papers for one run through the notebook, in its order."""

    def __init__(self, template: Template, exam: Exam, whole: bool) -> None:
        self._template, self._exam, self._whole = template, exam, whole
        self._foresight = Foresight()
        self._needs = {slot: _free_names(slot) for slot in template.slots if not exam.is_plain}
        # What one test cell defines out of sight, and another needs, stays in the process.
        self._exposed = {
            name
            for slot in ([] if exam.is_plain else template.tests)
            for name in slot.binds
            if self._is_used_elsewhere(name, slot)
        }

    def pass_over(self, slot: Slot) -> None:
        if self._exam.is_plain:
            return
        if slot.is_locked and (tree := parse_cell(slot.cell.source, _name(slot))):
            self._foresight.play(tree, [])
        else:
            self._foresight.forget(slot.binds)  # the student may change this cell

    def paper(self, slot: Slot, is_hidden: bool, model: Record | None) -> Paper:
        source, name = slot.cell.source if is_hidden else slot.shown, _name(slot)
        tree = parse_cell(source, name)
        files = self._template.hidden_files if is_hidden else None
        if tree is None:
            return Paper(Job(source), is_hidden)  # it fails, and Python says why
        if any("from __future__ import annotations" in s.cell.source for s in self._template.slots):
            tree.body.insert(0, ast.ImportFrom("__future__", [ast.alias("annotations")], 0))
        if self._exam.is_plain:
            return Paper(job_for(tree, name, source, files=files), is_hidden)

        visible = _visible_checks(tree, slot) if is_hidden else set(tree.body)
        if is_hidden and not self._whole:
            tree.body = [node for node in tree.body if node not in visible]
        paper = Paper(Job(""), is_hidden, hints=list(written_hints(tree)))
        paper.named = self._template.hints
        paper.checks = [(slot.method, check.name) for check in filter(is_check, tree.body)]
        sites = sites_in(tree)
        foreseen = self._foresight.play(tree, sites)
        fixed = _require(paper, foreseen, model) if model else []
        cut = [site for site in fixed if site.check not in visible]
        for site in sites:
            (sealing.cut if site in cut else sealing.number)(site)
        spare_seconds = sum(map(self._seconds, seconds_asked_for(tree)))
        if cut:
            safe = [site for site in cut if not sealing.sources_of(site, tree) & self._exposed]
            sealing.sweep(tree, foreseen, lambda name: self._must_stay(name, slot))
            paper.is_sealed = any(sealing.is_out_of_sight(site, tree) for site in safe)
        paper.job = job_for(tree, name, source, spare_seconds, with_source=not cut, files=files)
        return paper

    def filler(self, slot: Slot) -> Job | None:
        """The cell less its checks: later hidden tests may need what else it defines."""
        tree = parse_cell(slot.cell.source, _name(slot)) or ast.Module([], [])
        tree.body = [
            node
            for node in tree.body
            if not is_check(node) or (self._whole and not slot.has_hidden_part)
        ]
        if not slot.has_hidden_part:
            self._foresight.play(tree, [])
        else:
            sealing.sweep(
                tree, Foresight().play(tree, []), lambda name: self._must_stay(name, slot)
            )
        if all(isinstance(node, ast.Pass) for node in tree.body):
            return None
        files = self._template.hidden_files if slot.has_hidden_part else None
        return job_for(tree, _name(slot), slot.cell.source, with_source=False, files=files)

    def _seconds(self, asked: ast.expr | None) -> float:
        seconds = self._foresight.value_of(asked)
        # Twice, as a check with stand-ins may be tried without them too.
        return 2 * (
            seconds if isinstance(seconds, int | float) else self._exam.limits.check_seconds
        )

    def _is_used_elsewhere(self, name: str, here: Slot) -> bool:
        return any(name in needs for slot, needs in self._needs.items() if slot is not here)

    def _must_stay(self, name: str, here: Slot) -> bool:
        is_shown = any(name in each.binds for each in statements(here.shown))
        return is_shown or self._is_used_elsewhere(name, here)


@lru_cache(1000)
def _free_names(slot: Slot) -> set[str]:
    """The names that a cell takes from other cells."""
    free: set[str] = set()
    bound: set[str] = set()
    for each in statements(slot.model or slot.cell.source) if slot.cell.kind == "code" else ():
        free |= (
            each.uses
            - bound
            - (each.binds if isinstance(each.node, Definition | ast.For) else set())
        )
        bound |= each.binds
    return free


def _require(paper: Paper, foreseen: Foreseen, model: Record) -> list[Site]:
    """Require what foresight and the model agree on. Returns the sites that the grader can judge."""
    paper.checks = [(target, name) for target, name, _ in model.checks]
    fixed = []
    for site, runs in foreseen.expectations.items():
        paper.hints += [hint for run in runs for hint in (run.hint, *run.known.values()) if hint]
        claims = [claim for *_, made in model.checks for claim in made if claim.site == site.number]
        if len(claims) != len(runs):
            continue
        paper.checked[site.number] = ast.unparse(site.actual)
        if all(
            run.is_known and run.accepts(claim) for run, claim in zip(runs, claims, strict=True)
        ):
            paper.expectations[site.number] = runs
            fixed.append(site)
        else:
            paper.expectations[site.number] = [Expectation() for _ in runs]
    return fixed


def _visible_checks(tree: ast.Module, slot: Slot) -> set[ast.stmt]:
    shown = parse_cell(slot.shown, _name(slot))
    texts = {ast.dump(node) for node in shown.body} if shown else set()
    return {node for node in tree.body if is_check(node) and ast.dump(node) in texts}


def _name(slot: Slot) -> str:
    return f"<test {slot.name}>"
