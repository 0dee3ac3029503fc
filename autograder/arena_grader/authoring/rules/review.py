"""What new numbers do to a problem: to last year's answer, to the checks' point, to the game."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from arena_grader.authoring.building.failed_checks import refuse_failed_checks
from arena_grader.authoring.building.handout import make_handout, model_files, model_template
from arena_grader.course import ArenaError, Course
from arena_grader.course.phrases import Wording
from arena_grader.course.rules import Numbers, numbers_for, read_rules, with_derived
from arena_grader.grading.calls import comparison_calls, given_variables
from arena_grader.grading.planning import ModelFails, confirmed_plan, run_model
from arena_grader.grading.sealing import seal
from arena_grader.sandbox.runner import Runner
from lambda_arena.checks.comparisons import Equal
from lambda_arena.engine import Job, Scorer, Session, Template, parse_cell, run_to_end
from lambda_arena.guard.outputs import error_of


@dataclass
class Review:
    """What an instructor should know about one problem's new numbers."""

    assignment: str
    old_score: float = 0  # of the model answer with the old numbers
    points: float = 0
    is_same_answer: bool = True  # only what it is given has changed
    blunted: list[str] = field(default_factory=list)  # checks that have lost a point, in words
    verdict: str = ""  # what the rules' own code printed


def review(course: Course, assignment: str, old: Numbers) -> Review:
    """Review a problem whose sources hold the new numbers already."""
    rules, handout = read_rules(course.root, assignment), make_handout(course, assignment, "both")
    now = Wording(rules.phrases, with_derived(rules, numbers_for(course.root, assignment)))
    then, found = Wording(rules.phrases, with_derived(rules, old)), Review(assignment)
    with Runner(course, handout.library, []) as runner:
        session = partial(runner.session, model_files(course, handout))
        for name in handout.sources:
            template = model_template(course, handout, name)
            try:
                plan = confirmed_plan(template, runner.limits, session)
            except ModelFails as failure:
                refuse_failed_checks(assignment, template, runner.limits, session)
                raise ArenaError(f"{assignment}, {failure}") from None
            slots = [
                replace(slot, model=now.reword(then, slot.model)) if slot.is_answer else slot
                for slot in template.slots
            ]
            last_years = Template(name, slots, {})
            scores = run_model(last_years, Scorer(plan, session)).scores
            found.old_score += sum(score or 0 for score in scores.values())
            found.points += sum(slot.points for slot in template.tests)
            found.is_same_answer &= [s.model for s in slots] == [s.model for s in template.slots]
            found.blunted += dict.fromkeys(_blunted(template))
        if rules.verdict:
            found.verdict = _printed(rules.verdict, template, session)
    return found


def _blunted(template: Template) -> Iterator[str]:
    """A check cannot tell a mistake any more if its known wrong value has become the right one."""
    for slot in template.tests:
        tree = parse_cell(slot.cell.source, slot.name) or ast.Module([], [])
        cut = seal(tree, comparison_calls(tree), bool, lambda _: False, given_variables(template))
        for each in cut:
            if isinstance(wanted := each.comparison, Equal):
                for wrong, hint in (wanted.known or {}).items():
                    if wanted.holds_for(wrong) or (
                        isinstance(wrong, tuple) and wanted.holds_for(list(wrong))
                    ):
                        mistake = hint if isinstance(hint, str) else hint[0]
                        yield (
                            f"{slot.name}: {each.checked} is {wanted.expected!r} "
                            f"with the mistake {mistake!r} too"
                        )


def _printed(code: str, template: Template, session: Session) -> str:
    cells = [
        s.model or s.cell.source for s in template.slots if s.cell.kind == "code" and not s.is_test
    ]
    outputs = run_to_end(session, [*map(Job, cells), Job(code)])[-1]
    if error := error_of(outputs):
        raise ArenaError(f"the rules' verdict stops with {error['ename']}: {error['evalue']}")
    return "".join(each.get("text", "") for each in outputs).strip()
