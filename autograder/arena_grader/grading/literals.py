"""Values that are written out in a test cell: as a literal, or as a column of a literal table."""

import ast
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_NUMBERS_WITHOUT_A_LITERAL = {"nan": math.nan, "inf": math.inf}


class _Numbers(ast.NodeTransformer):
    """Makes constants of `1 / 3`, `np.nan` and `float("inf")`, for which Python has no literal."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.BinOp(ast.Constant(int(top)), ast.Div(), ast.Constant(int(bottom))) if bottom:
                return ast.Constant(top / bottom)
            case ast.Attribute(ast.Name("math" | "np" | "numpy"), "nan" | "inf" as name):
                return ast.Constant(_NUMBERS_WITHOUT_A_LITERAL[name])
            case ast.Call(ast.Name("float"), [ast.Constant("nan" | "inf" as name)]):
                return ast.Constant(_NUMBERS_WITHOUT_A_LITERAL[name])
        return self.generic_visit(node)


def value_of(node: ast.expr) -> Any:
    """The value of a literal. Raises ValueError for any other expression."""
    try:
        return ast.literal_eval(node)
    except ValueError:
        copy = ast.parse(f"({ast.unparse(node)})", mode="eval")
    except TypeError as error:  # such as a list inside a set
        raise ValueError from error
    try:
        return ast.literal_eval(_Numbers().visit(copy))
    except TypeError as error:
        raise ValueError from error


class Scope:
    """The variables of a check or a cell that are set just once, so that a name means one thing."""

    def __init__(self, body: list[ast.stmt], outer: "Scope | None" = None) -> None:
        nodes = [node for statement in body for node in ast.walk(statement)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        self._outer = outer
        self._reads = Counter(name.id for name in names if isinstance(name.ctx, ast.Load))
        self._writes = Counter(name.id for name in names if not isinstance(name.ctx, ast.Load))
        self._writes.update(n for node in nodes if isinstance(node, ast.Global) for n in node.names)
        self.assigned = {
            target.id: statement.value
            for statement in body
            if isinstance(statement, ast.Assign)
            for target in statement.targets[:1]
            if isinstance(target, ast.Name) and len(statement.targets) == 1
            if self._writes[target.id] == 1
        }

    def resolve(self, node: ast.expr) -> ast.expr:
        """What a variable was set to, or else the node itself."""
        if not isinstance(node, ast.Name):
            return node
        return self._home_of(node.id).assigned.get(node.id, node)

    def is_used_once(self, name: str, besides: Iterable[ast.AST] = ()) -> bool:
        """Whether it is set once and read once, so that nothing else can see or change its value.

        Reads inside `besides` do not count.
        """
        home = self._home_of(name)
        excused = sum(
            getattr(node, "id", "") == name for each in besides for node in ast.walk(each)
        )
        return home._writes[name] == home._reads[name] - excused == 1

    def is_local(self, name: str) -> bool:
        """Whether it is set in this scope."""
        return name in self._writes

    def _home_of(self, name: str) -> "Scope":
        return self if self.is_local(name) or not self._outer else self._outer._home_of(name)


def rows_of(loop: ast.For, scope: Scope) -> list[Mapping[str, ast.expr]]:
    """What the loop's variables stand for on each turn. Empty unless it runs over a literal table.

    A table is a list, a tuple or a set, a dict's `.items()`, or a `zip` of tables.
    """
    return [dict(_unpack(loop.target, row)) for row in _items(loop.iter, scope)]


def _items(table: ast.expr, scope: Scope) -> list[ast.expr]:
    def written(node: ast.expr) -> ast.expr:
        is_shared = isinstance(node, ast.Name) and not scope.is_used_once(node.id)
        return node if is_shared else scope.resolve(node)

    match written(table):
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [] if any(isinstance(item, ast.Starred) for item in items) else items
        case ast.Call(ast.Attribute(owner, "items"), []):
            if isinstance(pairs := written(owner), ast.Dict) and None not in pairs.keys:
                rows = zip(filter(None, pairs.keys), pairs.values, strict=True)
                return [ast.Tuple(list(row)) for row in rows]
        case ast.Call(ast.Name("zip"), columns):
            zipped = zip(*(_items(column, scope) for column in columns), strict=False)
            return [ast.Tuple(list(row)) for row in zipped]
    return []


def _unpack(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    match target, value:
        case ast.Name(name), _:
            yield name, value
        case ast.Tuple(names) | ast.List(names), ast.Tuple(items) | ast.List(items):
            is_spread = any(isinstance(each, ast.Starred) for each in names + items)
            if len(names) == len(items) and not is_spread:
                for name_or_names, item in zip(names, items, strict=True):
                    yield from _unpack(name_or_names, item)
