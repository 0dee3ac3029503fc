"""Anonymise a student's function, so that it can be shown to the class.

Any name, string or long number could identify its author. So only those that the problem itself
uses are kept, and the rest become placeholders such as `name1`.
"""

import ast
import builtins
import math
import random
import re
from collections.abc import Iterator

from arena_grader.course import regions
from lambda_arena.engine import Template, statements

LONGEST_NUMBER = 3  # characters; more could be a student's id
_PYTHONS_NAMES = {"math", "random", "copy", "deepcopy"} | {
    name for home in (builtins, list, dict, set, str, math, random) for name in dir(home)
}
_PUNCTUATION = re.compile(r"[ \n.,:;!?()-]{0,3}")


class Vocabulary:
    """The names and values that are safe to show: Python's, the handout's and the model answer's."""

    def __init__(self, template: Template) -> None:
        self.names = set(_PYTHONS_NAMES)
        self.values: set[str] = set()  # as repr gives them
        self.printing: set[str] = set()  # the functions whose job is to print
        for slot in template.slots:
            for quoted in re.findall(r"`([^`\n]+)`", slot.shown):
                self.names.update(re.findall(r"\w+", quoted))
            if slot.cell.kind != "code":
                continue
            for statement in statements(slot.shown) + statements(slot.model):
                for node in ast.walk(statement.node):
                    if isinstance(node, ast.Constant):
                        self.values.add(repr(node.value))
                    for _, names in _identifiers(node):
                        self.names.update(names)
            for name, function in regions.functions(slot.model):
                if any(map(_is_print, ast.walk(function))):
                    self.printing.add(name)


def anonymised(function: ast.AST, vocabulary: Vocabulary, is_about_printing: bool = False) -> str:
    """Return the function's code with placeholders, and without comments or debug prints.

    With `is_about_printing`, the prints that could be its result stay. Code that cannot be
    rewritten gives an empty string.
    """
    try:
        # Parsed trees are cached, so this changes a copy.
        copy = ast.parse(ast.unparse(function)).body[0]
        _drop_docstrings_and_debug_prints(copy, is_about_printing)
        return ast.unparse(_Anonymiser(vocabulary).visit(copy))
    except (RecursionError, SyntaxError, ValueError):
        return ""


def _identifiers(node: ast.AST) -> Iterator[tuple[str, list[str]]]:
    """Yield each field of the node that holds names. Going by type overlooks no kind of node."""
    if not isinstance(node, ast.Constant):
        for field, value in ast.iter_fields(node):
            if isinstance(value, str):
                yield field, [value]
            elif isinstance(value, list) and value and isinstance(value[0], str):
                yield field, value


def _is_print(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name("print" | "pprint" | "display"))):
            return True
    return False


def _drop_docstrings_and_debug_prints(function: ast.AST, is_about_printing: bool) -> None:
    for node in ast.walk(function):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if not isinstance(block, list):
                continue
            kept = []
            for line in block:
                is_remark = isinstance(line, ast.Expr) and isinstance(
                    line.value, ast.Constant | ast.JoinedStr
                )
                # A result is printed in a branch or at the end.
                is_result = is_about_printing and (node is not function or line is block[-1])
                if not is_remark and (is_result or not _is_print(line)):
                    kept.append(line)
            if not kept and field != "orelse" and block:
                kept = [ast.Pass()]
            setattr(node, field, kept)


class _Anonymiser(ast.NodeTransformer):
    """Replaces each name and value that is not in the vocabulary with a numbered placeholder."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._known = vocabulary
        self._placeholders: dict[str, dict[str, str]] = {"name": {}, "text": {}, "NUMBER": {}}

    def _placeholder(self, kind: str, original: str) -> str:
        given = self._placeholders[kind]
        if original not in given:
            number = 1
            while (word := f"{kind}{number}") in self._known.names or word in given.values():
                number += 1
            given[original] = word
        return given[original]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        for field, names in _identifiers(node):
            new = [n if n in self._known.names else self._placeholder("name", n) for n in names]
            setattr(node, field, new if isinstance(getattr(node, field), list) else new[0])
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        value, written = node.value, repr(node.value)
        if written in self._known.values or value in (None, True, False, ...):
            return node
        if isinstance(value, str) and _PUNCTUATION.fullmatch(value):
            return node
        if isinstance(value, str | bytes):
            return ast.Constant(self._placeholder("text", written))
        if len(written.removeprefix("0")) <= LONGEST_NUMBER:
            return node
        return ast.Name(self._placeholder("NUMBER", written))
