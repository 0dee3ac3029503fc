"""Run one arrangement of a notebook's cells, and score its tests.

There are two kinds of run:

- The *scoring run* takes every cell in order, hidden tests included, as nbgrader does. It alone
  decides the marks. Its process has held hidden tests, so no page quotes what it put out.
- The *visible run* takes the cells as the student has them, and traces the checks. It is made only
  if there is something to show: a visible test that failed, or a manual answer's outputs.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from lambda_arena.checks import REPORT_MIME
from lambda_arena.checks.plain import CHECK_NAME, Advice
from lambda_arena.engine.plan import TestPlan
from lambda_arena.engine.read.layout import LayoutEntry
from lambda_arena.engine.read.template import Slot
from lambda_arena.engine.run.prepared import PreparedTest, Verdict, filename_of
from lambda_arena.engine.run.running import CELL_RUNNER, Job, Session, error_name, run_to_end
from lambda_arena.engine.showing import marked_by_hand, packed, without_our_data
from lambda_arena.guard.outputs import Output, data_of, error_of
from lambda_arena.text import Text

# The errors that end a process.
FATAL_ERRORS = ("CpuLimit", "WallLimit", "Crash", "Killed", "MemoryError")


class Step(NamedTuple):
    """Some code to run, and the cell that its outputs belong to."""

    source: str
    entry: LayoutEntry | None

    @property
    def locked_slot(self) -> Slot | None:
        """The instructor's cell that this is, unless the code is the student's."""
        slot = self.entry.slot if self.entry else None
        return slot if slot and slot.is_locked else None


@dataclass
class Marked:
    """A notebook with its outputs and scores."""

    entries: list[LayoutEntry]
    outputs: dict[LayoutEntry, list[Output]]
    scores: dict[str, float | None]  # by test cell; None needs a human
    repairs: list[Text] = field(default_factory=list)
    troubles: list[Text] = field(default_factory=list)
    run: list[tuple[Step, Verdict]] = field(default_factory=list)  # the scoring run
    silent: list[str] = field(default_factory=list)  # test cells that did not report

    @property
    def total(self) -> float:
        """The points that the tests gave."""
        return sum(filter(None, self.scores.values()))


class Scorer:
    """Scores the arrangements of one submission, and remembers what went wrong in any of them."""

    def __init__(self, plan: TestPlan, session: Session, is_building: bool = False) -> None:
        self._plan, self._session, self._is_building = plan, session, is_building
        self._looping: set[str] = set()  # the targets that were caught in an endless loop
        self.silent: list[str] = []
        self.was_killed = False

    def score(
        self, entries: list[LayoutEntry], steps: list[Step], is_repair: bool = False
    ) -> Marked:
        """Make the scoring run. In a repair, a plain test fails if a wrong value would pass it too."""
        plan = self._plan
        run_with = partial(
            self._run, steps, plan.whole, explains=not plan.has_hidden_tests, is_repair=is_repair
        )
        verdicts, advice = self._settle(steps, run_with)

        # A check that fails with stand-ins is tried without them. A sealed one cannot tell that it
        # has failed, so that takes another run.
        unaided: set[str] = set()
        while more := {*map(_failed_with_stand_ins, verdicts)} - {"", *unaided}:
            unaided |= more
            again = run_with(advice=advice, without_stand_ins=sorted(unaided))
            for place, (first, second) in enumerate(zip(verdicts, again, strict=True)):
                got_further = not error_of(second.outputs) or _failed_with_stand_ins(second)
                if _failed_with_stand_ins(first) and got_further:
                    verdicts[place] = second

        run = list(zip(steps, verdicts, strict=True))
        outputs: dict[LayoutEntry, list[Output]] = defaultdict(list)
        for step, verdict in run:
            if step.entry:
                outputs[step.entry] += verdict.outputs
        tests = [(e.slot, outputs[e]) for e in entries if e.slot and e.slot.is_test]
        scores = {slot.name: score_of(slot, seen) for slot, seen in tests}
        return Marked(entries, dict(outputs), scores, run=run)

    def _settle(
        self, steps: list[Step], run_with: Callable[..., list[Verdict]]
    ) -> tuple[list[Verdict], dict[str, Advice]]:
        """Run again while a sealed plain test needs to be told something. Most work runs once.

        A run counts only if it was told just what its verdicts ask for. So work that answers
        differently once it has been told never settles, and its first run stands.
        """
        tests = self._plan.whole
        opening = told = {filename_of(slot): t.advice for slot, t in tests.items() if t.advice}
        first = verdicts = run_with(advice=told)
        for _ in range(len(tests) + 2):
            asked = {
                filename_of(step.locked_slot): verdict.advice
                for step, verdict in zip(steps, verdicts, strict=True)
                if step.locked_slot and verdict.advice
            }
            if (asked := opening | asked) == told:
                return verdicts, told
            verdicts, told = run_with(advice=asked), asked
        return first, opening

    def explain(self, marked: Marked) -> None:
        """Add to the outputs what a feedback page may show. This changes no score."""
        manual = {entry for entry in marked_by_hand(marked.entries) if marked.outputs.get(entry)}
        failed = {step.entry for step, verdict in marked.run if _may_fail_visibly(step, verdict)}
        if not (manual or failed):
            return
        quotable: dict[LayoutEntry, list[Output]] = defaultdict(list)
        for (_, entry), verdict in self._visible_run(marked, manual | failed, manual):
            if entry is None:
                continue
            if entry in manual:
                quotable[entry] += without_our_data(verdict.outputs)
            elif entry in failed and (error := error_of(verdict.outputs)):
                report = next(data_of(verdict.outputs, REPORT_MIME), None)
                # Another kind of error may only mean that a plain test cannot run by itself.
                is_the_same = error["ename"] == error_name(marked.outputs[entry])
                if report and (is_the_same or report.get("check") != CHECK_NAME):
                    marked.outputs[entry] = verdict.outputs
                else:
                    quotable[entry].append(error)
        for entry, outputs in quotable.items():
            marked.outputs[entry].append(packed(outputs))

    def _visible_run(
        self, marked: Marked, wanted: set[LayoutEntry | None], drawn: set[LayoutEntry]
    ) -> list[tuple[Step, Verdict]]:
        if not self._plan.has_hidden_tests:
            return marked.run
        tests, steps = self._plan.visible, []
        for step, verdict in marked.run:
            slot = step.locked_slot
            is_idle = slot in tests and tests[slot].leaves_nothing and step.entry not in wanted
            if (
                not is_idle and error_name(verdict.outputs) not in FATAL_ERRORS
            ):  # nor is a hang repeated
                steps.append(Step(slot.shown, step.entry) if slot else step)
        while steps and steps[-1].entry not in wanted:
            steps.pop()
        return list(zip(steps, self._run(steps, tests, drawn), strict=True))

    def _run(
        self,
        steps: list[Step],
        tests: Mapping[Slot, PreparedTest],
        drawn: set[LayoutEntry] | None = None,
        **options: object,
    ) -> list[Verdict]:
        """Run the steps in a new process. `options` are for `cell_runner.begin`.

        If `drawn` is given, only those cells' figures are made.
        """
        prepared = [tests.get(slot) if (slot := step.locked_slot) else None for step in steps]
        jobs = [
            (test.job if test else Job(step.source))._replace(
                draws=drawn is None or step.entry in drawn
            )
            for step, test in zip(steps, prepared, strict=True)
        ]
        times = self._plan.limits.check_seconds, self._plan.hurried_seconds
        options["is_building"] = self._is_building

        def opening(so_far: dict[int, list[Output]]) -> Job:
            for place, outputs in so_far.items():  # these ran in a process that has ended
                self._note_loop(prepared[place], outputs)
            return Job(f"{CELL_RUNNER}.begin(*{(*times, sorted(self._looping))}, **{options})")

        is_secret = tests is not self._plan.visible
        verdicts = []
        for test, outputs in zip(prepared, run_to_end(self._session, jobs, opening), strict=True):
            self._note_loop(test, outputs)
            self.was_killed |= error_name(outputs) == "Killed"
            if test:
                verdicts.append(test.judge(outputs))
                if verdicts[-1].is_silent:
                    self.silent.append(test.slot.name)
            else:
                verdicts.append(Verdict(without_our_data(outputs) if is_secret else outputs))
        return verdicts

    def _note_loop(self, test: PreparedTest | None, outputs: list[Output]) -> None:
        hints = [report.get("hint") for report in data_of(outputs, REPORT_MIME)]
        if test and ("endless-loop" in hints or error_name(outputs) == "CpuLimit"):
            self._looping.add(test.slot.method)


def _failed_with_stand_ins(verdict: Verdict) -> str:
    """The name of the hidden check that did, or nothing."""
    check = verdict.failed_hidden_check
    return check.name if check and check.used_stand_ins else ""


def _may_fail_visibly(step: Step, verdict: Verdict) -> bool:
    slot = step.locked_slot
    if not (slot and slot.is_test and slot.shown.strip()) or verdict.failed_hidden_check:
        return False
    return bool(error_of(verdict.outputs)) and error_name(verdict.outputs) not in FATAL_ERRORS


def score_of(slot: Slot, outputs: list[Output]) -> float | None:
    """Score a test cell by nbgrader's rule, but let stderr fail only a test that writes there.

    An error gives 0. A number as the cell's result is partial credit, or None, for a human to mark,
    if it is above the cell's points. Anything else gives full marks.
    """
    complains = any(each.get("name") == "stderr" for each in outputs) and slot.names_stderr
    if complains or error_of(outputs):
        return 0
    results = [o["data"]["text/plain"] for o in outputs if o["output_type"] == "execute_result"]
    try:
        credit = float(results[0])
    except (IndexError, ValueError):
        return slot.points
    return None if credit > slot.points else credit if credit >= 0 else slot.points
