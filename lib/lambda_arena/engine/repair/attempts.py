"""Score a notebook as nbgrader would, and try repairs if its layout may have cost it marks."""

import builtins
from collections import defaultdict
from collections.abc import Callable, Iterator

from lambda_arena.checks import REPORT_MIME
from lambda_arena.diagnosis.slips.wording import Slip
from lambda_arena.engine import notes
from lambda_arena.engine.plan import TestPlan, visible_plan
from lambda_arena.engine.read.layout import LayoutEntry, lay_out
from lambda_arena.engine.read.reading import SCRIPT_CELL, Work
from lambda_arena.engine.read.template import Template
from lambda_arena.engine.repair.gathering import Choice, Gatherer
from lambda_arena.engine.repair.prospects import may_gain_by_repair
from lambda_arena.engine.repair.spelling import misspelt
from lambda_arena.engine.run.running import Session
from lambda_arena.engine.score import Marked, Scorer, Step
from lambda_arena.guard.limits import handout_limits
from lambda_arena.guard.outputs import Output, data_of, error_of
from lambda_arena.text import Text, listed

MOST_VERSIONS = 5  # of one answer
MOST_SLIPS_NAMED = 6


def mark(template: Template, work: Work, session: Session, plan: TestPlan | None = None) -> Marked:
    """Score the work, and say what was repaired and what a person should look at.

    The notebook first runs from top to bottom. If it loses marks that a repair might win back, its
    answers are gathered and run again, and the best run counts. Without a `plan`, the tests are the
    visible ones.
    """
    layout = lay_out(template, work)
    entries = layout.entries
    as_written = [
        Step(entry.source, entry) for entry in entries if entry.kind == "code" and entry.runs
    ]
    full_marks = sum(slot.points for slot in template.tests)

    scorer = Scorer(plan or visible_plan(template, handout_limits()), session)

    tried: dict[tuple[Step, ...], Marked] = {}

    def attempt(steps: list[Step]) -> Marked:
        """Nothing runs twice, and nothing at all after full marks."""
        if done := next((each for each in tried.values() if each.total >= full_marks), None):
            return done
        if tuple(steps) not in tried:
            tried[tuple(steps)] = scorer.score(entries, steps, is_repair=steps != as_written)
        return tried[tuple(steps)]

    # A .py file is a program, and running all of it is only the last resort.
    opening = Gatherer(template, entries).program(trusting=True) if work.is_script else as_written
    best = first = attempt(opening)
    slips: list[tuple[LayoutEntry, Slip]] = []
    repairs = layout.repairs
    if first.total < full_marks and may_gain_by_repair(template, first):
        gatherer = Gatherer(template, entries, isolating=True)
        gathered, chosen = _best_gathering(template, gatherer, attempt)
        slips = gatherer.slips()
        # On a tie, a function that names its slip says more than one that is not there.
        ranked = [gathered, first] if slips else [first, gathered]
        best = max([*ranked, attempt(as_written)], key=lambda marked: marked.total)
        if best.total > first.total and not work.is_script:
            repair = notes.ISOLATED if slips else notes.GATHERED
            repairs.append(repair.format(before=first.total, after=best.total))
        if best is gathered and chosen:
            repairs.append(notes.VERSIONS.format(cells=listed([slot.name for slot in chosen])))

    scorer.explain(best)
    lost_marks = best.total < full_marks
    best.repairs, best.silent = repairs, scorer.silent
    best.troubles = [
        *([notes.KILLED] if scorer.was_killed else []),
        *_name_slips(work, slips),
        *_troubles(best, lost_marks, slips_are_named=bool(slips)),
    ]
    if lost_marks:
        written = [
            e for e in entries if e.is_students and not (e.slot and e.source == e.slot.shown)
        ]
        best.troubles += misspelt(template, [entry.source for entry in written])
    if template.answers and not best.total and template.is_untouched(work):
        best.troubles.append(notes.UNTOUCHED)
    if any("### BEGIN SOLUTION" in cell.source for cell in work.cells):
        best.troubles.append(notes.MODEL_MARKERS)
    return best


def _best_gathering(
    template: Template, gatherer: Gatherer, attempt: Callable[[list[Step]], Marked]
) -> tuple[Marked, Choice]:
    """Where an answer was written more than once, try each version, one answer at a time."""
    results = []
    for trusting in (False, True):
        chosen: Choice = {}
        best = attempt(gatherer.program(trusting))
        for slot in template.answers:
            for version in gatherer.versions(slot)[:MOST_VERSIONS]:
                other = attempt(gatherer.program(trusting, chosen | {slot: version}))
                if other.total > best.total:
                    best, chosen[slot] = other, version
        results.append((best, chosen))
    return max(results, key=lambda result: result[0].total)


def _name_slips(work: Work, slips: list[tuple[LayoutEntry, Slip]]) -> Iterator[Text]:
    for entry, slip in slips[:MOST_SLIPS_NAMED]:
        yield notes.SLIP.format(place=_place_of(entry, work), slip=slip.words)
    if len(slips) > MOST_SLIPS_NAMED:
        yield notes.MORE_SLIPS.format(count=len(slips) - MOST_SLIPS_NAMED)


def _place_of(entry: LayoutEntry, work: Work) -> Text:
    cell = entry.cell or next(cell for cell in work.cells if cell.source == entry.source)
    if work.is_script:
        return notes.IN_FILE.format(name=cell.metadata.get("file", ".py"))
    number = work.cells.index(cell) + 1
    if entry.slot and entry.slot.name:
        return notes.IN_CELL.format(number=number, name=entry.slot.name)
    return notes.IN_OWN_CELL.format(number=number)


def _troubles(marked: Marked, lost_marks: bool, slips_are_named: bool) -> Iterator[Text]:
    stopped: dict[Text, list[str]] = defaultdict(list)
    for entry, outputs in marked.outputs.items():
        is_script = entry.cell is not None and entry.cell.id == SCRIPT_CELL
        where = entry.slot.name if entry.slot else (".py" if is_script else "")
        kind = _cause(outputs)
        is_answer = is_script or (entry.slot is not None and entry.slot.is_answer)
        if slips_are_named and notes.STOPS.get(kind) is notes.STOPS["SyntaxError"]:
            continue
        if where and kind in notes.STOPS:
            stopped[notes.STOPS[kind]].append(where)
        elif lost_marks and is_answer and hasattr(builtins, kind) and kind != "NotImplementedError":
            stopped[notes.RAISED.format(error=kind)].append(where)
    for cause, cells in stopped.items():
        yield notes.STOPPED.format(cells=listed(cells), cause=cause)
    for cell, score in marked.scores.items():
        if score is None:
            yield notes.TOO_GENEROUS.format(cell=cell)


def _cause(outputs: list[Output]) -> str:
    """The name of a cell's error or, where a check caught it, of the error behind its report."""
    for report in data_of(outputs, REPORT_MIME):
        if (kind := str(report.get("error")).partition(":")[0]) in notes.STOPS:
            return kind
    return str((error_of(outputs) or {}).get("ename", ""))
