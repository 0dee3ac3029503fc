"""The outputs that a feedback page may quote, kept apart from those that decided the score.

They come only from a run that held no hidden test, and travel in the graded notebook.
"""

from collections.abc import Iterator

from lambda_arena.engine.read.layout import Entry
from lambda_arena.guard.outputs import Output, data_of

SHOWN_MIME = "application/vnd.lambda-arena.shown+json"


def marked_by_hand(entries: list[Entry]) -> Iterator[Entry]:
    """The manual answers that were written, and the student's own cells below one or a task."""
    is_manual = False
    for entry in entries:
        if slot := entry.slot:
            is_manual = (slot.is_graded and slot.is_answer) or bool(slot.cell.nbgrader.get("task"))
        if is_manual and entry.is_students and not (slot and entry.source == slot.shown):
            yield entry


def packed(outputs: list[Output]) -> Output:
    data = {SHOWN_MIME: {"outputs": outputs}, "text/plain": ""}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def unpacked(outputs: list[Output]) -> list[Output]:
    """The grader's parcel comes last, after any that the student's code made up."""
    displayed = [each for each in outputs if each["output_type"] == "display_data"]
    parcels = list(data_of(displayed, SHOWN_MIME))
    inside = parcels[-1].get("outputs") if parcels else None
    if not isinstance(inside, list):
        return []
    return [each for each in inside if isinstance(each, dict) and "output_type" in each]
