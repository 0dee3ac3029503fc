"""Run one arrangement of a notebook's cells, and score its tests.

It runs first as the student sees it, and only those outputs are ever shown. Not until they are all
in does any hidden test leave the grader, and then only for the cells that have passed so far.
"""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field

from lambda_arena.checks import REPORT_MIME
from lambda_arena.guard.outputs import Output, data_of, error_of
from lambda_arena.marking import notes
from lambda_arena.marking.gathering import Step
from lambda_arena.marking.layout import Entry, listed
from lambda_arena.marking.running import WITNESS, Job, Results, Run, Session, error_name
from lambda_arena.marking.sealed.exam import Exam
from lambda_arena.marking.sealed.meddling import telltale_line
from lambda_arena.marking.sealed.papers import Paper, Verdict, without_our_data
from lambda_arena.marking.template import Slot
from lambda_arena.text import Text

_FATAL = ("CpuLimit", "WallLimit", "Crash", "Killed", "MemoryError")

Plan = dict[int, tuple[Slot | None, Paper | Job]]
"""What to run, by its place among the steps."""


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

    def __init__(self, exam: Exam, session: Session, takes_shortcut: bool = True) -> None:
        self._exam, self._session, self._takes_shortcut = exam, session, takes_shortcut
        self._stopped: set[str] = set()  # the targets that were caught looping
        self._suspect: list[str] = []
        self._signs: list[Text] = []
        self._was_killed = False
        self.verdicts: dict[tuple[Slot, bool], Verdict] = {}  # the latest, and whether hidden

    @property
    def troubles(self) -> list[Text]:
        """From any attempt, for a human."""
        signs = self._signs or [notes.SILENT.format(cells=listed(self._suspect))]
        troubles = [notes.MEDDLED.format(sign=signs[0])] if self._signs or self._suspect else []
        return [*troubles, notes.KILLED] if self._was_killed else troubles

    def score(self, entries: list[Entry], steps: list[Step]) -> Marked:
        if line := telltale_line(entries):
            self._signs.append(notes.REACHES.format(line=line))
        plan = dict(enumerate(map(self._as_shown, steps)))
        with closing(self._new_run(plan)) as run:
            results = self._judge(plan, run.to_end(_jobs(plan)))
            waiting = self._waiting(plan, results)
            hidden = self._shortcut(run, plan, waiting) if self._takes_shortcut else {}
        hidden |= self._run_afresh(steps, results, waiting - hidden.keys())

        outputs: dict[Entry, list[Output]] = defaultdict(list)
        for place, step in enumerate(steps):
            shown, paper = results[place], plan[place][1]
            if self._exam.is_plain:
                shown = without_our_data(shown)
            elif place in hidden and isinstance(paper, Paper):
                # A cell of plain asserts has run whole the second time, and that is what counts.
                passes = [o for o in shown if paper.checks and o["output_type"] != "execute_result"]
                shown = passes + hidden[place]
            if step.entry:
                outputs[step.entry] += shown
        tests = [(e.slot, outputs[e]) for e in entries if e.slot and e.slot.is_test]
        return Marked(
            entries, dict(outputs), {slot.name: score_of(slot, seen) for slot, seen in tests}
        )

    def _as_shown(self, step: Step) -> tuple[Slot | None, Paper | Job]:
        slot = _locked_slot(step)
        if slot in self._exam.first:
            return slot, self._exam.first[slot]
        return None, Job(slot.shown if slot and not self._exam.is_plain else step.source)

    def _waiting(self, plan: Plan, results: Results) -> set[int]:
        """The places of the tests whose hidden part can still change their score."""
        return {
            place
            for place, (slot, _) in plan.items()
            if slot in self._exam.second
            and not (self._exam.first[slot].checks and error_of(results[place]))
        }

    def _hidden_plan(self, slots: dict[int, Slot | None], waiting: set[int]) -> Plan:
        """The test cells, as far as the last that waits."""
        plan: Plan = {}
        for place, slot in slots.items():
            if slot and place in waiting:
                plan[place] = slot, self._exam.second[slot]
            elif slot and place < max(waiting) and (filler := self._exam.fillers.get(slot)):
                plan[place] = None, filler
        return plan

    def _shortcut(self, run: Run, shown: Plan, waiting: set[int]) -> Results:
        """Try hidden checks at the end of the same process, which saves starting another.

        Later cells may have spoilt what they need, so only full marks count.
        """
        slots = {place: slot for place, (slot, _) in shown.items()}
        if not waiting or not all(paper.checks for paper in self._exam.second.values()):
            return {}
        plan, passed = self._hidden_plan(slots, waiting), {}
        for (place, (slot, paper)), outputs in zip(
            plan.items(), run.carry_on(_jobs(plan)), strict=False
        ):
            self._note_loop(slot, outputs)
            if slot and isinstance(paper, Paper):
                judged = paper.judge(outputs).outputs
                if not error_of(judged) and score_of(slot, judged) == slot.points:
                    passed[place] = judged
        return passed

    def _run_afresh(self, steps: list[Step], shown: Results, waiting: set[int]) -> Results:
        """Run the hidden tests in their own places, in a new process."""
        slots = dict(enumerate(map(_locked_slot, steps)))
        fatal = {place for place, outputs in shown.items() if error_name(outputs) in _FATAL}
        hidden: Results = {}
        # Work that passes only with its own helpers passes too, so it gets a run without ours.
        for lends in (True, False):
            if not waiting:
                break
            plan = self._hidden_plan(slots, waiting)
            for place in range(max(waiting)):
                if slots[place] not in self._exam.first:
                    plan[place] = None, Job(steps[place].source)
            plan = {place: plan[place] for place in sorted(plan.keys() - (fatal - waiting))}
            with closing(self._new_run(plan, lends)) as run:
                results = self._judge(plan, run.to_end(_jobs(plan)), is_second=True)
            hidden |= {p: results[p] for p in waiting if lends or not error_of(results[p])}
            waiting = {p for p in waiting if error_of(hidden[p]) and self._was_lent_to(slots[p])}
        return hidden

    def _was_lent_to(self, slot: Slot | None) -> bool:
        record = self.verdicts[slot, True].record if slot else None
        return bool(record and record.lent)

    def _new_run(self, plan: Plan, lends: bool = True) -> Run:
        slots = [slot for slot, _ in plan.values()]

        def opening(so_far: Results) -> Job:
            for index, outputs in so_far.items():
                self._note_loop(slots[index], outputs)
            times = self._exam.limits.check_seconds, self._exam.hurried_seconds
            return Job(f"{WITNESS}.begin{(*times, sorted(self._stopped), lends)}")

        return Run(self._session, opening)

    def _note_loop(self, slot: Slot | None, outputs: list[Output]) -> None:
        hints = [report.get("hint") for report in data_of(outputs, REPORT_MIME)]
        if slot and ("endless-loop" in hints or error_name(outputs) == "CpuLimit"):
            self._stopped.add(slot.method)

    def _judge(self, plan: Plan, raw: list[list[Output]], is_second: bool = False) -> Results:
        results = dict(zip(plan, raw, strict=True))
        for place, (slot, paper) in plan.items():
            self._note_loop(slot, results[place])
            self._was_killed |= error_name(results[place]) == "Killed"
            if slot and isinstance(paper, Paper):
                verdict = self.verdicts[slot, is_second] = paper.judge(results[place])
                results[place] = verdict.outputs
                if verdict.record and verdict.record.altered:
                    self._signs.append(notes.ALTERED)
                if verdict.is_suspect:
                    self._suspect.append(slot.name)
        return results


def _jobs(plan: Plan) -> list[Job]:
    return [each.job if isinstance(each, Paper) else each for _, each in plan.values()]


def _locked_slot(step: Step) -> Slot | None:
    slot = step.entry.slot if step.entry else None
    return slot if slot and slot.is_locked else None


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
