"""Values and expressions, as a failed check quotes them."""

import ast
import linecache
import reprlib
from collections.abc import Callable
from enum import Enum
from types import FrameType

from lambda_arena.checks.failure import Report
from lambda_arena.checks.values import is_table, ordinary


class _Short(reprlib.Repr):
    """A `repr` of bounded length, which shows an array or a table on one line."""

    def repr_instance(self, x: object, level: int) -> str:
        simple = ordinary(x)
        if is_table(x):
            parts = dict(simple) if isinstance(simple, dict) else {"values": simple}
            values = self.repr1(parts.pop("values"), level)
            labels = [f"{name}={self.repr1(part, level)}" for name, part in parts.items()]
            return f"{type(x).__name__}({', '.join([values, *labels])})"
        if simple is x or isinstance(x, tuple | Enum):  # these read best with their names
            return super().repr_instance(x, level)
        return self.repr1(simple, level)


_short = _Short()
_short.maxstring = _short.maxother = 120
_short.maxlist = _short.maxtuple = _short.maxdict = 12
show = _short.repr


def contrast(
    checked: str, actual: object, expected: object, agree: Callable[[object, object], bool]
) -> Report:
    """Report both values or, where they are too long to show, the first items that differ."""
    report = Report(expected=show(expected), actual=show(actual))
    if "..." in report["expected"]:
        got, wanted = ordinary(actual), ordinary(expected)
        keys: list[object] = []
        if isinstance(got, list | tuple) and isinstance(wanted, list | tuple):
            if len(got) != len(wanted):
                return contrast(f"len({checked or '…'})", len(got), len(wanted), agree)
            keys = list(range(len(wanted)))
        elif isinstance(got, dict) and isinstance(wanted, dict) and got.keys() == wanted.keys():
            keys = list(wanted)
        for key in keys:
            if not agree(got[key], wanted[key]):
                part = f".{key}" if is_table(actual) and isinstance(got, dict) else f"[{key!r}]"
                return contrast(f"{checked or '…'}{part}", got[key], wanted[key], agree)
    return report | Report(checked=checked) if checked else report


def first_argument(caller: FrameType) -> str:
    """The source of `x` in the `test.equal(x, ...)` that this frame is calling."""
    code = caller.f_code
    first, last, start, end = list(code.co_positions())[caller.f_lasti // 2]
    if first is None or last is None:
        return ""
    lines = [line.encode() for line in linecache.getlines(code.co_filename)[first - 1 : last]]
    try:
        lines[-1] = lines[-1][:end]
        call = ast.parse(b"".join(lines)[start:], mode="eval").body
        return ast.unparse(call.args[0]) if isinstance(call, ast.Call) else ""
    except (IndexError, SyntaxError):
        return ""
