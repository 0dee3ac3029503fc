"""Runs in the browser's kernel, as the other half of kernels.js.

It puts the handout within reach, makes Stop work on any host, and keeps a flood from the page.
"""

import builtins
import io
import json
import os
import sys
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import js
import pyodide_js
from IPython.core.getipython import get_ipython
from pyodide.code import run_js

HANDOUTS = Path("/handouts")
MOST_WRITES, MOST_LETTERS = 4000, 200_000  # for each cell
SECONDS_TO_NAP = 0.1

# Pyodide reads item 0 of this as Python runs, and raises the signal that it finds there.
_STOPPER = """({
  permit: null, next: 0,
  get 0() {
    if (!this.permit || Date.now() < this.next) return 0;
    this.next = Date.now() + 250;
    try {
      const request = new XMLHttpRequest();
      request.open("GET", this.permit, false);
      request.send();
      return 0;
    } catch {
      this.permit = null;
      return 2;
    }
  },
  set 0(signal) {},
})"""


class Additions:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._stopper = run_js(_STOPPER)
        self._words: dict[str, str] = {}
        self._folder: Path | None = None
        self._writes = self._letters = 0
        pyodide_js.setInterruptBuffer(self._stopper)

    def around_cells(self, run: Callable[[str], Any]) -> Callable[[str], Any]:
        async def run_cell(code: str) -> Any:
            self._begin()
            try:
                reply = await run(code)
            finally:
                self._stopper.permit = None
            if "ename" in reply:  # it comes as <class 'a.Name'>
                reply["ename"] = reply["ename"].strip("<'>").replace("'", ".").rpartition(".")[2]
            return reply

        return run_cell

    def around_clicks(self, handle: Callable[..., Any]) -> Callable[..., Any]:
        def handle_message(*arguments: Any) -> Any:
            self._begin()
            try:
                return handle(*arguments)
            finally:
                self._stopper.permit = None

        return handle_message

    def around_writes(self, write: Callable[[Any, str], None]) -> Callable[[Any, str], int]:
        def write_some(stream: Any, text: str) -> int:
            room = MOST_LETTERS - self._letters
            if room > 0:
                self._writes += 1
                self._letters += len(text)
                write(stream, text[:room])
                if self._writes >= MOST_WRITES or len(text) >= room:
                    self._letters = MOST_LETTERS
                    write(stream, f"\n… {self._words['flood']}\n")
            return len(text)

        return write_some

    def _begin(self) -> None:
        brief = json.loads(self._shell.kernel.get_parent()["metadata"].pop("arena"))
        self._words, self._writes, self._letters = brief["words"], 0, 0
        if not brief["canAsk"]:
            builtins.input = self._refuse_input
        if "problem" in brief and not self._folder:
            self._unpack(brief["problem"], brief["handout"])
        if "notebooks" in brief and self._folder:
            for earlier in self._folder.glob("*.ipynb"):
                earlier.unlink()
            for name, text in brief["notebooks"].items():
                (self._folder / name).write_text(text, "utf-8")
        self._stopper.next, self._stopper.permit = js.Date.now() + 250, brief["permit"]

    def _unpack(self, problem: str, address: str | None) -> None:
        """Into memory: importing from the browser's storage would take a request for each file."""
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

    def _refuse_input(self, prompt: object = "") -> str:
        raise OSError(self._words["no_input"])


def _in_naps(sleep: Callable[[float], None]) -> Callable[[float], None]:
    def sleep_lightly(seconds: float) -> None:
        end = time.monotonic() + seconds
        sleep(min(seconds, SECONDS_TO_NAP))
        pyodide_js.checkInterrupt()
        while (left := end - time.monotonic()) > 0:
            sleep(min(left, SECONDS_TO_NAP))
            pyodide_js.checkInterrupt()

    return sleep_lightly


def start() -> None:
    shell: Any = get_ipython()
    additions, kernel = Additions(shell), shell.kernel
    kernel.run = additions.around_cells(kernel.run)
    kernel.comm_manager.comm_msg = additions.around_clicks(kernel.comm_manager.comm_msg)
    stream = sys.modules["pyodide_kernel.display"].LiteStream
    stream.write = additions.around_writes(stream.write)
    vars(time)["sleep"] = _in_naps(time.sleep)
