"""Try a handout: the model answer must get full marks, and the blank none."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from arena_grader.authoring.building.failed_checks import refuse_failed_checks
from arena_grader.authoring.building.handout import Handout, model_files, model_template
from arena_grader.authoring.building.leaks import leaks, refuse_leaks, refuse_misspelt_markers
from arena_grader.authoring.building.promised_points import refuse_wrong_points
from arena_grader.authoring.building.vetting import offered_hints
from arena_grader.course import LIBRARY, ArenaError, Course, regions
from arena_grader.grading.examples import recorded_examples
from arena_grader.grading.planning import ModelFails, confirmed_plan, run_model, unsealed_cells, why
from arena_grader.sandbox.runner import Runner
from lambda_arena.engine import Marked, Scorer, Session, Template, TestPlan, title_of, visible_plan


@dataclass
class Trial:
    """What trying a handout has found."""

    faults: list[str] = field(default_factory=list)
    unsealed: list[str] = field(default_factory=list)  # test cells


def try_handout(course: Course, handout: Handout) -> Trial:
    """Raise ArenaError for any fault, except in a plain problem, which nbgrader would build anyway."""
    name = handout.assignment
    cells, trial = handout.source_cells, Trial()
    if handout.is_plain:
        refuse_misspelt_markers(name, cells, handout.files)
        # Our library cannot hold this problem's answers, though it may have a common line.
        own = {path: each for path, each in handout.files.items() if not path.startswith(LIBRARY)}
        trial.faults += leaks(course, cells, own)
    else:
        refuse_leaks(course, name, cells, handout.files)
        refuse_wrong_points(name, handout.sources)
    with Runner(course, handout.library, [], sources=handout.all_code) as runner:
        session = partial(runner.session, model_files(course, handout))
        for notebook in handout.sources:
            template = model_template(course, handout, notebook)
            try:
                for slot in template.answers:
                    if regions.lacks_its_opening(course, slot.model):
                        trial.faults.append(
                            f"cell {slot.name}: its solution ends, but never begins"
                        )
                if not handout.is_plain:
                    offered_hints(template, runner.limits, session)
                plan = confirmed_plan(template, runner.limits, session)
                trial.faults += _faults(template, plan, session)
                if not trial.faults:
                    recorded_examples(course.source / name, template, session)
                elif not handout.is_plain:
                    refuse_failed_checks(name, template, runner.limits, session)
            except ModelFails as failure:
                if not handout.is_plain:
                    refuse_failed_checks(name, template, runner.limits, session)
                raise ArenaError(f"{name}, {failure}") from None
            trial.unsealed += unsealed_cells(template, plan)
    if trial.faults and not handout.is_plain:
        raise ArenaError(f"{name}, {'; '.join(trial.faults)}")
    return trial


def prove_marks(course: Course, handout: Handout) -> list[str]:
    """As `try_handout`, but return only the cells that are not sealed."""
    return try_handout(course, handout).unsealed


def _faults(template: Template, plan: TestPlan, session: Session) -> list[str]:
    """Those of the model answer and the blank, or else of the visible checks alone."""
    model = run_model(template, Scorer(plan, session))
    faults = list(_wrong_marks(template, model, "model answer", 1))
    blank = run_model(template, Scorer(plan, session), blank=True)
    faults += _wrong_marks(template, blank, "blank", 0)
    if faults or not template.uses_library:
        return faults
    # The handout lacks the hidden tests' names and files.
    visible = run_model(template, Scorer(visible_plan(template, plan.limits), session))
    return [
        f"cell {entry.slot.name}: it fails without its hidden part{error}"
        for entry in visible.entries
        if entry.slot and entry.slot.is_test and (error := why(visible, entry))
    ]


def _wrong_marks(template: Template, marked: Marked, who: str, share: int) -> Iterator[str]:
    for entry in marked.entries:
        if not (slot := entry.slot) or not slot.name:
            continue
        where, error = f"cell {title_of(template, slot)}: the {who}", why(marked, entry)
        if not slot.is_test:
            if share and error:
                yield f"{where} fails here{error}"
        elif (score := marked.scores[slot.name]) != share * slot.points:
            got = "too much" if score is None else f"{score:g}"
            yield f"{where} gets {got} of {slot.points:g}{error}"
        elif share and any(each.get("name") == "stderr" for each in marked.outputs[entry]):
            yield f"{where} writes to stderr, which nbgrader scores as 0"
