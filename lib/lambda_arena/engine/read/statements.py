"""Cut a cell into top-level statements, even when parts of it are not Python."""

import ast
import re
import symtable
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lambda_arena.diagnosis.slips.compiling import BAD_CODE, FILENAME, without_magics

LONGEST_SOURCE = 300_000

_CELL_MAGIC = re.compile(r"^%%", re.MULTILINE)
_MAY_BE_ANNOTATED = re.compile(r"->|:[ \t]*[^\s#]|:\s+[\w.\[\]]+\s*[,)]")
_CONTINUES = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
_CHANGERS = {
    "append",
    "extend",
    "insert",
    "update",
    "add",
    "setdefault",
    "sort",
    "reverse",
    "remove",
    "pop",
}

_parser = threading.Lock()  # some versions of Python cannot build two trees at once

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef


@dataclass(eq=False)
class Statement:
    """One top-level statement of a cell."""

    node: ast.stmt
    text: str
    line: int  # where it starts in its cell, from 1

    @property
    def is_import(self) -> bool:
        """Whether it is an `import` or a `from ... import`."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def imports(self) -> list[str]:
        """The dotted name of all that it imports as it runs: `a.b` for `from a import b`."""
        names = []
        for node in () if isinstance(self.node, Definition) else ast.walk(self.node):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names += [prefix + alias.name for alias in node.names]
        return names

    @property
    def is_main_program(self) -> bool:
        """Whether it runs a script's own program: a `while` loop, or `if __name__ == ...`."""
        guarded = isinstance(self.node, ast.If) and "__name__" in self.uses
        return guarded or isinstance(self.node, ast.While)

    @cached_property
    def runnable(self) -> str:
        """Its text, padded to start on its own line number, so that errors name the right line.

        Its annotations are not evaluated, as they may name a class that is defined further down.
        """
        annotated = _MAY_BE_ANNOTATED.search(self.text) and any(
            getattr(node, "annotation", None) or getattr(node, "returns", None)
            for node in ast.walk(self.node)
        )
        if annotated:
            return "from __future__ import annotations" + "\n" * max(self.line - 1, 1) + self.text
        return "#\n" * (self.line - 1) + self.text  # IPython would drop blank lines

    @property
    def extends(self) -> set[str]:
        """The names that it binds to more of the same, as in `names += more` or `class A(A)`."""
        node = self.node
        if isinstance(node, ast.ClassDef):
            return {node.name} & {getattr(base, "id", "") for base in node.bases}
        return self.binds if isinstance(node, ast.AugAssign) else set()

    @property
    def binds(self) -> set[str]:
        """The global names that it sets."""
        return self._names[0]

    @property
    def uses(self) -> set[str]:
        """The global names that it reads, in its functions too."""
        return self._names[1]

    @cached_property
    def _names(self) -> tuple[set[str], set[str]]:
        try:
            top = symtable.symtable(self.text, FILENAME, "exec")
        except BAD_CODE:
            return set(), set()
        bound = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
        used, scopes = set(), [top]
        for scope in scopes:
            scopes += scope.get_children()
            used |= {
                symbol.get_name()
                for symbol in scope.get_symbols()
                if symbol.is_declared_global()
                or (symbol.is_referenced() and (scope is top or symbol.is_global()))
            }
        return bound, used

    @cached_property
    def changes(self) -> set[str]:
        """The names whose objects it alters, as in `table[key] = 1` or `names.append(x)`."""
        if isinstance(self.node, Definition):
            return self.extends
        return self.extends | {
            node.value.id
            for node in ast.walk(self.node)
            if isinstance(node, ast.Attribute | ast.Subscript)
            and isinstance(node.value, ast.Name)
            and (isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _CHANGERS)
        }


def statements(source: str) -> list[Statement]:
    """The cell's statements, in order. Magics, and blocks with a syntax error, are left out."""
    if len(source) > LONGEST_SOURCE:
        return []
    try:
        return list(_parse(source, 1))
    except BAD_CODE:
        return list(_salvage(without_magics(_CELL_MAGIC.sub("#", source))))


def is_stub(function: ast.stmt) -> bool:
    """Whether a function has nothing but a docstring, `pass` or `raise`."""
    return isinstance(function, Function) and all(
        isinstance(line, ast.Pass | ast.Raise)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in function.body
    )


def _parse(source: str, first_line: int) -> Iterator[Statement]:
    with _parser:
        body = ast.parse(source, FILENAME).body
    lines = [line.encode() for line in source.split("\n")]
    for node in body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        own = lines[start - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        text = b"\n".join(own)[node.col_offset :].decode()
        yield Statement(node, text, first_line + start - 1)


def _salvage(source: str) -> Iterator[Statement]:
    """Parse each block that starts at the margin on its own, and pass over those that fail."""
    lines = source.split("\n")
    starts = [
        index
        for index, line in enumerate(lines)
        if index == 0 or not (_CONTINUES.match(line) or lines[index - 1].startswith("@"))
    ] + [len(lines)]
    block = 0
    while block < len(starts) - 1:
        # A string or a bracket may run on over a few more blocks.
        for end in range(block + 1, min(block + 12, len(starts))):
            try:
                yield from _parse("\n".join(lines[starts[block] : starts[end]]), starts[block] + 1)
            except BAD_CODE:
                continue
            block = end - 1
            break
        block += 1
