"""The warm process: IPython loaded once, and forked for each run.

It is handed a socket for each run and never reads from it, so it holds no student's work and
no hidden test.
"""

import gc
import importlib
import json
import marshal
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from arena_grader.sandbox.addresses import TURNS_TO_SETTLE, skip_reordered_blocks
from arena_grader.sandbox.confinement import KILLED_STRAYS, Jail, Policy
from arena_grader.sandbox.exercise import exercise
from arena_grader.sandbox.shell import Shell
from lambda_arena.guard.patching import replaced_items
from lambda_arena.text.messages import read_ahead

if sys.platform == "linux":
    from arena_grader.sandbox import syscalls

# While grading, panels and plots draw nothing. So the modules that need these are not loaded ahead.
_FOR_DRAWING = ("ipywidgets", "matplotlib", "numpy")
_WITH_SHORT_NAMES = (
    "lambda_arena",
    "lambda_arena.props",
    "lambda_arena.panels",
    "lambda_arena.plots",
)


def serve() -> None:
    """Load what every run needs, then fork a child for each request until the grader hangs up."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)  # the null device
    policy, cells, modules = json.loads(control.makefile("rb").readline())
    shell, jail = _warm_up(policy, cells, modules)
    with suppress(ConnectionError):  # the grader was killed
        _settle(shell, jail, policy)
        control.sendall(b"R")
        while _serve_one(control, shell, jail, policy):
            pass
    # The grader is done with every scratch folder, and may not be there to remove them.
    shutil.rmtree(Path(policy["scratch"]).parent, ignore_errors=True)
    os._exit(0)


def _serve_one(control: socket.socket, shell: Shell, jail: Jail, policy: Policy) -> bool:
    descriptors = socket.recv_fds(control, 1, 2)[1]
    if not descriptors:
        return False
    child = os.fork()
    if not child:
        skip_reordered_blocks()
        control.close()
        _run(socket.socket(fileno=descriptors[0]), descriptors[1], shell, jail, policy)
    try:
        os.close(descriptors[0])
        os.close(descriptors[1])
        control.recv(1)  # the grader has what it wants, or is gone
    finally:
        ended_by = _end(child)
    control.sendall(bytes([ended_by]))
    return True


def _settle(shell: Shell, jail: Jail, policy: Policy) -> None:
    """Serve a few empty runs, until Python has optimised this loop and its heap stays as it is."""
    ours, control = socket.socketpair()
    with ours, control:
        for _ in range(TURNS_TO_SETTLE):
            socket.send_fds(ours, [b"FE"], [ours.fileno(), ours.fileno()])
            _serve_one(control, shell, jail, policy)


def _warm_up(policy: Policy, cells: list[str], modules: list[str]) -> tuple[Shell, Jail]:
    shell = Shell.create()
    with replaced_items(sys.modules, **dict.fromkeys(_FOR_DRAWING)):  # None makes an import fail
        for module in modules:
            with suppress(Exception):
                importlib.import_module(module)
        for module in _WITH_SHORT_NAMES:
            with suppress(Exception):
                exec(f"from {module} import *", {})  # looking one up takes a millisecond
    read_ahead()
    for cell in cells:
        shell.prepare(cell)
    exercise(shell)
    sys.path.append(policy["scratch"])
    if sys.platform == "linux":
        syscalls.adopt_orphans()
    jail = Jail(policy)
    gc.freeze()  # so that a child's collections do not copy our pages
    return shell, jail


def _run(channel: socket.socket, bell: int, shell: Shell, jail: Jail, policy: Policy) -> NoReturn:
    """Be the child: confine this process, run the cells, and send back each one's outputs."""
    try:
        os.setsid()
        if sys.platform == "linux":
            syscalls.die_with_parent()
        os.chdir(policy["scratch"])
        os.dup2(1, 2)
        jail.enter()
        # Held in locals, because student code may replace what the modules hold.
        me, own_id, set_timer, ring = os.getpid(), os.getpid, signal.setitimer, os.write
        encode = json.JSONEncoder().encode
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if channel.recv(1) == b"L":
            shell.start_loop()
        channel.set_inheritable(False)
        os.set_inheritable(bell, False)
        channel.sendall(b"[]\n")
        size = int.from_bytes(channel.recv(4, socket.MSG_WAITALL), "big")
        for cell, test in marshal.loads(channel.recv(size, socket.MSG_WAITALL)):
            # Nothing handles this timer's signal, so it ends the process even inside C code.
            set_timer(signal.ITIMER_PROF, policy["limits"]["cpu_seconds"])
            outputs = shell.run(cell, policy["limits"]["output_kb"] * 1000, test)
            if own_id() != me:  # student code has forked, and this is the copy
                os._exit(0)
            channel.sendall(encode(outputs).encode() + b"\n")
        ring(bell, b"!")
    finally:
        os._exit(0)


def _end(child: int) -> int:
    """Kill the child and all that it started. Returns the signal that ended it, or 0."""
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(child, signal.SIGKILL)
    status, killed_strays = os.waitpid(child, 0)[1], 0
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # raises once no child is left
            import psutil

            killed_strays = KILLED_STRAYS
            for stray in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    stray.kill()
    return killed_strays | (os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0)
