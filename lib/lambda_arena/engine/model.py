"""Seal a notebook's checks against its model answer."""

from lambda_arena.engine.read.layout import Entry
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.engine.repair.gathering import Step
from lambda_arena.engine.run.running import Session
from lambda_arena.engine.score import Marked, Scorer
from lambda_arena.engine.sealed.exam import Exam, set_exam
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import error_of


class ModelFails(Exception):
    """The message names the cell and the error."""


def sealed_exam(template: Template, limits: Limits, session: Session) -> Exam:
    """Raises ModelFails, since a check that no answer is known to pass cannot be sealed."""
    for whole in (False, True):
        exam = set_exam(template, limits, whole=whole)
        if exam.is_plain:
            return exam
        scorer = strict_scorer(exam, session)
        if failed := _failures(run_model(template, scorer)):
            continue
        records = {key: each.record for key, each in scorer.verdicts.items() if each.record}
        while True:
            exam = set_exam(template, limits, records, whole)
            if not (failed := _failures(run_model(template, strict_scorer(exam, session)))):
                return exam
            # Cutting has spoilt these cells, so they go uncut.
            if not [records.pop((slot, True)) for slot in failed if (slot, True) in records]:
                break
    slot, error = next(iter(failed.items()))
    raise ModelFails(f"cell {slot.name}: the model answer gets 0 of {slot.points:g}{error}")


def strict_scorer(exam: Exam, session: Session) -> Scorer:
    """Students' hidden checks may run in a process of their own, so the model's must."""
    return Scorer(exam, session, takes_shortcut=False)


def run_model(template: Template, scorer: Scorer, blank: bool = False) -> Marked:
    """Score the model answer, or the notebook as it is handed out."""
    entries = [
        Entry("code", slot.model if slot.is_answer and not blank else slot.cell.source, slot)
        for slot in template.slots
        if slot.cell.kind == "code"
    ]
    return scorer.score(entries, [Step(entry.source, entry) for entry in entries])


def why(marked: Marked, entry: Entry) -> str:
    """A cell's error in brackets, to end a sentence with, or nothing."""
    error = error_of(marked.outputs.get(entry, []))
    return f" ({error['ename']}: {' '.join(error['evalue'].split())[:160]})" if error else ""


def _failures(marked: Marked) -> dict[Slot, str]:
    return {
        entry.slot: error
        for entry in marked.entries
        if entry.slot and entry.slot.is_test and "check" in entry.slot.cell.source
        if (error := why(marked, entry))
    }
