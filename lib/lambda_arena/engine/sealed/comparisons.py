"""A test cell as a syntax tree: its checks, and the comparisons that stand directly in them."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeGuard

PARAMETERS = {
    "equal": ("actual", "expected", "hint", "known"),
    "close": ("actual", "expected", "hint", "rel", "abs"),
    "raises": ("exception", "function"),
    "true": ("condition", "hint", "expected", "actual"),
    "about": ("count", "out_of", "chance", "hint"),
}
# A test that is only timed must not depend on a magic, which a student's cell could replace.
_TIMING = re.compile(r"\A(\s*)%%(?:time|capture)[ \t]*$|^([ \t]*(?:\w+ *= *)?)%time[ \t]+", re.M)


@dataclass(eq=False)
class Site:
    """One comparison in the source, such as a `test.equal`."""

    number: int
    check: ast.FunctionDef
    call: ast.Call
    method: str
    arguments: dict[str, ast.expr]

    @property
    def actual(self) -> ast.expr:
        """What runs the student's code."""
        return self.call if self.method == "raises" else self.arguments[PARAMETERS[self.method][0]]


def parse_cell(source: str, name: str) -> ast.Module | None:
    """None if it is neither Python nor IPython."""
    with suppress(SyntaxError):
        return _compilable(source, name)
    from IPython.core.inputtransformer2 import TransformerManager

    if source.lstrip().startswith("%%capture"):
        source += "\npass"  # it shows no result, so it gives no partial credit
    with suppress(SyntaxError):
        return _compilable(TransformerManager().transform_cell(_TIMING.sub(r"\1\2", source)), name)
    return None


def _compilable(source: str, name: str) -> ast.Module:
    tree = ast.parse(source, name)
    compile(tree, name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return tree


def is_check(node: ast.AST) -> TypeGuard[ast.FunctionDef]:
    return isinstance(node, ast.FunctionDef) and any(map(_is_check_call, node.decorator_list))


def _is_check_call(node: ast.AST) -> TypeGuard[ast.Call]:
    function = getattr(node, "func", None)
    return "check" in (getattr(function, "attr", ""), getattr(function, "id", ""))


def seconds_asked_for(tree: ast.Module) -> Iterator[ast.expr | None]:
    """Each check's own `seconds`, if it has that."""
    for call in filter(_is_check_call, ast.walk(tree)):
        named = [keyword.value for keyword in call.keywords if keyword.arg == "seconds"]
        yield next(iter(named + call.args[2:]), None)


def sites_in(tree: ast.Module) -> list[Site]:
    sites: list[Site] = []
    for check in filter(is_check, tree.body):
        test = [parameter.arg for parameter in check.args.args[:1]]
        for node in ast.walk(check):
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), method)) as call):
                    if owner in test and method in PARAMETERS and (found := _bind(call, method)):
                        sites.append(Site(len(sites), check, call, method, found))
    return sites


def written_hints(tree: ast.Module) -> Iterator[Any]:
    """Each hint that is spelt out in a comparison, a check's table of errors, or its asserts."""
    checks = filter(is_check, ast.walk(tree))
    nodes = [n.msg for check in checks for n in ast.walk(check) if isinstance(n, ast.Assert)]
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        method = getattr(call.func, "attr", "")
        given = (method in PARAMETERS and _bind(call, method)) or {}
        tables = [given.get("known")]
        if _is_check_call(call):
            tables = [*call.args, *(keyword.value for keyword in call.keywords)]
        nodes += [given.get("hint"), *(v for t in tables for v in getattr(t, "values", []))]
    for node in filter(None, nodes):
        with suppress(ValueError, TypeError):
            yield ast.literal_eval(node)


def _bind(call: ast.Call, method: str) -> dict[str, ast.expr] | None:
    arguments = dict(zip(PARAMETERS[method], call.args, strict=False))
    arguments |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    is_spread = "None" in arguments or ast.Starred in map(type, arguments.values())
    return None if is_spread or not {*PARAMETERS[method][:2]} <= arguments.keys() else arguments


def names_in(node: ast.AST, context: type[ast.expr_context] = ast.expr_context) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
