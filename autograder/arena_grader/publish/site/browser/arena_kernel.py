"""Adapts the Python kernel in the browser. kernels.js is the page's half of this.

It unpacks the handout, makes Stop work on any host, and limits what a cell prints.
"""

import builtins
import io
import json
import linecache
import os
import signal
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from types import FrameType
from typing import Any

import js
import pyodide_js
from IPython.core.getipython import get_ipython
from pyodide.code import run_js

HANDOUTS = Path("/handouts")
MOST_CHARACTERS = 50_000  # printed by one cell
PROMPT_WRITES = 100  # after these, a cell's printing is gathered: the page is slow to take each
SECONDS_TO_GATHER = 0.5
SECONDS_TO_NAP = 0.1

# Pyodide reads item 0 of this as Python runs, and raises the signal that it finds there.
_SIGNALS = """({
  permit: null, next: 0,
  isRevoked() {
    try {
      const request = new XMLHttpRequest();
      request.open("GET", this.permit, false);
      request.send();
      return false;
    } catch {
      return true;
    }
  },
  get 0() {
    if (!this.permit || Date.now() < this.next) return 0;
    const revoked = this.isRevoked();
    this.next = Date.now() + (revoked ? 20 : 250);
    return revoked ? 2 : 0;
  },
  set 0(signal) {},
})"""


class Stopper:
    """Raises KeyboardInterrupt in a running cell when the student presses Stop.

    A busy kernel receives no message, and shared memory needs headers that static hosts do not
    send. So the page gives each request a blob URL, the permit, and revokes it on Stop. The kernel
    tries that URL four times a second.
    """

    def __init__(self) -> None:
        self.words = ""
        self._signals = run_js(_SIGNALS)
        pyodide_js.setInterruptBuffer(self._signals)
        signal.signal(signal.SIGINT, self._interrupt)

    def watch(self, permit: str | None) -> None:
        """Start polling this permit, or stop polling if it is None."""
        self._signals.next, self._signals.permit = js.Date.now() + 250, permit

    def raise_if_stopped(self) -> None:
        """Poll at once, for code that has been waiting outside Python."""
        if self._signals.permit and self._signals.isRevoked():
            self._interrupt(signal.SIGINT, sys._getframe())

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """Raise only below a cell's code: in the event loop it would leave the kernel busy."""
        while frame and frame.f_globals.get("__name__") != "__main__":
            frame = frame.f_back
        if frame:
            self.watch(None)
            line = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
            shown = [self.words, f"  {frame.f_lineno} | {line}", "KeyboardInterrupt"]
            stop = KeyboardInterrupt()
            vars(stop)["_render_traceback_"] = lambda: shown  # in place of this file's frames
            raise stop


