"""Run one arrangement of a notebook's cells, and score its tests."""

from collections import defaultdict
from dataclasses import dataclass, field

from lambda_arena.handin.gathering import Step
from lambda_arena.handin.layout import Entry
from lambda_arena.handin.running import Output, Session, run_to_end
from lambda_arena.handin.template import Slot, Template
from lambda_arena.text import Text


@dataclass
class Marked:
    entries: list[Entry]
    outputs: dict[Entry, list[Output]]
    scores: dict[str, float | None]  # by test cell; None needs a human
    repairs: list[Text] = field(default_factory=list)
    troubles: list[Text] = field(default_factory=list)

    @property
    def total(self) -> float:
        return sum(filter(None, self.scores.values()))


class Scorer:
    """Scores the attempts at one submission."""

    def __init__(self, template: Template, session: Session) -> None:
        self._session = session
        self.troubles: list[Text] = []  # from any attempt, for a human

    def score(self, entries: list[Entry], steps: list[Step]) -> Marked:
        outputs: dict[Entry, list[Output]] = defaultdict(list)
        results = run_to_end(self._session, [step.source for step in steps])
        for step, produced in zip(steps, results, strict=True):
            if step.entry:
                outputs[step.entry] += produced
        tests = [(e.slot, outputs[e]) for e in entries if e.slot and e.slot.is_test]
        return Marked(
            entries, dict(outputs), {slot.name: score_of(slot, seen) for slot, seen in tests}
        )


def score_of(slot: Slot, outputs: list[Output]) -> float | None:
    """nbgrader's rule, except that stderr fails only a test that itself writes there."""
    for output in outputs:
        if output["output_type"] == "error":
            return 0
        if output.get("name") == "stderr" and "stderr" in slot.cell.source:
            return 0
        if output["output_type"] == "execute_result":
            try:
                credit = float(output["data"].get("text/plain", ""))
            except (TypeError, ValueError):
                return slot.points
            return None if credit > slot.points else credit if credit >= 0 else slot.points
    return slot.points
