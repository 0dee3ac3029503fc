"""Run one arrangement of a notebook's cells, and score its tests.

It runs first as the student sees it, and only that run's outputs are ever shown. Then a new
process runs it with the hidden checks of the cells that have passed so far.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from lambda_arena.checks import REPORT_MIME
from lambda_arena.guard.outputs import Output, data_of, error_of
from lambda_arena.marking.gathering import Step
from lambda_arena.marking.layout import Entry, listed
from lambda_arena.marking.running import Job, Results, Session, run_to_end
from lambda_arena.marking.sealed.exam import Exam
from lambda_arena.marking.sealed.meddling import telltale_line
from lambda_arena.marking.sealed.papers import WITNESS, Paper, Verdict, without_our_data
from lambda_arena.marking.template import Slot
from lambda_arena.text import Text, verdicts

_FATAL = ("CpuLimit", "WallLimit", "Crash", "Killed", "MemoryError")

Planned = tuple[Slot | None, Paper | Job]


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

    def __init__(self, exam: Exam, session: Session) -> None:
        self._exam, self._session = exam, session
        self._stopped: set[str] = set()  # the targets that were caught looping
        self._suspect: list[str] = []
        self._signs: list[Text] = []
        self._was_killed = False
        self.verdicts: dict[tuple[Slot, bool], Verdict] = {}  # the latest, and whether hidden

    @property
    def troubles(self) -> list[Text]:
        """From any attempt, for a human."""
        signs = self._signs or [verdicts.SILENT.format(cells=listed(self._suspect))]
        troubles = [verdicts.MEDDLED.format(sign=signs[0])] if self._signs or self._suspect else []
        return [*troubles, verdicts.KILLED] if self._was_killed else troubles

    def score(self, entries: list[Entry], steps: list[Step]) -> Marked:
        if line := telltale_line(entries):
            self._signs.append(verdicts.REACHES.format(line=line))
        results = self._run([self._as_shown(step) for step in steps])
        if self._exam.is_plain:
            results = list(map(without_our_data, results))
        else:
            self._add_hidden_tests(steps, results)
        outputs: dict[Entry, list[Output]] = defaultdict(list)
        for step, produced in zip(steps, results, strict=True):
            if step.entry:
                outputs[step.entry] += produced
        tests = [(e.slot, outputs[e]) for e in entries if e.slot and e.slot.is_test]
        return Marked(
            entries, dict(outputs), {slot.name: score_of(slot, seen) for slot, seen in tests}
        )

    def _as_shown(self, step: Step) -> Planned:
        slot = _locked_slot(step)
        if slot in self._exam.first:
            return slot, self._exam.first[slot]
        return None, Job(slot.shown if slot and not self._exam.is_plain else step.source)

    def _add_hidden_tests(self, steps: list[Step], results: list[list[Output]]) -> None:
        exam, slots = self._exam, list(map(_locked_slot, steps))
        waiting = {
            place: slot
            for place, slot in enumerate(slots)
            if slot in exam.second and not (exam.first[slot].checks and error_of(results[place]))
        }
        fatal = {place for place, outputs in enumerate(results) if _error_name(outputs) in _FATAL}
        hidden: Results = {}
        # Work that passes only with its own helpers passes too, so it gets a run without ours.
        for lends in (True, False):
            plan: dict[int, Planned] = {}
            for place, slot in enumerate(slots[: max(waiting, default=-1) + 1]):
                if place in waiting:
                    plan[place] = slot, exam.second[waiting[place]]
                    continue
                job = exam.fillers[slot] if slot in exam.fillers else Job(steps[place].source)
                if job and place not in fatal:
                    plan[place] = None, job
            for place, outputs in zip(
                plan, self._run(list(plan.values()), lends, True), strict=True
            ):
                if place in waiting and (lends or not error_of(outputs)):
                    hidden[place] = outputs
            waiting = {
                place: slot
                for place, slot in waiting.items()
                if (record := self.verdicts[slot, True].record)
                and record.lent
                and error_of(hidden[place])
            }
        for place, outputs in hidden.items():
            slot = slots[place]
            assert slot
            shown = results[place] if exam.first[slot].checks else []
            results[place] = [o for o in shown if o["output_type"] != "execute_result"] + outputs

    def _run(
        self, plan: list[Planned], lends: bool = True, is_second: bool = False
    ) -> list[list[Output]]:
        def note_loops(results: Results) -> None:
            for place, outputs in results.items():
                if (slot := plan[place][0]) and _has_looped(outputs):
                    self._stopped.add(slot.method)

        def opening(results: Results) -> Job:
            note_loops(results)
            times = self._exam.limits.check_seconds, self._exam.hurried_seconds
            return Job(f"{WITNESS}.begin{(*times, sorted(self._stopped), lends)}")

        jobs = [each.job if isinstance(each, Paper) else each for _, each in plan]
        results = run_to_end(self._session, jobs, opening)
        note_loops(dict(enumerate(results)))
        self._was_killed |= "Killed" in map(_error_name, results)
        for place, (slot, paper) in enumerate(plan):
            if slot and isinstance(paper, Paper):
                verdict = self.verdicts[slot, is_second] = paper.judge(results[place])
                results[place] = verdict.outputs
                if verdict.record and verdict.record.altered:
                    self._signs.append(verdicts.ALTERED)
                if verdict.is_suspect:
                    self._suspect.append(slot.name)
        return results


def _locked_slot(step: Step) -> Slot | None:
    slot = step.entry.slot if step.entry else None
    return slot if slot and slot.is_locked else None


def _error_name(outputs: list[Output]) -> str:
    return str((error_of(outputs) or {}).get("ename", ""))


def _has_looped(outputs: list[Output]) -> bool:
    hints = [report.get("hint") for report in data_of(outputs, REPORT_MIME)]
    return "endless-loop" in hints or _error_name(outputs) == "CpuLimit"


def score_of(slot: Slot, outputs: list[Output]) -> float | None:
    """nbgrader's rule, except that stderr fails only a test that itself writes there."""
    complains = "stderr" in slot.cell.source and any(o.get("name") == "stderr" for o in outputs)
    if complains or error_of(outputs):
        return 0
    results = [o["data"]["text/plain"] for o in outputs if o["output_type"] == "execute_result"]
    try:
        credit = float(results[0])
    except (IndexError, ValueError):
        return slot.points
    return None if credit > slot.points else credit if credit >= 0 else slot.points
