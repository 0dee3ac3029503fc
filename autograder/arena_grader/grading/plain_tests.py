"""A plain comparison, such as `assert f(2) == 4`, as a kind that the grader can seal and judge.

The grader rebuilds the student's value, and evaluates the comparison as the instructor wrote it. So
each form keeps its own meaning of equality, and nothing that the student replaced has a say.
"""

import ast
import builtins
import pkgutil
import unittest
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from types import SimpleNamespace
from typing import Any

from arena_grader.grading.literals import Scope
from lambda_arena.checks.comparisons import Claim, Comparison
from lambda_arena.checks.failure import Report
from lambda_arena.checks.packing import pack, unpack
from lambda_arena.checks.plain import OBJECT, Form, mismatch_report, passes
from lambda_arena.checks.showing import show
from lambda_arena.engine import (
    PARAMETERS,
    PlainComparison,
    Template,
    last_name,
    names_in,
    statements,
)

# The grader runs a comparison unconfined, so it may use these modules and no others.
TRUSTED = ("math", "cmath", "numpy", "pytest", "unittest", "nose", "fractions", "decimal")
# A literal inside one of these still counts as written out.
_WRAPPERS = ("approx", "array", "asarray", "Decimal", "Fraction", "set", "frozenset")
_BUILTINS = ("abs", "all", "set", "frozenset", "int", "float", "bool", "str", "complex")


@dataclass
class AsWritten(Comparison):
    """`form` is the source of a function of both values, and `names` gives its names' dotted paths."""

    expected: object
    form: str
    names: Mapping[str, str]

    def __post_init__(self) -> None:
        try:
            namespace = {name: _imported(path) for name, path in self.names.items()}
        except (ImportError, AttributeError) as error:
            raise ValueError from error
        self._form: Form = eval(self.form, namespace)
        self.revealed = self.form, pack(self.expected)  # all that another process needs to compare

    def accepts(self, claim: Claim) -> bool:
        if claim[0] == OBJECT:
            return claim[2] is True
        return passes(self._form, unpack(claim), self.expected)

    def explain_claim(self, claim: Claim) -> Report:
        if claim[0] == OBJECT:
            return Report(expected=show(self.expected), actual=f"<{claim[1]}>")
        return mismatch_report("", unpack(claim), self.expected)


@cache
def _imported(path: str) -> object:
    """What a dotted path stands for. nose's functions are unittest's, and nose needs an old Python."""
    if path.partition(".")[0] != "nose":
        return unittest.TestCase() if path == "unittest.TestCase()" else pkgutil.resolve_name(path)
    case = unittest.TestCase()
    tools = SimpleNamespace(
        assert_equals=case.assertEqual, assert_almost_equals=case.assertAlmostEqual
    )
    for method in (name for name in dir(case) if name.startswith("assert") and "_" not in name):
        snake_case = "".join(f"_{c.lower()}" if c.isupper() else c for c in method)
        vars(tools).setdefault(snake_case, getattr(case, method))
    found: Any = SimpleNamespace(tools=tools)
    for part in path.split(".")[1:]:
        found = getattr(found, part)
    return found


class KnownNames:
    """The names by which the instructor's notebook reaches the trusted modules."""

    def __init__(self, template: Template) -> None:
        sources = [s.model or s.cell.source for s in template.slots if s.cell.kind == "code"]
        self._statements = [each for source in sources for each in statements(source)]
        self._asked = template.answer_names

    @cached_property
    def _meanings(self) -> dict[str, set[str]]:
        """Each global name with all that it is ever set to, where "" is anything but an import."""
        found: dict[str, set[str]] = {name: {""} for name in self._asked}
        for statement in self._statements:
            known = list(_bindings(statement.node))
            others = statement.binds - {name for name, _ in known}
            for name, path in known + [(name, "") for name in others]:
                found.setdefault(name, set()).add(path)
        return found

    def path_of(self, name: str) -> str:
        """The dotted path of a trusted name. Raises ValueError for any other."""
        if name in _BUILTINS and name not in self._meanings:
            return f"{builtins.__name__}.{name}"
        starred = {path.replace("*", name) for path in self._meanings.get("*", ())}
        (path,) = self._meanings.get(name, starred)
        if path.partition(".")[0] not in TRUSTED:
            raise ValueError
        return path


@lru_cache(8)
def known_names(template: Template) -> KnownNames:
    """Those of one notebook, which is read only once."""
    return KnownNames(template)


def _bindings(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    match statement:
        case ast.Import(names):
            for alias in names:
                package = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (package, package)
        case ast.ImportFrom(module, names):
            yield from ((each.asname or each.name, f"{module}.{each.name}") for each in names)
        case ast.Assign([ast.Name(name)], ast.Call(kind)) if last_name(kind) == "TestCase":
            yield name, "unittest.TestCase()"


def unwrapped(side: ast.expr) -> ast.expr:
    """What is inside `np.array(...)`, `approx(...)` and their like, or else the node itself."""
    match side:
        case ast.Call(function, [inner, *_]) if last_name(function) in _WRAPPERS:
            return unwrapped(inner)
    return side


def messages_of(comparison: PlainComparison) -> list[ast.AST]:
    """The parts that only word a failure. They may quote the expected value, so sealing drops them."""
    match comparison.statement:
        case ast.Expr(ast.Call(_, [_, _, *others], keywords)):
            named = [each.value for each in keywords if each.arg in ("msg", "err_msg")]
            return [*filter(_is_text, others), *named]
        case ast.Assert(_, ast.expr() as message):
            return [message]
    return []


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def arguments_for(
    comparison: PlainComparison,
    actual: ast.expr,
    expected: ast.expr,
    scope: Scope,
    known: KnownNames,
) -> dict[str, ast.expr]:
    """Those of `AsWritten`. Raises ValueError if the form names anything but what is trusted."""
    replaced = {id(message): ast.Constant("") for message in messages_of(comparison)}
    for node in ast.walk(comparison.expression):
        if isinstance(node, ast.Name) and isinstance(value := scope.resolve(node), ast.Constant):
            replaced[id(node)] = value  # such as a tolerance
    form = comparison.form(actual, expected, replaced)
    names = {name: known.path_of(name) for name in sorted(names_in(form) - {*PARAMETERS})}
    return {
        "expected": expected,
        "form": ast.Constant(ast.unparse(form)),
        "names": ast.parse(repr(names), mode="eval").body,
    }
