"""Make work from a one-language handout match the bilingual source that it is graded against."""

from dataclasses import replace
from functools import cache

from arena_grader.course.languages import cell_in
from lambda_arena.engine import Template, Work


def as_bilingual(template: Template, work: Work) -> Work:
    """Put both languages back into each handed-out cell that the student did not edit."""
    as_built = {slot.shown for slot in template.slots}
    labelled = {slot.name: [slot] for slot in template.slots if slot.name}
    cells = []
    for cell in work.cells:
        # Splitting a cell into its languages is slow, so only those that may fit are split.
        candidates = [] if cell.source in as_built else labelled.get(cell.grade_id, template.slots)
        source = cell.source
        for slot in candidates:
            for words in _versions(slot.cell.kind, slot.shown):
                if (cell.kind, source.strip()) == (slot.cell.kind, words):
                    source = slot.shown
                elif work.is_script and slot.definitions:
                    source = source.replace(words, slot.shown.strip())
        cells.append(cell if source == cell.source else replace(cell, source=source))
    return replace(work, cells=cells)


@cache
def _versions(kind: str, source: str) -> set[str]:
    versions = {cell_in(kind, source, "en").source, cell_in(kind, source, "zh").source}
    return {each.strip() for each in versions} - {source.strip()}
