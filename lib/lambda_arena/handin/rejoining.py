"""The code that a student wrote, with a class that was split over cells joined again."""

import ast
import re
import textwrap

from lambda_arena.handin.layout import Entry
from lambda_arena.handin.statements import statements
from lambda_arena.handin.template import Template

_FRAGMENT = re.compile(r"[ \t]|def \w+\(self\b")


def students_sources(template: Template, entries: list[Entry]) -> list[tuple[Entry, str]]:
    sources: dict[Entry, str] = {}
    for entry in entries:
        holds_answer = any(slot.is_defined_in(entry.source) for slot in template.answers)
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


def _joined(top: str, fragment: str) -> str:
    """The two as one, if the fragment carries on a class or function that `top` ends in."""
    fragment = fragment.lstrip("\n")
    # A split at the cursor may take away the indentation of the first line, or a student that of all.
    for bottom in (fragment, f"    {fragment}", textwrap.indent(fragment, "    ")):
        joined = f"{top}\n{bottom}"
        last = statements(joined)[-1:]
        seam = top.count("\n") + 1
        if not last or last[0].line > seam or last[0].line + last[0].text.count("\n") <= seam:
            continue
        node = last[0].node
        if isinstance(node, ast.ClassDef):
            offset = last[0].line - node.lineno
            added = [part for part in node.body if part.lineno + offset > seam]
            if all(isinstance(part, ast.FunctionDef) for part in added):
                return joined
        elif isinstance(node, ast.FunctionDef) and not fragment.lstrip().startswith("def "):
            return joined if bottom is fragment else ""
    return ""
