"""Run one arrangement of a notebook's cells, and score its tests.

It runs first as the student sees it, and only those outputs are ever shown. Not until they are all
in does any hidden test leave the grader, and then only for the cells that have passed so far.
A notebook of plain asserts is scored in one run, and runs again only if its page has outputs to show.
"""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field

from lambda_arena.checks import REPORT_MIME
from lambda_arena.engine import notes
from lambda_arena.engine.read.layout import Entry
from lambda_arena.engine.read.template import Slot
from lambda_arena.engine.repair.gathering import Step
from lambda_arena.engine.run.running import WITNESS, Job, Results, Run, Session, error_name
from lambda_arena.engine.sealed.exam import Exam
from lambda_arena.engine.sealed.meddling import telltale_line
from lambda_arena.engine.sealed.papers import Paper, Verdict, without_our_data
from lambda_arena.engine.showing import marked_by_hand, packed
from lambda_arena.guard.outputs import Output, data_of, error_of
from lambda_arena.text import Text, listed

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
        self._best_total = -1.0
        self._for_pages: dict[Entry, list[Output]] = {}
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
        marked = Marked(
            entries, dict(outputs), {slot.name: score_of(slot, seen) for slot, seen in tests}
        )
        if marked.total > self._best_total:  # a worse attempt reaches no page, and a tie shares
            self._best_total = marked.total
            self._for_pages = self._what_pages_show(marked, steps, results)
        for entry, quotable in self._for_pages.items():
            marked.outputs.setdefault(entry, []).append(packed(quotable))
        return marked

    def _what_pages_show(
        self, marked: Marked, steps: list[Step], results: Results
    ) -> dict[Entry, list[Output]]:
        """A manual answer's outputs, and the error of a visible test that made no report."""
        manual = {entry for entry in marked_by_hand(marked.entries) if marked.outputs.get(entry)}
        failed = {
            entry
            for entry, outputs in marked.outputs.items()
            if entry.slot and entry.slot.is_test and entry.slot.shown.strip()
            if error_of(outputs) and error_name(outputs) not in _FATAL
            if not any(data_of(outputs, REPORT_MIME))
        }
        wanted = {p: step.entry for p, step in enumerate(steps) if step.entry in manual | failed}
        if wanted and self._exam.is_plain and any(map(_has_hidden_part, steps)):
            results = self._run_as_shown(steps[: max(wanted) + 1], results)
        shown: dict[Entry, list[Output]] = defaultdict(list)
        for place, entry in wanted.items():
            outputs = without_our_data(results.get(place, []))
            if entry in failed:
                outputs = [each for each in outputs if each["output_type"] == "error"]
            if entry and outputs:
                shown[entry] += outputs
        return shown

    def _run_as_shown(self, steps: list[Step], earlier: Results) -> Results:
        """With no hidden test, and no say in any score. A cell that hung is not waited for again."""
        plan: Plan = {}
        for place, step in enumerate(steps):
            if error_name(earlier[place]) not in _FATAL:
                slot = _locked_slot(step)
                plan[place] = None, Job(slot.shown if slot else step.source)
        with closing(self._new_run(plan)) as run:
            return dict(zip(plan, run.to_end(_jobs(plan)), strict=True))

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


def _has_hidden_part(step: Step) -> bool:
    slot = _locked_slot(step)
    return bool(slot and slot.has_hidden_part)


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
