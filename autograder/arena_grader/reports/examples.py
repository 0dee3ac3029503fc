"""A student's function, retold in the problem's own words, so that it can name nobody."""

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
    """The names and values in a problem's handout and model answer. Hidden tests add none."""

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


def anonymous(function: ast.AST, vocabulary: Vocabulary, is_about_printing: bool = False) -> str:
    """The function's code without comments or asides, and with stand-ins for the student's words."""
    try:
        # Parsed trees are cached, so this changes a copy.
        copy = ast.parse(ast.unparse(function)).body[0]
        _drop_asides(copy, is_about_printing)
        return ast.unparse(_Reteller(vocabulary).visit(copy))
    except (RecursionError, SyntaxError, ValueError):
        return ""


def _identifiers(node: ast.AST) -> Iterator[tuple[str, list[str]]]:
    """Every field that holds text, so that no kind of node is overlooked."""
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


def _drop_asides(function: ast.AST, is_about_printing: bool) -> None:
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


class _Reteller(ast.NodeTransformer):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._known = vocabulary
        self._stand_ins: dict[str, dict[str, str]] = {"name": {}, "text": {}, "NUMBER": {}}

    def _stand_in(self, kind: str, original: str) -> str:
        given = self._stand_ins[kind]
        if original not in given:
            number = 1
            while (word := f"{kind}{number}") in self._known.names or word in given.values():
                number += 1
            given[original] = word
        return given[original]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        for field, names in _identifiers(node):
            new = [n if n in self._known.names else self._stand_in("name", n) for n in names]
            setattr(node, field, new if isinstance(getattr(node, field), list) else new[0])
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        value, written = node.value, repr(node.value)
        if written in self._known.values or value in (None, True, False, ...):
            return node
        if isinstance(value, str) and _PUNCTUATION.fullmatch(value):
            return node
        if isinstance(value, str | bytes):
            return ast.Constant(self._stand_in("text", written))
        if len(written.removeprefix("0")) <= LONGEST_NUMBER:
            return node
        return ast.Name(self._stand_in("NUMBER", written))
