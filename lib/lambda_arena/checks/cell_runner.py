"""Run a test cell for a grader, inside the student's process, and send back a record of it.

None of IPython's hooks has a say in that record, and a cell without one earns nothing.
"""

import linecache
import marshal
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from inspect import CO_COROUTINE
from pathlib import Path
from typing import Any

from lambda_arena.checks.failure import REPORT_MIME, is_hint
from lambda_arena.checks.logbook import logbook
from lambda_arena.checks.plain import CHECK_NAME, HOOK, Advice, PlainCell
from lambda_arena.guard.chance import fix_chance
from lambda_arena.guard.clock import allowance
from lambda_arena.guard.outputs import RECORD_MIME, Output, raised
from lambda_arena.guard.patching import profiled, replaced_attributes

# These are taken before a student's cell can replace or change them.
_evaluate, _load = eval, marshal.loads
_at_the_start: dict[str, Any] = {}


def begin(
    seconds: float,
    hurried_seconds: float,
    stopped: Collection[str] = (),
    explains: bool = True,
    without_stand_ins: Collection[str] = (),
    is_building: bool = False,
    replays: bool = False,
    is_repair: bool = False,
    advice: Mapping[str, Advice] | None = None,
) -> None:
    """Set a graded run up, before its first cell.

    `advice` goes by each test cell's file name. `Allowance` and `Logbook` explain the others.
    """
    fix_chance()
    allowance.seconds, allowance.hurried_seconds = seconds, hurried_seconds
    allowance.stopped, allowance.may_kill = set(stopped), True
    logbook.explains, logbook.replays, logbook.is_repair = explains, replays, is_repair
    logbook.without_stand_ins, logbook.hints = without_stand_ins, [] if is_building else None
    shell = sys.modules["IPython"].get_ipython()
    _at_the_start.update(shell=shell, folder=Path.cwd(), publish=shell.display_pub.publish)
    _at_the_start.update(advice=advice or {})


def run(payload: bytes) -> None:
    """Run a compiled test cell that has no `await`."""
    with suppress(StopIteration):
        run_async(payload).send(None)


async def run_async(payload: bytes) -> None:
    """Run a compiled test cell, and publish how it went as an output of `RECORD_MIME`."""
    parts, source, hidden_files, plain_target, answers = _load(payload)
    name, shell = parts[0].co_filename, _at_the_start["shell"]
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    record: dict[str, Any] = {"checks": [], "error": None, "result": None}
    logbook.checks = record["checks"]
    errors: list[Output] = []
    plain = PlainCell(shell.user_ns, answers, _at_the_start["advice"].get(name, {}))
    shell.user_ns[HOOK] = plain
    tracer = plain.trace if plain_target and logbook.explains else None
    try:
        for path, content in hidden_files.items():
            (_at_the_start["folder"] / path).parent.mkdir(parents=True, exist_ok=True)
            (_at_the_start["folder"] / path).write_bytes(content)
        with replaced_attributes(shell, showtraceback=_keeping(errors)), profiled(tracer):
            for code in parts:
                value = _evaluate(code, shell.user_ns)
                value = await value if code.co_flags & CO_COROUTINE else value
        if value is not None:
            shell.user_ns["_"] = value
            record["result"] = repr(value)[:1000]
            if not isinstance(value, int | float | str):
                with suppress(Exception):
                    _at_the_start["publish"](*shell.display_formatter.format(value))
    except BaseException as error:
        errors.append(raised(error))
        if plain_target:
            with suppress(Exception):  # the error itself must still be told
                report = plain.report(error, plain_target)
                _at_the_start["publish"]({REPORT_MIME: report, "text/plain": ""})
    logbook.checks = None
    if plain.claims:
        claimed = {
            "name": CHECK_NAME,
            "claims": plain.claims,
            "used_stand_ins": False,
            "seconds": 0,
        }
        record["checks"].insert(0, claimed)
    record["error"] = errors[0] if errors else None
    if logbook.hints:
        record["hints"] = [hint if is_hint(hint) else [repr(hint)] for hint in logbook.hints]
        logbook.hints.clear()
    _at_the_start["publish"]({RECORD_MIME: record})


def _keeping(errors: list[Output]) -> Callable[..., None]:
    """A `showtraceback` that notes the error: some magics and widgets catch one, and only show it."""

    def show_traceback(exc_tuple: Any = None, *args: object, **named: object) -> None:
        if error := (exc_tuple or sys.exc_info())[1]:
            errors.append(raised(error))

    return show_traceback
