"""Mistakes that an error gives away, once it is read beside the code."""

import ast
import inspect
import re
from collections.abc import Iterator

from lambda_arena.diagnosis.source import UNKNOWN, Finding, Function, Place
from lambda_arena.diagnosis.trail import Trail


def crash_finding(trail: Trail, error: BaseException) -> Finding | None:
    """Name the mistake behind a NameError, an AttributeError or a runaway recursion, if it is clear."""
    frames = trail.frames_of(error)
    function = next(filter(None, (Function.of(frame) for frame, _ in reversed(frames))), None)
    if function is None:
        return None
    frame, number = frames[-1]
    place = Place(frame.f_code, number)
    if isinstance(error, NameError) and (quoted := re.search(r"'(\w+)'", str(error))):
        hint = _hint_for_name(trail, function, quoted[1], isinstance(error, UnboundLocalError))
        return Finding(hint, place, quoted[1]) if hint else None
    if isinstance(error, AttributeError) and function.owner is error.obj:
        return next(_set_without_self(trail, str(error.name)), None)
    if isinstance(error, RecursionError) and function.owner is not None:
        name, (frame, number) = function.node.name, frames[len(frames) // 2]
        place = Place(frame.f_code, number)  # the last call may not have reached its first line
        is_inherited = sum(name in vars(kind) for kind in type(function.owner).__mro__) > 1
        if is_inherited and f".{name}(" in place.line:
            return Finding("calls-itself", place, f"{name}()")
    return None


def _hint_for_name(trail: Trail, function: Function, name: str, is_local: bool) -> str | None:
    if name.capitalize() in ("True", "False", "None"):
        return "needs-capital"
    outside = function.frame.f_globals.get(name, UNKNOWN)
    if function.owner is not None:
        values = [each.value for target, each in function.assignments() if _is(target, name)]
        is_flag = any(type(getattr(value, "value", None)) is bool for value in values)
        is_attribute = inspect.getattr_static(function.owner, name, UNKNOWN) is not UNKNOWN
        if is_attribute or is_flag or any(_set_without_self(trail, name)):
            return "missing-self"
    if not is_local:
        return None
    if outside is UNKNOWN:
        return "unset-variable"
    return "name-reused" if callable(outside) else "missing-global"


def _set_without_self(trail: Trail, name: str) -> Iterator[Finding]:
    for function in trail.functions():
        if function.node.name == "__init__" and not function.lines_that_read(name):
            for target, _ in function.assignments():
                if _is(target, name):
                    yield function.finding("missing-self", target)


def _is(target: ast.expr, name: str) -> bool:
    return isinstance(target, ast.Name) and target.id == name
