"""Notice when the kernel holds a class or function that its cell, as last run, did not make.

A cell with a typing slip leaves the earlier version in place, and checking that one would
promise marks that the saved notebook cannot earn.
"""

import re
import sys
import traceback
from typing import Any

from lambda_arena.checks import verdicts
from lambda_arena.guard.grading import under_grading
from lambda_arena.guard.outputs import describe
from lambda_arena.text import Text

_DEFINITION = re.compile(r"^[^\w\n#]?(?:async\s+)?(?:class|def)\W+(\w+)", re.MULTILINE)

_left_behind: dict[str, Text] = {}
_made_by: dict[str, str] = {}  # each name's cell, where the front end tells cells apart
_before: dict[str, object] = {}


def left_behind(qualified_name: str) -> Text | None:
    """Why this function, or this method's class, is not what the student last tried to run."""
    return _left_behind.get(qualified_name.partition(".")[0])


def watch_cells() -> None:
    """Start to compare the notebook's names before and after each cell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and not under_grading():
        shell.events.register("pre_run_cell", lambda _: _remember(shell.user_ns))
        shell.events.register("post_run_cell", lambda result: _compare(shell.user_ns, result))


def _remember(namespace: dict[str, object]) -> None:
    _before.clear()
    _before.update(namespace)


def _compare(namespace: dict[str, object], result: Any) -> None:
    if result is None or not _before:
        return  # the cell that imported us began before we watched
    source, cell = result.info.raw_cell, getattr(result.info, "cell_id", None)
    made = {name for name, value in namespace.items() if _before.get(name, _before) is not value}
    _before.clear()
    dropped = {name for name, maker in _made_by.items() if maker == cell} - made
    written = set(_DEFINITION.findall(source))
    for name in made:
        _left_behind.pop(name, None)
        _made_by.pop(name, None)
        if cell and name in written:
            _made_by[name] = cell
    error = result.error_before_exec or result.error_in_exec
    for name in (written - made if error else set()) | (dropped if error else dropped - written):
        words = verdicts.CELL_FAILED if error else verdicts.NO_LONGER_DEFINED
        _left_behind[name] = words.format(name=name, why=error and _why(error, source))


def _why(error: BaseException, source: str) -> Text:
    from lambda_arena.diagnosis.slips import describe_slips

    if isinstance(error, SyntaxError) and (slips := describe_slips(source)):
        return slips[0]
    frames = traceback.walk_tb(error.__traceback__)
    places = [(f.f_code.co_filename, n) for f, n in frames if f.f_globals["__name__"] == "__main__"]
    numbers = [number for file, number in places if file == places[0][0]]
    lines = source.lstrip("\n").split("\n")
    if numbers and numbers[-1] <= len(lines):
        line = lines[numbers[-1] - 1].strip()
        return verdicts.RAISED_AT.format(number=numbers[-1], line=line, error=describe(error))
    return verdicts.RAISED.format(error=describe(error))
