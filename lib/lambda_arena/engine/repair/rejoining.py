"""Find the code that a student wrote, and join a class that was split over several cells."""

import ast
import re
import textwrap

from lambda_arena.diagnosis.slips.compiling import error_in, without_magics
from lambda_arena.diagnosis.slips.isolating import Isolated, isolate
from lambda_arena.engine.read.layout import LayoutEntry
from lambda_arena.engine.read.statements import LONGEST_SOURCE, Function, statements
from lambda_arena.engine.read.template import Template

_METHOD = re.compile(r"[ \t]*(async )?def \w+\(self\b")
_FRAGMENT = re.compile(rf"[ \t]|{_METHOD.pattern}")


def students_sources(
    template: Template, entries: list[LayoutEntry]
) -> list[tuple[LayoutEntry, str]]:
    """Each cell that may hold code of the student's, with that code."""
    sources: dict[LayoutEntry, str] = {}
    for entry in entries:
        holds_answer = any(slot.is_attempted_in(entry.source) for slot in template.answers)
        # Pressing M or R turns a cell of code into text.
        is_code = entry.kind == "code" or holds_answer or not (entry.runs or entry.slot)
        if not (entry.is_students and is_code) or (entry.slot and not entry.cell):
            continue
        if not holds_answer and _FRAGMENT.match(entry.source.lstrip("\n")):
            joins = (
                (other, _joined(text, entry.source)) for other, text in reversed(sources.items())
            )
            if join := next((pair for pair in joins if pair[1]), None):
                sources[join[0]] = join[1]
                continue
        sources[entry] = entry.source
    return list(sources.items())


def without_slips(template: Template, source: str) -> Isolated:
    """Set aside the parts of a cell that have a syntax error, and say what those errors are."""
    if len(source) > LONGEST_SOURCE:
        return Isolated(source)
    # A method's last line may slide out into its class and still compile.
    if error_in(without_magics(source)) or any("self" in each.uses for each in statements(source)):
        given = "\n".join(slot.shown for slot in template.answers if slot.cell.kind == "code")
        if (isolated := isolate(source, given)).slips:
            return isolated
    return Isolated(source)


def _joined(top: str, fragment: str) -> str:
    """The two as one, if the fragment carries on a class or function that `top` ends in."""
    fragment = fragment.lstrip("\n")
    # A split at the cursor may take away the indentation of the first line, or a student that of all.
    bottoms = [fragment, f"    {fragment}", textwrap.indent(fragment, "    ")]
    for bottom in bottoms:
        if _carries_on(top, bottom, bottom is fragment):
            return f"{top}\n{bottom}"
    may_go_on = _METHOD.match(fragment) and "class " in top
    if may_go_on and any(error_in(without_magics(half)) for half in (top, fragment)):
        isolated = {bottom: isolate(f"{top}\n{bottom}") for bottom in bottoms}
        bottom = min(bottoms, key=lambda bottom: len(isolated[bottom].slips))
        *above, below = isolated[bottom].source.split("\n", top.count("\n") + 1)
        if _carries_on("\n".join(above), below, is_as_typed=False):
            return f"{top}\n{bottom}"
    return ""


def _carries_on(top: str, bottom: str, is_as_typed: bool) -> bool:
    last = statements(f"{top}\n{bottom}")[-1:]
    seam = top.count("\n") + 1
    if not last or last[0].line > seam or last[0].line + last[0].text.count("\n") <= seam:
        return False
    node = last[0].node
    if isinstance(node, ast.ClassDef):
        offset = last[0].line - node.lineno
        return all(isinstance(part, Function) for part in node.body if part.lineno + offset > seam)
    starts_another = bottom.lstrip().startswith(("def ", "async def "))
    return isinstance(node, Function) and is_as_typed and not starts_another
