"""Match a student's cells with the instructor's, so that each graded cell stands once, in its place."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from lambda_arena.engine import notes
from lambda_arena.engine.read.reading import Cell, Work
from lambda_arena.engine.read.template import Slot, Template, checksum
from lambda_arena.engine.read.written_answers import written_answers
from lambda_arena.text import Text, listed

_FLAGS = ("grade", "solution", "locked", "schema_version", "points")


@dataclass(eq=False)
class LayoutEntry:
    """One cell of the notebook that is graded: the instructor's, the student's, or a match of both."""

    kind: str
    source: str
    slot: Slot | None = None
    cell: Cell | None = None  # the student's cell; None where ours was put back
    runs: bool = True  # False for a restored stub, and for what was typed into a locked cell

    @property
    def is_students(self) -> bool:
        """Whether the student wrote or changed it."""
        if self.slot is None:
            return True
        return not self.slot.is_locked and (self.slot.is_answer or self.source != self.slot.shown)


@dataclass
class Layout:
    """The cells to grade in their order, and a note for each kind of damage that was mended."""

    entries: list[LayoutEntry] = field(default_factory=list)
    repairs: list[Text] = field(default_factory=list)


def lay_out(template: Template, work: Work) -> Layout:
    """Put the student's cells into the instructor's order.

    Locked cells are restored, missing ones are put back, and the student's own cells stay behind
    whichever of ours they followed.
    """
    cells = [cell for cell in work.cells if not _was_retired(template, cell)]
    matched = written_answers(template, work) if work.is_script else _match(template, cells)
    slot_of = {cell: slot for slot, cell in matched.items()}
    known = {slot.name: slot for slot in template.slots if slot.name}
    damage: dict[Text, list[str]] = defaultdict(list)

    # A cell of the student's own stays behind whichever of ours came before it.
    followers: dict[Slot | None, list[LayoutEntry]] = defaultdict(list)
    anchor = next(iter(template.answers), None) if work.is_script else None
    for cell in cells:
        if cell in slot_of:
            anchor = slot_of[cell]
            continue
        original = known.get(cell.grade_id)
        if original:
            damage[notes.COPIED].append(original.name)
        if not (original and original.is_locked and not _was_edited(original, cell)):
            followers[anchor].append(LayoutEntry(cell.kind, cell.source, cell=cell))

    layout = Layout(followers[None], work.repairs.copy())
    for slot in template.slots:
        # The student's handout may be older than this cell, so a difference is no damage.
        noted = defaultdict(list) if slot.name in template.revised else damage
        layout.entries += _fill(slot, matched.get(slot), noted) + followers[slot]
    if not work.is_script:
        layout.repairs += [note.format(cells=listed(names)) for note, names in damage.items()]
        order = [
            work.cells.index(matched[slot])
            for slot in template.slots
            if slot.name and slot in matched and slot.name not in template.revised
        ]
        if order != sorted(order):
            layout.repairs.append(notes.MOVED)
    return layout


def notebook_file(template: Template, work: Work | None = None) -> bytes:
    """The notebook's code without hidden tests, for another notebook of the handout to `%run`.

    The answers are the work's, or with none the model's.
    """
    if work is None:
        sources = [s.model or s.shown for s in template.slots if s.cell.kind == "code"]
    else:
        entries = [each for each in lay_out(template, work).entries if each.kind == "code"]
        sources = [e.source if e.is_students or not e.slot else e.slot.shown for e in entries]
    blank: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    cells = [blank | {"source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def _was_retired(template: Template, cell: Cell) -> bool:
    """Whether it is a test, a given cell or an empty answer that only an earlier handout had."""
    if cell.grade_id not in template.revised:
        return False
    # Under another label, or none, it is still one of ours.
    if any(cell.grade_id == s.name or cell.id == s.cell.id != "" for s in template.slots):
        return False
    if not cell.nbgrader.get("solution"):
        return True
    has_points = isinstance(cell.nbgrader.get("points", 0), int | float)
    return has_points and checksum(Slot(cell, ""), cell.source) == cell.nbgrader.get("checksum")


def _fill(slot: Slot, cell: Cell | None, damage: dict[Text, list[str]]) -> list[LayoutEntry]:
    """The entries for one slot. Any damage to its cell is added to `damage`."""
    ours = slot.cell
    if not slot.name:
        return [LayoutEntry(cell.kind, cell.source, slot, cell)] if cell else []
    if cell is None:
        damage[notes.RESTORED].append(slot.name)
        # A stub that was put back must not replace an answer written elsewhere.
        return [LayoutEntry(ours.kind, ours.source, slot, runs=not slot.is_answer)]
    tags = cell.metadata.get("tags")
    labelled = cell.grade_id == slot.name and all(
        flag in cell.nbgrader
        if flag == "points"
        else cell.nbgrader.get(flag) == ours.nbgrader[flag]
        for flag in _FLAGS
        if flag in ours.nbgrader
    )
    edited = slot.is_locked and _was_edited(slot, cell)
    for note, happened in (
        (notes.UNLABELLED, not labelled),
        (notes.RETYPED, cell.kind != ours.kind),
        (notes.SKIPPED, isinstance(tags, list) and "skip-execution" in tags),
        (notes.EDITED, edited),
    ):
        if happened:
            damage[note].append(slot.name)
    entry = LayoutEntry(ours.kind, ours.source if slot.is_locked else cell.source, slot, cell)
    return [entry, LayoutEntry("raw", cell.source, runs=False)] if edited else [entry]


def _was_edited(slot: Slot, cell: Cell) -> bool:
    if cell.source.strip() in (slot.shown.strip(), slot.cell.source.strip()):
        return False
    if slot.cell.source.endswith(f"\n\n\n{cell.source}"):  # as its author wrote it, before folding
        return False
    # Its own checksum vouches for a cell from a handout that was built before ours.
    points = cell.nbgrader.get("points", 0)
    as_handed_out = {
        **slot.cell.nbgrader,
        "points": points if isinstance(points, int | float) else 0,
    }
    earlier = Slot(Cell(slot.cell.kind, "", metadata={"nbgrader": as_handed_out}), "")
    return checksum(earlier, cell.source) != cell.nbgrader.get("checksum")


def _match(template: Template, cells: list[Cell]) -> dict[Slot, Cell]:
    """Find each slot's cell: by nbgrader's label, then by id, text, what it defines, and position."""
    matched: dict[Slot, Cell] = {}
    names = {slot.name for slot in template.slots if slot.name}
    free: list[Cell] = []
    labelled: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        (labelled[cell.grade_id] if cell.grade_id in names else free).append(cell)

    for slot in template.slots:
        copies = labelled[slot.name]
        if slot.is_answer:
            written = [
                cell for cell in copies if cell.source.strip() not in (slot.shown.strip(), "")
            ]
            # Jupyter gives a copy a new id.
            copies = (
                [cell for cell in written if cell.id == slot.cell.id][-1:] or written[-1:] or copies
            )
        if copies:
            matched[slot] = copies[0]

    def claim(slots: list[Slot], fits: Callable[[Slot, Cell], bool]) -> None:
        for slot in slots:
            if slot not in matched and (cell := next((c for c in free if fits(slot, c)), None)):
                matched[slot] = cell
                free.remove(cell)

    def lies_in_its_gap(slot: Slot, cell: Cell) -> bool:
        place = template.slots.index(slot)
        before = [cells.index(matched[s]) for s in template.slots[:place] if s in matched]
        after = [cells.index(matched[s]) for s in template.slots[place:] if s in matched]
        inside = max(before, default=-1) < cells.index(cell) < min(after, default=len(cells))
        return inside and cell.kind == slot.cell.kind and not slot.definitions

    claim(template.slots, lambda slot, cell: cell.id == slot.cell.id != "")
    claim(template.slots, lambda slot, cell: cell.source.strip() == slot.shown.strip())
    claim(
        template.answers, lambda slot, cell: cell.kind == "code" and slot.is_defined_in(cell.source)
    )
    claim(template.answers, lies_in_its_gap)
    return matched
