"""Work out what a check expects, from the instructor's text alone.

The cells are played with none of the student's code, and no builtin that reaches outside. What
needs more than that raises, and the names that it would have set are forgotten. So whatever is
still known at a comparison does not depend on the student.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import Any

from lambda_arena.checks.claims import Claim, Plain, hint_from_types, plain
from lambda_arena.checks.closeness import Measure, Tolerance
from lambda_arena.checks.failure import Hint
from lambda_arena.checks.test import plausible_counts
from lambda_arena.engine.sealed.comparisons import Site, is_check, names_in

_PURE_MODULES = """cmath collections datetime functools itertools math numpy operator pandas re
statistics string"""
# numpy and pandas also reach files, the screen and chance, and a date can read the clock.
_REACHES_OUT = re.compile(
    r"read_.*|to_(?!(list|dict|numpy|frame|numeric|datetime|timedelta)$).*|save.*|load.*|.*file"
    r"|genfromtxt|fromregex|memmap|dump|.*Writer|HDFStore|plot|hist|boxplot|info|random|sample|now|today"
)
_PURE_BUILTINS = """abs all any bin bool bytes chr complex dict divmod enumerate filter float format
frozenset hex int isinstance len list map max min oct ord pow range repr reversed round set slice
sorted str sum tuple type zip"""
_ORDER_FREE = ("sorted", "min", "max", "sum", "len", "set", "frozenset", "all", "any")
_UNKNOWN = object()


@dataclass
class Expectation:
    """One run of one comparison. With neither a value nor bounds, only the student's process can tell."""

    value: Plain | None = None
    bounds: tuple[int, int] | None = None
    hint: Hint | None = None
    known: dict[str, Hint] = field(default_factory=dict)
    near: tuple[Measure, Tolerance] | None = None  # if the value need only be close

    @property
    def is_known(self) -> bool:
        return bool(self.value or self.bounds)

    def accepts(self, claim: Claim) -> bool:
        if self.near:
            return self.near[0].accepts(claim.measure, self.near[1])
        if self.bounds:
            count = claim.text.removesuffix(".0")
            return count.isdecimal() and self.bounds[0] <= int(count) <= self.bounds[1]
        return self.value is None or claim.text == self.value.text

    def hint_for(self, claim: Claim) -> Hint | None:
        key = f"({claim.text[1:-1]})" if claim.kind == "list" else claim.text
        by_type = self.value and hint_from_types(Plain(claim.kind, claim.text), self.value)
        return self.known.get(key) or by_type or self.hint


@dataclass
class Foreseen:
    expectations: dict[Site, list[Expectation]] = field(default_factory=lambda: defaultdict(list))
    impure: set[ast.stmt] = field(default_factory=set)  # what could not be played
    rows: dict[ast.For, list[list[Any]]] = field(default_factory=lambda: defaultdict(list))


