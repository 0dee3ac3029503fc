"""Whether a repair could gain anything. Most notebooks that lose marks are simply wrong."""

import ast
import builtins

from lambda_arena.engine.read.layout import LayoutEntry
from lambda_arena.engine.read.statements import Definition, Statement, statements
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.engine.score import Marked
from lambda_arena.guard.outputs import error_of


def may_gain_by_repair(template: Template, marked: Marked) -> bool:
    """False if the notebook is the handout with its answers filled in, and those all ran."""
    present = {entry.slot for entry in marked.entries}
    if any(slot not in present for slot in template.slots if slot.cell.kind == "code"):
        return True
    met_an_unknown_name = False
    for entry in marked.entries:
        error = error_of(marked.outputs.get(entry, []))
        if entry.is_students and not (entry.slot and entry.source == entry.slot.shown):
            if error or _is_out_of_place(template, entry):
                return True
        elif error and "NameError" in f"{error['ename']} {error['evalue']}":
            met_an_unknown_name = True
    return met_an_unknown_name and _calls_a_later_answer(marked.entries)


def _calls_a_later_answer(entries: list[LayoutEntry]) -> bool:
    used: set[str] = set()
    for entry in entries:
        if entry.slot and entry.slot.is_answer and entry.source != entry.slot.shown:
            written = statements(entry.source)
            if any(each.binds & used for each in written):
                return True
            own = {name for each in written for name in each.binds}
            used |= {name for each in written for name in each.uses} - own
    return False


def _is_out_of_place(template: Template, entry: LayoutEntry) -> bool:
    """Whether this cell of the student's holds anything but its own answer and harmless helpers."""
    slot = entry.slot
    if entry.kind != "code":
        is_locked_text = not (slot or entry.runs)
        return is_locked_text or any(s.is_attempted_in(entry.source) for s in template.answers)
    if not (slot and slot.is_answer):
        return bool(entry.source.strip())
    if not slot.definitions:  # such a cell is gathered whole
        others = (each for each in template.answers if each is not slot)
        return any(
            not each.binds & slot.binds and each.is_defined_in(entry.source) for each in others
        )
    added = statements(_without_given_blocks(slot, entry.source))
    imported = {name for each in added if each.is_import for name in each.binds}
    return not all(_is_harmless(template, each, imported) for each in added)


def _without_given_blocks(slot: Slot, source: str) -> str:
    """The cell, less the first `def` or `class` block of each that its stub has, and its imports.

    What is left is a few lines at most, and much quicker to parse than the answer.
    """
    starts = ("def ", "class ", "import ", "from ")
    heads = [line for line in slot.shown.split("\n") if line.startswith(starts)]
    kept, is_given = [], False
    for line in source.split("\n"):
        if line[:1] not in ("", " ", "\t", "#") and (is_given := line in heads):
            heads.remove(line)
        if not is_given:
            kept.append(line)
    return "\n".join(kept)


def _is_harmless(template: Template, statement: Statement, imported: set[str]) -> bool:
    """Whether it only makes a name of its own, or calls into a module that it has imported."""
    if isinstance(statement.node, ast.Expr):
        return statement.uses <= imported
    asked_for = {name for slot in template.answers for name in slot.definitions}
    given = {name for slot in template.slots if slot.is_locked for name in slot.binds}
    if statement.is_import:  # importing a given name again changes nothing
        given -= {name.partition(".")[0] for name in statement.imports}
    only_names = statement.is_import or isinstance(statement.node, Definition | ast.Assign)
    takes_a_name = statement.binds & (asked_for | given | vars(builtins).keys())
    touches = takes_a_name or statement.changes or statement.uses & asked_for
    return bool(only_names and statement.binds) and not touches
