"""A warm process: it loads IPython and the course's libraries before there is work for it.

Where there is `fork`, `forking.py` then copies it for each run. Elsewhere it serves one run itself.
"""

import gc
import json
import marshal
import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NoReturn

from arena_grader.sandbox import libraries
from arena_grader.sandbox.confinement import Jail, Policy
from arena_grader.sandbox.shell import Shell
from lambda_arena.guard.clock import HAS_TIMER

if sys.platform == "linux":
    from arena_grader.sandbox import syscalls


def run_cells(
    shell: Shell,
    jail: Jail,
    policy: Policy,
    receive: Callable[[int], bytes],
    send: Callable[[bytes], object],
    when_received: Callable[[], object] | None = None,
) -> None:
    """Confine this process, receive the cells, run them, and send back each one's outputs.

    The first line that it sends is an empty list, to say that it is confined.
    """
    needs_loop = receive(1) == b"L"
    os.chdir(policy["scratch"])
    os.dup2(1, 2)  # the null device
    jail.enter()
    sys.path.append(policy["scratch"])
    gc.enable()
    # Held in locals, because student code may replace what the modules hold.
    me, own_id, encode = os.getpid(), os.getpid, json.JSONEncoder().encode
    set_timer = signal.setitimer if HAS_TIMER else None
    if needs_loop:
        shell.start_loop()
    send(b"[]\n")
    cells = marshal.loads(receive(int.from_bytes(receive(4), "big")))
    if when_received:
        when_received()
    for cell, test, draws in cells:
        if set_timer:  # nothing handles its signal, so it ends the process even inside C code
            set_timer(signal.ITIMER_PROF, policy["limits"]["cpu_seconds"])
        outputs = shell.run(cell, policy["limits"]["output_kb"] * 1000, test, draws)
        if own_id() != me:  # student code has forked, and this is the copy
            os._exit(0)
        send(encode(outputs).encode() + b"\n")


def serve_once() -> NoReturn:
    """Load, and serve one run. The grader writes to standard input, and reads standard output."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    policy, _cells, _modules, well_known = json.loads(requests.readline())
    shell = Shell.create()
    libraries.load(well_known)
    if sys.platform == "linux":
        syscalls.adopt_orphans()
    jail = Jail(policy)
    gc.freeze()

    def send(line: bytes) -> None:
        replies.write(line)
        replies.flush()

    watcher = threading.Thread(target=_end_with, args=(requests,))
    with suppress(OSError):  # the grader was killed
        send(b"[]\n")
        if requests.peek(1):
            try:
                run_cells(shell, jail, policy, requests.read, send, watcher.start)
                watcher.join()  # through this process, the grader finds all that the cells started
            finally:
                os._exit(0)  # and not `leave`: a run that fails must not take the others' folders
    leave(policy)


def _end_with(requests: BinaryIO) -> NoReturn:
    """End this process when the grader hangs up, so that no endless loop outlives it."""
    requests.read()
    os._exit(0)


def leave(policy: Policy) -> NoReturn:
    """End, and remove the scratch folders: the grader is done with them, and may be gone."""
    shutil.rmtree(Path(policy["scratch"]).parent, ignore_errors=True)
    os._exit(0)
