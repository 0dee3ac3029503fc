"""Run a test cell for a grader, inside the student's process, and send back a record of it.

None of IPython's hooks has a say in that record, and a cell without one earns nothing.
The grader believes only the claims that it can verify.
"""

import linecache
import marshal
import sys
from collections.abc import Callable
from contextlib import suppress
from inspect import CO_COROUTINE
from pathlib import Path
from typing import Any

from lambda_arena.checks import claims, running, test
from lambda_arena.checks.claims import ledger
from lambda_arena.checks.failure import is_hint
from lambda_arena.guard.chance import fix_chance
from lambda_arena.guard.clock import allowance
from lambda_arena.guard.outputs import RECORD_MIME, Output, raised
from lambda_arena.guard.patching import replaced_attributes

_evaluate, _load = eval, marshal.loads  # before a cell can replace them
_pristine: dict[str, Any] = {}


def begin(seconds: float, hurried_seconds: float, stopped: list[str], lends: bool) -> None:
    """The first thing that a graded session runs."""
    fix_chance()
    allowance.seconds, allowance.hurried_seconds = seconds, hurried_seconds
    allowance.stopped, allowance.may_kill, ledger.lends = set(stopped), True, lends
    shell = sys.modules["IPython"].get_ipython()
    _pristine.update(
        shell=shell,
        folder=Path.cwd(),
        publish=shell.display_pub.publish,
        library=[(each, dict(vars(each))) for each in (claims, running, test, test.Test)],
    )


def run(payload: bytes) -> None:
    with suppress(StopIteration):
        run_async(payload).send(None)


async def run_async(payload: bytes) -> None:
    body, last, source, files = _load(payload)
    name, shell = body.co_filename, _pristine["shell"]
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    record: dict[str, Any] = {"checks": [], "error": None, "result": None}
    ledger.checks = record["checks"]
    errors: list[Output] = []
    try:
        for path, content in files.items():  # only now, so that nothing shown can quote them
            (_pristine["folder"] / path).parent.mkdir(parents=True, exist_ok=True)
            (_pristine["folder"] / path).write_bytes(content)
        with replaced_attributes(shell, showtraceback=_keeping(errors)):
            for code in filter(None, (body, last)):
                value = _evaluate(code, shell.user_ns)
                value = await value if code.co_flags & CO_COROUTINE else value
        if value is not None:
            shell.user_ns["_"] = value
            record["result"] = repr(value)[:1000]
            if not isinstance(value, int | float | str):
                with suppress(Exception):
                    _pristine["publish"](*shell.display_formatter.format(value))
    except BaseException as error:
        errors.append(raised(error))
    ledger.checks = None
    record["error"] = errors[0] if errors else None
    record["altered"] = not all(was.items() <= vars(it).items() for it, was in _pristine["library"])
    if ledger.hints:
        record["hints"] = [hint if is_hint(hint) else [repr(hint)] for hint in ledger.hints]
        ledger.hints.clear()
    _pristine["publish"]({RECORD_MIME: record})


def _keeping(errors: list[Output]) -> Callable[..., None]:
    """Some magics and widgets catch an error, and only have IPython show it."""

    def show_traceback(exc_tuple: Any = None, *args: object, **named: object) -> None:
        if error := (exc_tuple or sys.exc_info())[1]:
            errors.append(raised(error))

    return show_traceback
