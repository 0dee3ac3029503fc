"""A problem's model answer inside a lecture, where a slide can swap one part for a wrong one."""

import builtins
import linecache
import os
import sys
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from lambda_arena.engine import Slot, read_work
from lambda_arena.guard.patching import replace_method, replaced_attributes, replaced_items
from lambda_arena.guard.supervision import InputAsked, refuse_input
from lambda_arena.text.setting import CourseLanguage, choose_language


class ModelAnswer:
    """Runs a source notebook's given cells and answers in this notebook, and shows nothing of them.

    The working folder becomes that notebook's, so that its data files are found. `language` is the
    stepper's, if it is not to follow the course's setting.
    """

    def __init__(self, notebook: str, language: CourseLanguage | None = None) -> None:
        from IPython.core.getipython import get_ipython

        shell: Any = get_ipython()
        self._namespace, self._swaps = shell.user_ns, ExitStack()
        path = (_first_folder() / notebook).resolve()
        if not path.is_file():
            raise FileNotFoundError(f"{path} is missing: give this cell the source notebook's path")
        if language:
            choose_language(language)
        os.chdir(path.parent)
        slots = [Slot(cell, cell.source) for cell in read_work(path).cells]
        while slots and not slots[-1].is_test:  # what follows the tests is games and handing in
            slots.pop()
        for slot in slots:
            if slot.cell.kind == "code" and not slot.is_test:
                _run_unseen(shell, slot)
        shell.InteractiveTB.set_mode("Minimal")  # a traceback would not fit on a slide

    def but_with(self, part: Any) -> Any:
        """Decorate a function, or a class with only some methods, to use it in the model's place.

        Whatever was swapped before is put back first.
        """
        self._swaps.close()
        if not isinstance(part, type):
            self._swaps.enter_context(replaced_items(self._namespace, **{part.__name__: part}))
            return part
        whole = self._namespace[part.__name__]
        for name, member in vars(part).items():
            if not name.startswith("__") or isinstance(member, FunctionType):
                self._swaps.callback(replace_method(whole, name, member))
                _move_into(whole, member)
        return whole


@cache
def _first_folder() -> Path:
    """Where the lecture lies. Its paths start here, even once the working folder has changed."""
    return Path.cwd()


def _run_unseen(shell: Any, slot: Slot) -> None:
    """Run a cell as a grader would: no panel opens, nobody types, and a given cell may fail."""
    from IPython.utils.capture import capture_output

    source, name = shell.transform_cell(slot.shown), f"<model {hash(slot.shown)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    environment: Any = os.environ
    with (
        capture_output(),
        replaced_items(environment, NBGRADER_EXECUTION="lecture"),
        replaced_attributes(builtins, input=refuse_input),
        suppress(InputAsked) if slot.is_answer else suppress(InputAsked, Exception),
    ):
        exec(compile(source, name, "exec"), shell.user_ns)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _move_into(kind: type, member: object) -> None:
    """Make `super()` in a method mean the parent of this class."""
    function = getattr(member, "fget", None) or getattr(member, "__func__", member)
    if isinstance(function, FunctionType):
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if "__class__" in cells:
            cells["__class__"].cell_contents = kind