class Printer:
    """Batches and limits a cell's printing, so that an endless loop cannot freeze the page."""

    def __init__(self, send: Callable[[Any, str], None]) -> None:
        self._send = send
        self._held: list[tuple[Any, str]] = []
        self.begin("")

    def begin(self, too_much: str) -> None:
        """Start on a new cell. `too_much` is the message to show at the limit."""
        self._too_much, self._room, self._writes, self._due = too_much, MOST_CHARACTERS, 0, 0.0

    def write(self, stream: Any, text: str) -> int:
        """Queue text for a stream, dropping what is over the limit."""
        if self._room > 0:
            is_last = len(text) >= self._room
            ending = f"\n… {self._too_much}\n" if is_last else ""
            self._held.append((stream, text[: self._room] + ending))
            self._room, self._writes = self._room - len(text), self._writes + 1
            if is_last or self._writes < PROMPT_WRITES or time.monotonic() > self._due:
                self.flush()
        return len(text)

    def flush(self) -> None:
        """Send the queued text to the page."""
        held, self._held, self._due = self._held, [], time.monotonic() + SECONDS_TO_GATHER
        for stream, writes in groupby(held, key=lambda each: each[0]):
            self._send(stream, "".join(text for _, text in writes))

    def flushing_before(self, action: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap another kind of output, so that queued text appears before it."""

        def in_order(*arguments: Any, **named: Any) -> Any:
            self.flush()
            return action(*arguments, **named)

        return in_order


class KernelAdapter:
    """Patches the kernel to set up each cell run and widget click with what the page sent."""

    def __init__(self, shell: Any) -> None:
        self._kernel = kernel = shell.kernel
        self._words: dict[str, str] = {}
        self._folder: Path | None = None
        self._run, kernel.run = kernel.run, self._run_cell
        self._handle, kernel.comm_manager.comm_msg = (
            kernel.comm_manager.comm_msg,
            self._handle_widget_message,
        )
        self._stopper = Stopper()
        self._sleep, vars(time)["sleep"] = time.sleep, self._interruptible_sleep
        streams = sys.modules["pyodide_kernel.display"].LiteStream
        self._printer = printer = Printer(streams.write)
        streams.write = lambda stream, text: printer.write(stream, text)
        for name in ("publish", "clear_output"):
            setattr(
                shell.display_pub, name, printer.flushing_before(getattr(shell.display_pub, name))
            )
        shell.displayhook.finish_displayhook = printer.flushing_before(
            shell.displayhook.finish_displayhook
        )

    async def _run_cell(self, code: str) -> Any:
        with self._handling_request():
            reply = await self._run(code)
        if "ename" in reply:  # it comes as <class 'a.Name'>
            reply["ename"] = reply["ename"].strip("<'>").replace("'", ".").rpartition(".")[2]
        return reply

    def _handle_widget_message(self, *arguments: Any) -> None:
        with self._handling_request(), suppress(KeyboardInterrupt):
            self._handle(*arguments)

    @contextmanager
    def _handling_request(self) -> Iterator[None]:
        """Apply what kernels.js put into the request's metadata, and allow Stop meanwhile."""
        page_state = json.loads(self._kernel.get_parent()["metadata"].pop("arena"))
        self._words = page_state["words"]
        self._stopper.words = self._words["stopped"]
        self._printer.begin(self._words["flood"])
        builtins.input = self._printer.flushing_before(
            self._ask if page_state["canAsk"] else self._refuse_input
        )
        if "problem" in page_state and not self._folder:
            self._unpack(page_state["problem"], page_state["handout"])
        if "notebooks" in page_state and self._folder:
            for earlier in self._folder.glob("*.ipynb"):
                earlier.unlink()
            for name, text in page_state["notebooks"].items():
                (self._folder / name).write_text(text, "utf-8")
        self._stopper.watch(page_state["permit"])
        try:
            yield
        finally:
            self._stopper.watch(None)
            self._printer.flush()

    def _unpack(self, problem: str, address: str | None) -> None:
        """Unpack the handout into memory: the browser's storage takes a request for each file."""
        if not address:
            sys.stderr.write(self._words["unreachable"] + "\n")
            return
        request = js.XMLHttpRequest.new()
        request.open("GET", address, False)
        request.responseType = "arraybuffer"
        request.send()
        self._folder = HANDOUTS / problem
        self._folder.mkdir(parents=True)
        zipfile.ZipFile(io.BytesIO(request.response.to_bytes())).extractall(self._folder)
        sys.path.append(str(self._folder))
        sys.dont_write_bytecode = False  # the hand-in check imports the library afresh
        if Path.cwd() != Path("/drive", problem):  # which takes HTTPS, or this machine's address
            os.chdir(self._folder)

    def _ask(self, prompt: object = "") -> str:
        answer = (self._kernel.interpreter.input or self._refuse_input)(str(prompt))
        self._stopper.raise_if_stopped()
        return answer

    def _refuse_input(self, prompt: object = "") -> str:
        raise OSError(self._words["no_input"])

    def _interruptible_sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self._printer.flush()
        self._sleep(min(seconds, SECONDS_TO_NAP))
        while (left := end - time.monotonic()) > 0:
            self._stopper.raise_if_stopped()
            self._sleep(min(left, SECONDS_TO_NAP))
        self._stopper.raise_if_stopped()


def start() -> None:
    """Adapt the kernel. Runs once, from PYTHONSTARTUP."""
    KernelAdapter(get_ipython())
    sys.modules["sitecustomize"].search_storage_last()
