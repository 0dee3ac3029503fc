"""Watch the cells that a student runs, and notice a class or function that its cell did not make.

A cell with a typing slip leaves the earlier version in place, and checking that one would
promise marks that the saved notebook cannot earn.
"""

import re
import sys
import traceback
from collections.abc import Callable
from typing import Any

from lambda_arena.checks import verdicts
from lambda_arena.checks.handout import GivenCell, notebooks
from lambda_arena.guard.grading import under_grading
from lambda_arena.guard.outputs import describe
from lambda_arena.text import Text

_DEFINITION = re.compile(r"^[^\w\n#]?(?:async\s+)?(?:class|def)\W+(\w+)", re.MULTILINE)

_left_behind: dict[str, Text] = {}
_made_by: dict[str, str] = {}  # each name's cell, where the front end tells cells apart
_before: dict[str, object] = {}
has_run: set[str] = set()  # the text of each cell, since we began to watch


def left_behind(qualified_name: str) -> Text | None:
    """Why this function, or this method's class, is not what the student last tried to run."""
    return _left_behind.get(qualified_name.partition(".")[0])


def is_watching() -> bool:
    """Whether a person is running the notebook, cell by cell."""
    return not under_grading() and _shell() is not None


def set_up_not_run() -> list[GivenCell]:
    """The locked cells at the top of the handout that this kernel has not run."""
    if not is_watching():
        return []
    ran = has_run | {source.strip() for source in _shell().history_manager.input_hist_raw}
    missing = [
        [cell for cell in notebook if cell.role == "setup" and cell.source.strip() not in ran]
        for notebook in notebooks()
    ]
    return missing[0] if len(missing) == 1 else []  # of several, we cannot tell which is open


def watch_cells(then: Callable[[Any, set[str], BaseException | None], None]) -> None:
    """Start to compare the notebook's names before and after each cell.

    `then` is given the shell, the names that the cell has defined or tried to, and its error.
    """
    shell = _shell()

    def after(result: Any) -> None:
        if result:
            has_run.add(result.info.raw_cell.strip())
            then(shell, _compare(shell.user_ns, result), result.error_in_exec)

    if is_watching():
        shell.events.register("pre_run_cell", lambda _: _remember(shell.user_ns))
        shell.events.register("post_run_cell", after)


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _remember(namespace: dict[str, object]) -> None:
    _before.clear()
    _before.update(namespace)


def _compare(namespace: dict[str, object], result: Any) -> set[str]:
    source, cell = result.info.raw_cell, getattr(result.info, "cell_id", None)
    written = set(_DEFINITION.findall(source))
    made = {name for name, value in namespace.items() if _before.get(name, _before) is not value}
    if not _before:  # the cell that imported us began before we watched
        made &= written
    _before.clear()
    dropped = {name for name, maker in _made_by.items() if maker == cell} - made
    for name in made:
        _left_behind.pop(name, None)
        _made_by.pop(name, None)
        if cell and name in written:
            _made_by[name] = cell
    error = result.error_before_exec or result.error_in_exec
    for name in (written - made if error else set()) | (dropped if error else dropped - written):
        words = verdicts.CELL_FAILED if error else verdicts.NO_LONGER_DEFINED
        _left_behind[name] = words.format(name=name, why=error and _why(error, source))
    return made | dropped | (written if error else set())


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
