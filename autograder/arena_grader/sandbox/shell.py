"""An IPython shell that keeps each cell's outputs in the notebook format, without a kernel."""

import ast
import asyncio
import base64
import builtins
import io
import json
import linecache
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from inspect import CO_COROUTINE
from types import CodeType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lambda_arena.checks.cell_runner import run_async
from lambda_arena.guard.outputs import RECORD_MIME, raised
from lambda_arena.guard.patching import replaced_items
from lambda_arena.guard.supervision import refuse_input

KEPT_PRINTED = 20_000
_PICTURES = ("image/png", "image/jpeg", "image/svg+xml", "application/pdf")


class Outputs:
    """One cell's outputs. Printing stops being kept long before the cell's room runs out."""

    def __init__(self, room: int) -> None:
        self.items: list[dict[str, Any]] = []
        self._room = room
        self._printed = 0

    def write(self, name: str, text: str) -> None:
        """Add text to the stream of this name, stdout or stderr."""
        if self._printed > KEPT_PRINTED or not text:
            return
        self._printed += len(text)
        if self._printed > KEPT_PRINTED:
            text = text[: KEPT_PRINTED - self._printed] + "\n... (the rest was not kept)\n"
        if self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += text
        else:
            self.items.append({"output_type": "stream", "name": name, "text": text})

    def show(self, kind: str, data: dict[str, Any], metadata: Any, **more: object) -> None:
        """Add a display or a result, if the cell has room left for it."""
        if RECORD_MIME in data:  # it decides a score, so there is always room for it
            self.items.append({"output_type": kind, "data": data, "metadata": {}})
            return
        if self._room < 0 and kind == "display_data":
            return
        text = json.dumps(
            {"data": data, "metadata": metadata or {}}, default=_as_text, skipkeys=True
        )
        self._room -= len(text)
        if self._room < 0 and len(text) > 1000:
            text = '{"data": {"text/plain": "(too large to keep)"}, "metadata": {}}'
        self.items.append({"output_type": kind, **json.loads(text), **more})


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else repr(value)


class Stream(io.TextIOBase):
    """Takes the place of stdout or stderr, and writes into the current cell's outputs."""

    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self._shell, self.name = shell, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._shell.outputs.write(self.name, text)
        return len(text)

    def close(self) -> None:
        pass


class Publisher(DisplayPublisher):
    """Has `display(...)` add to the current cell's outputs."""

    shell: Any

    def publish(self, data: Any, metadata: Any = None, *args: Any, **named: Any) -> None:
        self.shell.outputs.show("display_data", data, metadata)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.items.clear()


class ResultHook(DisplayHook):
    """Has a cell's last value added to its outputs, with no prompt and no log."""

    shell: Any

    def quiet(self) -> bool:
        return bool(self.semicolon_at_end_of_expression(self.shell.source))

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outputs.show("execute_result", format_dict, md_dict, execution_count=None)

    def log_output(self, format_dict: Any) -> None:
        pass

    def finish_displayhook(self) -> None:
        self._is_active = False


class Shell(InteractiveShell):
    """IPython's shell, with outputs kept as data, and plain Python run without its overhead."""

    outputs = Outputs(0)
    source = ""
    _draws = True
    _history: list[str]
    _loop: asyncio.AbstractEventLoop | None = None
    _prepared: dict[str, list[CodeType] | None] = {}  # noqa: RUF012  (there is one shell)

    @classmethod
    def create(cls) -> "Shell":
        """Make the process's one shell, and send stdout and stderr to it."""
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config, displayhook_class=ResultHook, display_pub_class=Publisher
        )
        shell.display_formatter.active_types = shell.display_formatter.format_types  # type: ignore[union-attr]
        shell._history = [""]
        shell.builtin_trap.__enter__()
        shell.display_trap.__enter__()
        sys.stdout, sys.stderr = Stream(shell, "stdout"), Stream(shell, "stderr")
        builtins.input = refuse_input
        shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        return shell

    def prepare(self, source: str) -> list[CodeType] | None:
        """Compile plain Python, which then runs without IPython's millisecond a cell."""
        if source not in self._prepared:
            try:
                self._prepared[source] = self._compile_plain(source)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                self._prepared[source] = None
        return self._prepared[source]

    def _compile_plain(self, source: str) -> list[CodeType] | None:
        first_word = "" if "\n" in source.strip() else "".join(source.split()[:1])
        if "__future__" in source or (first_word.isidentifier() and self.find_magic(first_word)):
            return None  # `ls` and `pwd` are magics even without the %
        name = f"<cell {len(self._prepared)}>"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        flags = self.compile.flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        body = ast.parse(source, name).body
        last = [body.pop()] if body and isinstance(body[-1], ast.Expr) else []
        code = [compile(ast.Module(body, []), name, "exec", flags, dont_inherit=True)]
        return code + [
            compile(ast.Interactive(last), name, "single", flags, dont_inherit=True) for _ in last
        ]

    def forget(self, names: dict[str, Any]) -> None:
        """Go back to these globals, and to an empty history."""
        self.user_ns.clear()
        self.user_ns.update(names)
        self._history = [""]

    def start_loop(self) -> None:
        """Run each cell inside an event loop, as a kernel does."""
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        asyncio.run = partial(_run_beside, asyncio.run)  # a .py file has every right to call it

    def run(
        self, source: str, room: int, test: bytes = b"", draws: bool = True
    ) -> list[dict[str, Any]]:
        """Run one cell, and return at most about `room` bytes of outputs.

        With a compiled `test`, `cell_runner` runs that, and the source is only for the history.
        Unless it `draws`, a figure is shown only as its line of text.
        """
        if draws != self._draws:
            self._draws = draws
            for kind in _PICTURES:
                self.display_formatter.formatters[kind].enabled = draws  # type: ignore[union-attr]
        self.outputs, self.source = Outputs(room), source
        # Some courses' tests read the cell above through these.
        self._history.append(source)
        self.user_ns.update(In=self._history, _ih=self._history, _i=self._history[-2])
        running = run_async(test) if test else self._execute(source)
        if self._loop:
            self._loop.run_until_complete(running)
        else:
            with suppress(StopIteration):
                running.send(None)
        self._show_figures()
        return self.outputs.items

    def _show_figures(self) -> None:
        hooks = self.events.callbacks["post_execute"]
        # With this one, matplotlib would draw each figure for a screen before it makes the picture.
        useful = [h for h in hooks if getattr(h, "__name__", "") != "_draw_all_if_interactive"]
        with replaced_items(self.events.callbacks, post_execute=useful):
            self.events.trigger("post_execute")

    async def _execute(self, source: str) -> None:
        parts = self.prepare(source)
        try:
            if parts is None:
                await self.run_cell_async(source, transformed_cell=self.transform_cell(source))
            for part in parts or ():
                running = eval(part, self.user_ns)
                if part.co_flags & CO_COROUTINE:
                    await running
        except BaseException as error:
            self.outputs.items.append(raised(error))

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **named: Any) -> None:
        """Keep an error as an output, where IPython would print it."""
        if error := (exc_tuple or sys.exc_info())[1]:
            self.outputs.items.append(raised(error))

    def showsyntaxerror(self, *args: Any, **named: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def system(self, cmd: str) -> None:
        """Run a `!command`, and keep what it prints."""
        command = self.var_expand(cmd, depth=1)
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.user_ns["_exit_code"] = done.returncode
        self.outputs.write("stdout", done.stdout.decode(errors="replace"))

    def enable_gui(self, gui: Any = None) -> None:
        """Do nothing, so that `%matplotlib` works where there is no screen."""


def _run_beside(run: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run, *arguments, **named).result()
