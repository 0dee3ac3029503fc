"""Find the answers to written questions in a .py file.

The starter gives each question a string to fill in, such as `ANSWER_WHY = r'''...'''`.
"""

import ast
import re

from lambda_arena.engine.read.reading import Cell, Work
from lambda_arena.engine.read.statements import statements
from lambda_arena.engine.read.template import Slot, Template


def answer_variable(grade_id: str) -> str:
    """Return the name of the variable that holds this question's answer in a .py file."""
    return "ANSWER_" + re.sub(r"\W", "_", grade_id).upper()


def written_answers(template: Template, work: Work) -> dict[Slot, Cell]:
    """Return a Markdown cell for each written question that the .py files answer.

    A question whose string is missing or unchanged gets the student's own comments instead:
    earlier starters had a comment in its place.
    """
    questions = [slot for slot in template.answers if slot.cell.kind == "markdown"]
    if not questions:
        return {}
    script = "\n\n".join(cell.source for cell in work.cells)
    strings = _assigned_strings(script)
    answers = {}
    for slot in questions:
        text = strings.get(answer_variable(slot.name), "").strip()
        if text in ("", slot.shown.strip()):
            text = _own_comments(template, script)
        if text:
            answers[slot] = Cell("markdown", text)
    return answers


def comment_blocks(script: str) -> list[range]:
    """Return the line indexes of each run of comments that stands apart from all statements."""
    lines = script.split("\n")
    in_code = {
        statement.line - 1 + offset
        for statement in statements(script)
        for offset in range(statement.text.count("\n") + 1)
    }
    blocks, start = [], 0
    for index, line in enumerate([*lines, ""]):
        if line.startswith("#") and index not in in_code:
            continue
        if index > start and not line.strip():
            blocks.append(range(start, index))
        start = index + 1
    return blocks


def _assigned_strings(script: str) -> dict[str, str]:
    strings = {}
    for statement in statements(script):
        match statement.node:
            case ast.Assign([ast.Name(name)], ast.Constant(str(text))):
                strings[name] = text
    return strings


def _own_comments(template: Template, script: str) -> str:
    """The blocks of comments that use a word which the handout does not, quoted as typed."""
    handout = " ".join(slot.shown for slot in template.slots)
    lines = script.split("\n")
    blocks = ["\n".join(lines[index] for index in block) for block in comment_blocks(script)]
    own = [each for each in blocks if any(w not in handout for w in re.findall(r"\w+", each))]
    return "\n\n".join(["~~~", *own, "~~~"]) if own else ""
