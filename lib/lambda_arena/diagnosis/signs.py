"""Code that runs without complaint, but cannot mean what its writer meant."""

import ast
import builtins
import inspect
import linecache
import re
from collections.abc import Iterator
from difflib import get_close_matches
from types import FunctionType

from lambda_arena.diagnosis.source import UNKNOWN, Finding, Function, Place

_RETURN_NOTHING = ("append", "extend", "insert", "remove", "sort", "reverse", "clear", "shuffle")
_SINGLE_VALUES = (int, float, str)


def sign_finding(functions: list[Function]) -> Finding | None:
    """The first such mistake in these functions. The surest signs are looked for first."""
    signs = (
        _result_is_none,
        _method_not_called,
        _comparison_misread,
        _statement_does_nothing,
        _local_meant_for_self,
        _attribute_misspelt,
        _argument_ignored,
    )
    return next((found for sign in signs for each in functions for found in sign(each)), None)


def _result_is_none(function: Function) -> Iterator[Finding]:
    for target, statement in function.assignments():
        match statement.value:
            case ast.Call(ast.Attribute(attr=name)) if name in _RETURN_NOTHING:
                if function.value_of(target) is None and name not in _method_names(function):
                    yield function.finding("returns-nothing", statement.value)


def _method_not_called(function: Function) -> Iterator[Finding]:
    for node in _used_as_values(function):
        if isinstance(node, ast.Attribute):
            value = function.value_of(node)  # unknown inside a comprehension
            may_be_one = value is UNKNOWN or isinstance(value, FunctionType)
            if may_be_one and node.attr in _method_names(function):
                yield function.finding("missing-parentheses", node)


def _used_as_values(function: Function) -> Iterator[ast.expr]:
    for node in function.nodes(ast.AST):
        match node:
            case ast.If(used) | ast.While(used) | ast.IfExp(used) | ast.UnaryOp(operand=used):
                yield used
            case ast.Expr(used) | ast.FormattedValue(used) | ast.AugAssign(value=used):
                yield used
            case ast.BoolOp(values=several) | ast.comprehension(ifs=several):
                yield from several
            case ast.BinOp(left, _, right) | ast.Compare(left, _, [right]):
                yield from (left, right)


def _method_names(function: Function) -> set[str]:
    """Of the notebook's classes, given ones included."""
    classes = [each for each in function.frame.f_globals.values() if isinstance(each, type)]
    members = (pair for kind in classes for base in kind.__mro__ for pair in vars(base).items())
    return {name for name, member in members if isinstance(member, FunctionType)}


def _comparison_misread(function: Function) -> Iterator[Finding]:
    for node in function.nodes(ast.expr):
        match node:
            case ast.Compare(
                left, [ast.Eq() | ast.NotEq()], [ast.List() | ast.Tuple() | ast.Set()]
            ):
                is_remainder = isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mod)
                if is_remainder or isinstance(function.value_of(left), _SINGLE_VALUES):
                    yield function.finding("equals-for-in", node)
            case ast.Compare(
                _, [ast.Eq() | ast.NotEq()], [ast.BoolOp(values=[ast.Constant(), *_])]
            ):
                yield function.finding("or-alone", node)
            case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(int() | str() as value)]):
                if type(value) is not bool:
                    yield function.finding("or-alone", node)
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(str())]):
                yield function.finding("is-for-equals", node)


def _statement_does_nothing(function: Function) -> Iterator[Finding]:
    for statement in function.nodes(ast.Expr):
        match statement.value:
            case ast.Compare(_, [ast.Eq()]):
                yield function.finding("compares-only", statement)
            case ast.BinOp() | ast.JoinedStr() | ast.ListComp(ast.Name()):
                yield function.finding("result-dropped", statement)
    for _, assignment in function.assignments():
        place = Place(function.frame.f_code, assignment.lineno)
        if typed := re.search(r" (=[+-]) ", place.line.partition("#")[0].partition('"')[0]):
            yield Finding("signs-swapped", place, typed[1])


def _local_meant_for_self(function: Function) -> Iterator[Finding]:
    if function.owner is None or function.node.name == "__init__":
        return
    for target, statement in function.assignments():
        if not (isinstance(target, ast.Name) and target.id in function.frame.f_code.co_varnames):
            continue
        is_attribute = inspect.getattr_static(function.owner, target.id, UNKNOWN) is not UNKNOWN
        is_flag = getattr(statement.value, "value", None) is True
        if (is_attribute or is_flag) and not _is_read_later(function, target.id, statement):
            yield function.finding("missing-self", target)


def _attribute_misspelt(function: Function) -> Iterator[Finding]:
    if function.owner is None or function.node.name == "__init__":
        return
    for target, _ in function.assignments():
        if isinstance(target, ast.Attribute) and function.value_of(target.value) is function.owner:
            cell = "".join(linecache.getlines(function.frame.f_code.co_filename))
            others = getattr(function.owner, "__dict__", {}).keys() - {target.attr}
            is_alone = len(re.findall(rf"\b{target.attr}\b", cell)) == 1
            is_inherited = any(target.attr in names for names in _names_set_by_init(function))
            if is_alone and not is_inherited and get_close_matches(target.attr, others, 1, 0.85):
                yield function.finding("misspelt-attribute", target)


def _names_set_by_init(function: Function) -> Iterator[tuple[str, ...]]:
    for kind in type(function.owner).__mro__:
        if isinstance(init := vars(kind).get("__init__"), FunctionType):
            yield init.__code__.co_names


def _is_read_later(function: Function, name: str, statement: ast.stmt) -> bool:
    lines = function.lines_that_read(name)
    for node in function.nodes(ast.stmt):
        for block in (getattr(node, "body", []), getattr(node, "orelse", [])):
            if statement in block and isinstance(block[-1], ast.Return):
                return any(statement.lineno < line <= (block[-1].end_lineno or 0) for line in lines)
    loops = (node for node in function.nodes(ast.stmt) if isinstance(node, ast.For | ast.While))
    starts = [loop.lineno - 1 for loop in loops if statement in ast.walk(loop)]
    return any(line > min(starts, default=statement.end_lineno or 0) for line in lines)


def _argument_ignored(function: Function) -> Iterator[Finding]:
    parameters = function.parameters if function.owner is None else function.parameters[1:]
    for target, statement in function.assignments():
        name = getattr(target, "id", "")
        first_read = min(function.lines_that_read(name), default=0)
        replaces = isinstance(statement, ast.Assign) and first_read > (statement.end_lineno or 0)
        if name in parameters and statement in function.node.body and replaces:
            yield function.finding("arguments-unused", statement)
    if all(map(function.lines_that_read, parameters)):
        return
    own = {node.id for node in function.nodes(ast.Name) if isinstance(node.ctx, ast.Store)}
    own |= {*function.frame.f_code.co_varnames, *(node.arg for node in function.nodes(ast.arg))}
    called = {call.func for call in function.nodes(ast.Call)}
    for node in function.nodes(ast.Name):
        is_outside = node.id not in own and not hasattr(builtins, node.id)
        value = function.value_of(node)
        is_a_value = value is UNKNOWN or value is None or isinstance(value, _SINGLE_VALUES)
        is_misspelt = value is UNKNOWN and (node in called or node.id[0].isupper())
        if is_outside and is_a_value and not (node.id.isupper() or is_misspelt):
            yield function.finding("arguments-unused", node)
