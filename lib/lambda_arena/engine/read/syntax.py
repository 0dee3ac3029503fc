"""A test cell as a syntax tree, and as compiled code."""

import ast
import re
from contextlib import suppress
from types import CodeType
from typing import TypeGuard

# A test that is only timed must not depend on a magic, which a student's cell could replace.
_TIMING = re.compile(r"\A(\s*)%%(?:time|capture)[ \t]*$|^([ \t]*(?:\w+ *= *)?)%time[ \t]+", re.M)
_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


def parse_cell(source: str, name: str) -> ast.Module | None:
    """The cell's tree, with any magics as calls. None if it is neither Python nor IPython."""
    with suppress(SyntaxError):
        return cell_tree(source, name)
    from IPython.core.inputtransformer2 import TransformerManager

    if source.lstrip().startswith("%%capture"):
        source += "\npass"  # it shows no result, so it gives no partial credit
    with suppress(SyntaxError):
        return cell_tree(TransformerManager().transform_cell(_TIMING.sub(r"\1\2", source)), name)
    return None


def cell_tree(source: str, name: str) -> ast.Module:
    """Parse a cell of plain Python. A final `;` hides its result, so that becomes a `pass`."""
    tree = ast.parse(source, name)
    if tree.body:
        last = tree.body[-1]
        line = re.split(r"\r\n?|\n", source)[(last.end_lineno or 1) - 1]
        if line.encode()[last.end_col_offset :].lstrip().startswith(b";"):
            tree.body.append(ast.copy_location(ast.Pass(), last))
    return tree


def compile_cell(tree: ast.Module, name: str) -> list[CodeType]:
    """The cell's code, for `eval`. The last part gives the value that a notebook would show."""
    ast.fix_missing_locations(tree)
    match tree.body:
        case [*body, ast.Expr(result)]:
            return [
                compile(ast.Module(body, []), name, "exec", _FLAGS, dont_inherit=True),
                compile(ast.Expression(result), name, "eval", _FLAGS, dont_inherit=True),
            ]
    return [compile(tree, name, "exec", _FLAGS, dont_inherit=True)]


def check_call(node: ast.AST) -> ast.Call | None:
    """The `check(...)` that decorates this node, if it is a check."""
    for decorator in node.decorator_list if isinstance(node, ast.FunctionDef) else ():
        match decorator:
            case ast.Call(ast.Name("check") | ast.Attribute(attr="check")):
                return decorator
    return None


def is_check(node: ast.AST) -> TypeGuard[ast.FunctionDef]:
    """Whether it is a function under `@check(...)`."""
    return check_call(node) is not None


def names_in(node: ast.AST, context: type[ast.expr_context] = ast.expr_context) -> set[str]:
    """The variables that this code names, or only those that it loads or stores."""
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
