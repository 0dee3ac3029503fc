"""Cut code down to what a slide shows: the functions that matter, without docstrings or markers."""

import ast
from collections.abc import Container
from textwrap import dedent, indent

from arena_grader.course import Course, regions
from lambda_arena.engine import Slot, statements


def model_cell(course: Course, home: Slot) -> str:
    """An answer cell with the model answer, and without nbgrader's markers."""
    marked = regions.answers(course, home.model)
    markers = {number for region in marked for number in (region.first, region.last)}
    return "\n".join(row for n, row in enumerate(home.model.split("\n")) if n not in markers)


def differing(one: str, other: str) -> list[str]:
    """The functions and methods that are not the same in two versions of a cell."""
    others = {name: ast.dump(node) for name, node in regions.functions(other)}
    return [name for name, node in regions.functions(one) if ast.dump(node) != others.get(name)]


def added_above(cell: str, model: str) -> list[str]:
    """The statements that a wrong answer needs at the top of its cell."""
    given = {ast.dump(each.node) for each in statements(model)}
    defined = {name.partition(".")[0] for name, _ in regions.functions(model)}
    return [
        each.text.strip()
        for each in statements(cell)
        if ast.dump(each.node) not in given and getattr(each.node, "name", "") not in defined
    ]


def excerpts(cell: str, names: Container[str]) -> list[str]:
    """These functions of a cell. Methods stand under their class's first line."""
    found = []
    for node in (each.node for each in statements(cell)):
        if isinstance(node, ast.ClassDef):
            functions = (each for each in node.body if isinstance(each, ast.FunctionDef))
            own = [each for each in functions if f"{node.name}.{each.name}" in names]
            bases = ", ".join(map(ast.unparse, node.bases))
            methods = "\n\n".join(indent(_text_of(each, cell), "    ") for each in own)
            found += [f"class {node.name}{bases and f'({bases})'}:\n{methods}"] if own else []
        elif isinstance(node, ast.FunctionDef) and node.name in names:
            found.append(_text_of(node, cell))
    return found


def _text_of(function: ast.FunctionDef | ast.AsyncFunctionDef, cell: str) -> str:
    first = min(each.lineno for each in (function, *function.decorator_list))
    numbers = set(range(first, (function.end_lineno or first) + 1))
    opening = function.body[0]
    if ast.get_docstring(function) and len(function.body) > 1:
        numbers -= set(range(opening.lineno, (opening.end_lineno or 0) + 1))
    return dedent("\n".join(row for n, row in enumerate(cell.split("\n"), 1) if n in numbers))