class Foresight:
    """Plays a notebook's cells in order, keeping their globals."""

    def __init__(self) -> None:
        pure = {name: getattr(builtins, name) for name in _PURE_BUILTINS.split()}
        self._globals: dict[str, Any] = {"__builtins__": pure | {"__import__": _import_if_pure}}
        self._handed: dict[int, object] = {}  # lists and the like that student code was given
        self._compiled: dict[ast.AST, CodeType] = {}

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self._globals.pop(name, None)
            self._globals["__builtins__"].pop(name, None)

    def play(self, tree: ast.Module, sites: list[Site]) -> Foreseen:
        self._found, self._sites = Foreseen(), {site.call: site for site in sites}
        for node in tree.body:
            if is_check(node):
                parameters = {each.arg for each in node.args.args}
                self._play_block(
                    node.body, {k: v for k, v in self._globals.items() if k not in parameters}
                )
            else:
                self._play_block([node], self._globals)
        return self._found

    def value_of(self, node: ast.expr | None, names: dict[str, Any] | None = None) -> Any:
        try:
            return node and self._run(node, self._globals if names is None else names)
        except Exception:
            return _UNKNOWN

    def _run(self, node: ast.expr | ast.stmt, names: dict[str, Any]) -> Any:
        if any(id(names.get(name)) in self._handed for name in _looked_into(node)):
            raise NameError  # the student's code may rightly have reordered it
        if node not in self._compiled:
            if any(_REACHES_OUT.fullmatch(name) for name in _borrowed_names(node)):
                raise NameError
            self._compiled[node] = (
                compile(ast.Expression(node), "<foresight>", "eval")
                if isinstance(node, ast.expr)
                else compile(ast.Module([node], []), "<foresight>", "exec")
            )
        return eval(self._compiled[node], names)

    def _hand_over(self, node: ast.AST, names: dict[str, Any]) -> None:
        for call in (each for each in ast.walk(node) if isinstance(each, ast.Call)):
            if getattr(call.func, "id", "") not in self._globals["__builtins__"]:
                for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
                    value = names.get(getattr(argument, "id", ""))
                    if isinstance(value, list | dict | set) or _is_array(value):
                        self._handed[id(value)] = value

    def _play_block(self, block: list[ast.stmt], names: dict[str, Any]) -> None:
        for node in block:
            try:
                self._play(node, names)
            except Exception:
                self._found.impure.update(n for n in ast.walk(node) if isinstance(n, ast.stmt))
                self._hand_over(node, names)
                for name in _touched(node):
                    names.pop(name, None)
                if _holds(node, ast.Return) and not isinstance(node, ast.FunctionDef):
                    return

    def _play(self, node: ast.stmt, names: dict[str, Any]) -> None:
        if isinstance(node, ast.Expr) and node.value in self._sites:
            site = self._sites[node.value]
            self._hand_over(site.actual, names)
            self._found.expectations[site].append(self._expectation(site, names))
        elif isinstance(node, ast.For | ast.If) and not _holds(
            node, ast.Break, ast.Continue, ast.Return
        ):
            self._play_compound(node, names)
        elif _holds(node, ast.Try):
            raise NameError  # its `except` would hide just that
        else:
            self._run(node, names)

    def _play_compound(self, node: ast.For | ast.If, names: dict[str, Any]) -> None:
        if isinstance(node, ast.If):
            self._play_block(node.body if self._run(node.test, names) else node.orelse, names)
            return
        rows = list(self._run(node.iter, names))
        self._found.rows[node].append(deepcopy(rows))
        take_row = ast.Assign([node.target], ast.Name("<row>", ast.Load()), lineno=1, col_offset=0)
        for row in rows:
            names["<row>"] = row
            self._run(ast.fix_missing_locations(take_row), names)
            self._play_block(node.body, names)
        self._play_block(node.orelse, names)

    def _expectation(self, site: Site, names: dict[str, Any]) -> Expectation:
        given = {
            name: self.value_of(node, names)
            for name, node in site.arguments.items()
            if node is not site.actual and name != "function"
        }
        known = given.get("known")
        expectation = Expectation(
            hint=given.get("hint") if given.get("hint") is not _UNKNOWN else None
        )
        if isinstance(known, dict):
            expectation.known = {plain(wrong).text: hint for wrong, hint in known.items()}
        if site.method == "equal" and plain(given["expected"]).is_exact:
            expectation.value = plain(given["expected"])
        elif site.method == "close" and _UNKNOWN not in (given.get("rel"), given.get("abs")):
            measure = Measure(given["expected"])
            if (shape := measure.outline).is_exact:
                expectation.value = Plain(shape.kind, plain(given["expected"]).text)
                expectation.near = measure, Tolerance.of(given.get("rel"), given.get("abs"))
        elif site.method == "about" and _UNKNOWN not in (given["out_of"], given["chance"]):
            expectation.bounds = plausible_counts(given["out_of"], given["chance"])
        return expectation


def _import_if_pure(name: str, *arguments: Any) -> Any:
    if name.partition(".")[0] not in _PURE_MODULES.split():
        raise ImportError(name)
    return __import__(name, *arguments)


def _is_array(value: object) -> bool:
    return hasattr(value, "__array__") and hasattr(value, "__len__")


def _borrowed_names(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.Attribute):
            yield each.attr
        elif isinstance(each, ast.ImportFrom):
            yield from (*str(each.module).split("."), *(alias.name for alias in each.names))


@lru_cache(4096)
def _looked_into(node: ast.AST) -> set[str]:
    """The names that it reads, other than whole, as `sorted(deck)` does."""
    whole = {
        argument
        for call in ast.walk(node)
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in _ORDER_FREE
        for argument in call.args
    }
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name) and each not in whole)
    return {each.id for each in names if isinstance(each.ctx, ast.Load)}


def _holds(node: ast.AST, *kinds: type[ast.stmt]) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))


def _touched(statement: ast.stmt) -> set[str]:
    """The names that it sets, and those whose contents it may change."""
    names = names_in(statement, ast.Store)
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(owner, ctx=ast.Store()) | ast.Subscript(owner, ctx=ast.Store()):
                names |= names_in(owner)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner)))):
                names.add(owner)
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.alias(name):
                names.add(getattr(node, "asname", None) or name)
    return names
