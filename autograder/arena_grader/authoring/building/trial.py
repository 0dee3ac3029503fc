"""Try a handout: the model answer must get full marks, and the blank none."""

from functools import partial

from arena_grader.authoring.building.handout import Handout, model_template, support_files
from arena_grader.authoring.building.promised_points import refuse_wrong_points
from arena_grader.authoring.building.vetting import offered_hints
from arena_grader.course import ArenaError, Course, regions
from arena_grader.grading.examples import recorded_examples
from arena_grader.grading.planning import ModelFails, confirmed_plan, run_model, unsealed_cells, why
from arena_grader.sandbox.runner import Runner
from lambda_arena.engine import (
    Marked,
    Scorer,
    Session,
    Template,
    visible_plan,
)
from lambda_arena.guard.limits import Limits


def prove_marks(course: Course, handout: Handout) -> list[str]:
    """Raise ArenaError unless both hold. Returns the cells with checks that are not sealed."""
    if handout.library:
        refuse_wrong_points(handout.assignment, handout.sources)
    unsealed = []
    with Runner(course, handout.library, [], sources=handout.all_code) as runner:
        session = partial(runner.session, support_files(handout))
        for name in handout.sources:
            template = model_template(course, handout, name)
            try:
                for slot in template.answers:
                    if regions.lacks_its_opening(course, slot.model):
                        raise ModelFails(f"cell {slot.name}: its solution ends, but never begins")
                if handout.library:
                    offered_hints(template, runner.limits, session)
                plan = confirmed_plan(template, runner.limits, session)
                _require(run_model(template, Scorer(plan, session)), "model answer", 1)
                _require(run_model(template, Scorer(plan, session), blank=True), "blank", 0)
                recorded_examples(course.source / handout.assignment, template, session)
                if template.uses_library:
                    _require_visible_checks_to_pass(template, runner.limits, session)
            except ModelFails as failure:
                raise ArenaError(f"{handout.assignment}, {failure}") from None
            unsealed += unsealed_cells(plan)
    return unsealed


def _require_visible_checks_to_pass(template: Template, limits: Limits, session: Session) -> None:
    """In the handout, which lacks the hidden tests' names and files."""
    marked = run_model(template, Scorer(visible_plan(template, limits), session))
    for entry in marked.entries:
        if entry.slot and entry.slot.is_test and (error := why(marked, entry)):
            raise ModelFails(f"cell {entry.slot.name}: it fails without its hidden part{error}")


def _require(marked: Marked, who: str, share: int) -> None:
    for entry in marked.entries:
        if not (slot := entry.slot) or not slot.name:
            continue
        where, error = f"cell {slot.name}: the {who}", why(marked, entry)
        if share and error and not slot.is_test:
            raise ModelFails(f"{where} fails here{error}")
        if slot.is_test and (score := marked.scores[slot.name]) != share * slot.points:
            got = "too much" if score is None else f"{score:g}"
            raise ModelFails(f"{where} gets {got} of {slot.points:g}{error}")
        if share and slot.is_test and any(o.get("name") == "stderr" for o in marked.outputs[entry]):
            raise ModelFails(f"{where} writes to stderr, which nbgrader scores as 0")
