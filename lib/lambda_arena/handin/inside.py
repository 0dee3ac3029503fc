"""Run the hand-in check's cells in the notebook's own kernel, since a browser can start no other.

To imitate a clean start, each cell runs with separate globals, a scratch folder, and freshly
imported copies of `random` and the library. The notebook's own are put back after each cell.
"""

import builtins
import linecache
import os
import sys
import tempfile
from collections.abc import Generator, Iterator, Mapping
from contextlib import chdir, contextmanager
from inspect import CO_COROUTINE
from pathlib import Path
from types import ModuleType
from typing import Any

from lambda_arena.engine import Job, Stopped, cell_tree, compile_cell
from lambda_arena.guard.capture import captured
from lambda_arena.guard.clock import EndlessLoop, time_limit
from lambda_arena.guard.limits import handout_limits
from lambda_arena.guard.outputs import Output, raised
from lambda_arena.guard.patching import replaced_attributes, replaced_items
from lambda_arena.guard.supervision import refuse_input
from lambda_arena.handin.given import HANDOUT_FOLDER, LIBRARY_FOLDER
from lambda_arena.text.labels import label


def session_inside(
    files: Mapping[str, bytes], jobs: list[Job]
) -> Generator[list[Output], None, None]:
    """Yield each job's outputs, run in this IPython from a folder that has only `files`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, content in files.items():
            if not name.startswith(f"{LIBRARY_FOLDER.name}/"):
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(content)
        namespace = _CleanNamespace(scratch)
        for job in jobs:
            yield namespace.run(job)


class _CleanNamespace:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._shell = sys.modules["IPython"].get_ipython()
        self._main = ModuleType("__main__")
        self._history = [""]
        self._outputs: list[Output] = []
        vars(self._main).update(
            get_ipython=lambda: self._shell, exit=sys.exit, quit=sys.exit, In=self._history
        )
        self._modules = {"__main__": self._main}
        self._builtins = vars(builtins) | {"input": refuse_input}
        self._urandom = os.urandom
        # The student's own modules lie in the working folder, and will not be handed in.
        self._homes = (f"{HANDOUT_FOLDER}{os.sep}", f"{Path.cwd()}{os.sep}")
        self._finders = [each for each in sys.meta_path if not _is_the_librarys(each)]
        self._path = [folder, *(p for p in sys.path if p and p != str(Path.cwd()))]
        self._path.append(str(HANDOUT_FOLDER))

    def run(self, job: Job) -> list[Output]:
        outputs = self._outputs = []
        limits = handout_limits().plus(job.spare_seconds)
        with (
            self._in_place_of_the_notebook(),
            replaced_attributes(self._shell.display_pub, publish=self._keep, clear_output=_ignore),
            captured(),
        ):
            try:
                with time_limit("", limits.cpu_seconds):
                    value = self._execute(job.as_cell())
                    shown = None if value is None else {"text/plain": repr(value)}
                if shown:
                    outputs.append({"output_type": "execute_result", "data": shown, "metadata": {}})
            except EndlessLoop:
                raise Stopped("CpuLimit") from None
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                outputs.append(raised(error))
        return outputs

    def _keep(self, data: dict[str, Any], *_: object, **__: object) -> None:
        self._outputs.append({"output_type": "display_data", "data": data, "metadata": {}})

    def _execute(self, cell: str) -> object:
        """Run a cell, and return the value of its last expression."""
        self._history.append(cell)
        vars(self._main).update(_ih=self._history, _i=self._history[-2])
        source, name = self._shell.transform_cell(cell), f"<cell {len(self._history)}>"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        value = None
        for code in compile_cell(cell_tree(source, name), name):
            value = eval(code, vars(self._main))
            if code.co_flags & CO_COROUTINE:
                value = _finish(value)
        return value

    @contextmanager
    def _in_place_of_the_notebook(self) -> Iterator[None]:
        notebook_modules, notebook_builtins = self._swap(self._modules), vars(builtins).copy()
        vars(builtins).update(self._builtins)
        try:
            with (
                chdir(self._folder),
                replaced_attributes(sys, meta_path=self._finders, path=self._path),
                replaced_attributes(os, urandom=self._urandom),
                replaced_attributes(self._shell, user_module=self._main),
                _user_names(self._shell, vars(self._main)),
                replaced_items(os.environ, NBGRADER_EXECUTION="autograde"),  # type: ignore[arg-type]
            ):
                try:
                    yield
                finally:
                    self._urandom = os.urandom
        finally:
            self._builtins = vars(builtins).copy()
            vars(builtins).update(notebook_builtins)
            for name in self._builtins.keys() - notebook_builtins.keys():
                delattr(builtins, name)
            self._modules = self._swap(notebook_modules)

    def _swap(self, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
        """Put these into sys.modules, and return the notebook's or check's own that they replace."""
        homes = (*self._homes, f"{self._folder}{os.sep}")
        taken = {
            name: sys.modules.pop(name)
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in ("__main__", "random", LIBRARY_FOLDER.name)
            or str(getattr(module, "__dict__", {}).get("__file__")).startswith(homes)
        }
        sys.modules.update(modules)
        return taken


@contextmanager
def _user_names(shell: Any, names: dict[str, Any]) -> Iterator[None]:
    before, shell.user_ns = shell.user_ns, names
    try:
        yield
    finally:
        shell.user_ns = before


def _finish(waiting: Any) -> object:
    """Run a coroutine that never has to wait: a click's handler cannot yield to the event loop."""
    try:
        while waiting.send(None) is None:
            pass
    except StopIteration as done:
        return done.value
    waiting.close()
    raise RuntimeError(str(label("no_waiting")))


def _is_the_librarys(finder: object) -> bool:
    return type(finder).__module__.startswith(LIBRARY_FOLDER.name)


def _ignore(*_: object, **__: object) -> None:
    pass
