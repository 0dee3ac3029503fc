"""Pick out what a student wrote, for the "Your work" part of their feedback page.

Their handout may be older than today's notebook, so a cell that differs from ours is not
necessarily theirs.
"""

import ast
import re
from pathlib import Path

from arena_grader.course.languages import cell_in
from lambda_arena.engine import (
    Cell,
    Template,
    Unreadable,
    answer_variable,
    comment_blocks,
    read_work,
    statements,
)
from lambda_arena.text import CourseLanguage


def unlabelled_cells(handout: Path) -> set[str]:
    """The text of a handout's cells that nbgrader does not know by name, such as its header's."""
    try:
        return {cell.source for cell in read_work(handout).cells if not cell.grade_id}
    except (Unreadable, OSError):
        return set()


def own_work(cells: list[Cell], template: Template, language: CourseLanguage) -> list[Cell]:
    """Return the answers that were written, and the code that the student added.

    Text outside an answer cell counts only where something is marked by hand. A .py file's cell
    is trimmed in place, of what its starter came with.
    """
    stubs = {stub for slot in template.answers for stub in (slot.cell.source, slot.shown)}
    given = {slot.cell.id: slot.shown for slot in template.slots if not slot.is_answer}
    is_marked_by_hand = any(
        (slot.is_graded and slot.is_answer) or slot.cell.nbgrader.get("task")
        for slot in template.slots
    )

    def is_own(cell: Cell) -> bool:
        if cell.source in stubs:
            return False
        if cell.id in given:
            return cell.kind == "code" and bool(_defined(cell.source) - _defined(given[cell.id]))
        return bool(cell.grade_id) or cell.kind == "code" or is_marked_by_hand

    own = list(filter(is_own, cells))
    # In a .py file, no answer cell holds the code.
    if not any(cell.grade_id and cell.kind == "code" for cell in own):
        for cell in own:
            if cell.kind == "code":
                cell.source = _without_starter(cell.source, template, language)
    return [cell for cell in own if cell.source]


def _defined(source: str) -> set[str]:
    return {name for each in statements(source) if not each.is_import for name in each.binds}


def _without_starter(code: str, template: Template, language: CourseLanguage) -> str:
    """The code without the problem statement, the given code and the starter's own lines."""
    # Grading gives an untouched stub both languages.
    source = cell_in("code", code, language).source
    given = {
        statement.text
        for slot in template.slots
        if slot.cell.kind == "code" and not slot.is_test
        for statement in statements(cell_in("code", slot.shown, language).source)
    }
    written_answers = {answer_variable(slot.name) for slot in template.answers}
    lines = source.split("\n")
    left_out = {index for block in comment_blocks(source) for index in block}
    for place, statement in enumerate(statements(source)):
        match statement.node:
            case ast.Expr(ast.Constant(str())):
                is_ours = place == 0  # the starter's docstring
            case ast.If(body=[ast.ImportFrom("lambda_arena.__main__"), _]):
                is_ours = True  # the hand-in check
            case _:
                is_ours = statement.text in given or bool(statement.binds & written_answers)
        if is_ours:
            first = statement.line - 1
            last = first + statement.text.count("\n")
            while first and lines[first - 1].startswith("#"):  # the comment above it
                first -= 1
            left_out.update(range(first, last + 1))
    kept = "\n".join(line for index, line in enumerate(lines) if index not in left_out)
    return re.sub(r"\n{4,}", "\n\n\n", kept).strip("\n")
