"""Outputs that a feedback page may quote, kept apart from those that decided the score.

They come only from a visible run, and travel in the graded notebook as one wrapped output.
"""

from collections.abc import Iterator

from lambda_arena.engine.read.layout import LayoutEntry
from lambda_arena.guard.outputs import Output, data_of

SHOWN_MIME = "application/vnd.lambda-arena.shown+json"


def marked_by_hand(entries: list[LayoutEntry]) -> Iterator[LayoutEntry]:
    """The manual answers that were written, and the student's own cells below one or a task."""
    is_manual = False
    for entry in entries:
        if slot := entry.slot:
            is_manual = (slot.is_graded and slot.is_answer) or bool(slot.cell.nbgrader.get("task"))
        if is_manual and entry.is_students and not (slot and entry.source == slot.shown):
            yield entry


def without_our_data(outputs: list[Output]) -> list[Output]:
    """Leave out the outputs that pages read: reports, curves and parcels."""
    return [o for o in outputs if not any("vnd.lambda-arena" in mime for mime in o.get("data", {}))]


def packed(outputs: list[Output]) -> Output:
    """Wrap these outputs in one parcel, which a notebook does not display."""
    data = {SHOWN_MIME: {"outputs": outputs}, "text/plain": ""}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def unpacked(outputs: list[Output]) -> list[Output]:
    """What is in a cell's parcel. The grader's comes last, after any that student code made up."""
    displayed = [each for each in outputs if each["output_type"] == "display_data"]
    parcels = list(data_of(displayed, SHOWN_MIME))
    inside = parcels[-1].get("outputs") if parcels else None
    if not isinstance(inside, list):
        return []
    return [each for each in inside if isinstance(each, dict) and "output_type" in each]
