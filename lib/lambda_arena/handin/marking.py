"""Score one notebook as nbgrader would, and try harder where its layout may have cost marks."""

import builtins
from collections import defaultdict
from collections.abc import Iterator

from lambda_arena.checks import REPORT_MIME
from lambda_arena.handin.gathering import Gatherer, Step
from lambda_arena.handin.layout import lay_out, listed
from lambda_arena.handin.reading import SCRIPT_CELL, Work
from lambda_arena.handin.running import Output, Session, data_of, error_of
from lambda_arena.handin.scoring import Marked, Scorer
from lambda_arena.handin.template import Template
from lambda_arena.text import Text, notes


def mark(template: Template, work: Work, session: Session) -> Marked:
    layout = lay_out(template, work)
    entries = layout.entries
    as_written = [
        Step(entry.source, entry) for entry in entries if entry.kind == "code" and entry.runs
    ]
    full_marks = sum(slot.points for slot in template.tests)

    scorer = Scorer(template, session)

    # A .py file is a program, and running all of it is only the last resort.
    tried = [Gatherer(template, entries).program(trusting=True) if work.is_script else as_written]
    attempts = [first := scorer.score(entries, tried[0])]
    if first.total < full_marks:
        for steps in _second_chances(template, first, as_written):
            if steps not in tried and attempts[-1].total < full_marks:
                tried.append(steps)
                attempts.append(scorer.score(entries, steps))
    best = max(attempts, key=lambda marked: marked.total)

    best.repairs = layout.repairs
    if best is not first and not work.is_script:
        best.repairs.append(notes.GATHERED.format(before=first.total, after=best.total))
    best.troubles = [*scorer.troubles, *_troubles(best, lost_marks=best.total < full_marks)]
    if work.is_script and best.total < full_marks:
        # Gathering passes over what does not parse, so only the whole file's run shows that.
        unparsed = notes.STOPPED.format(cells=".py", cause=notes.STOPS["SyntaxError"])
        if unparsed in _troubles(attempts[-1], lost_marks=False) and unparsed not in best.troubles:
            best.troubles.append(unparsed)
    if template.answers and not best.total and template.is_untouched(work):
        best.troubles.append(notes.UNTOUCHED)
    if any("### BEGIN SOLUTION" in cell.source for cell in work.cells):
        best.troubles.append(notes.MODEL_MARKERS)
    return best


def _second_chances(
    template: Template, first: Marked, as_written: list[Step]
) -> Iterator[list[Step]]:
    gatherer = Gatherer(template, first.entries)
    present = {entry.slot for entry in first.entries}
    is_plain = (
        gatherer.has_only_answers
        and all(slot in present for slot in template.slots if slot.cell.kind == "code")
        and all(
            entry.slot or entry.kind != "code" or not entry.source.strip()
            for entry in first.entries
        )
        and not any(
            error_of(outputs) for entry, outputs in first.outputs.items() if entry.is_students
        )
    )
    if not is_plain:
        yield gatherer.program(trusting=False)
        yield gatherer.program(trusting=True)
        yield as_written


def _troubles(marked: Marked, lost_marks: bool) -> Iterator[Text]:
    stopped: dict[Text, list[str]] = defaultdict(list)
    for entry, outputs in marked.outputs.items():
        is_script = entry.cell is not None and entry.cell.id == SCRIPT_CELL
        where = entry.slot.name if entry.slot else ".py" * is_script
        kind = _cause(outputs)
        is_answer = is_script or (entry.slot is not None and entry.slot.is_answer)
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
