"""The warm process where there is `fork`: it loads everything once, and is copied for each run.

It is handed a socket for each run and never reads from it, so it holds no student's work and
no hidden test. `forked.py` is the other side, and lists the bytes that the two exchange.
"""

import gc
import importlib
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from arena_grader.sandbox import libraries
from arena_grader.sandbox.addresses import (
    KILLED_STRAYS,
    TURNS_TO_SETTLE,
    fill_spare_lists,
    forget_lookups,
    skip_reordered_blocks,
)
from arena_grader.sandbox.confinement import Jail, Policy
from arena_grader.sandbox.exercise import exercise
from arena_grader.sandbox.shell import Shell
from arena_grader.sandbox.warm import leave, run_cells
from lambda_arena.guard.patching import replaced_attributes, replaced_items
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


def serve() -> NoReturn:
    """Load what every run needs, then fork a child for each request until the grader hangs up."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)  # the null device
    policy, *to_load = json.loads(control.makefile("rb").readline())
    shell, jail = _warm_up(policy, *to_load)
    with suppress(ConnectionError):  # the grader was killed
        _settle(shell, jail, policy)
        control.sendall(b"R")
        while _serve_one(control, shell, jail, policy):
            pass
    leave(policy)


def _serve_one(control: socket.socket, shell: Shell, jail: Jail, policy: Policy) -> bool:
    descriptors = socket.recv_fds(control, 1, 2)[1]
    if not descriptors:
        return False
    control.sendall(b"A")  # on macOS, the grader must keep its copies open until they have arrived
    child = os.fork()
    if not child:
        skip_reordered_blocks()
        control.close()
        _be_the_child(socket.socket(fileno=descriptors[0]), descriptors[1], shell, jail, policy)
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
    (ours, control), (silent, channel) = socket.socketpair(), socket.socketpair()
    with ours, control, silent, channel:
        forget_lookups()
        fill_spare_lists()
        for _ in range(TURNS_TO_SETTLE):
            socket.send_fds(ours, [b"FE"], [channel.fileno(), channel.fileno()])
            _serve_one(control, shell, jail, policy)


def _warm_up(
    policy: Policy, cells: list[str], modules: list[str], well_known: list[str]
) -> tuple[Shell, Jail]:
    shell = Shell.create()
    with replaced_items(sys.modules, **dict.fromkeys(_FOR_DRAWING)):  # None makes an import fail
        for module in modules:
            with suppress(Exception):
                importlib.import_module(module)
        for module in _WITH_SHORT_NAMES:
            with suppress(Exception):
                exec(f"from {module} import *", {})  # looking one up takes a millisecond
    with replaced_attributes(sys, dont_write_bytecode=False):  # not every installer compiles
        libraries.load(well_known)
        libraries.use_once(shell)
    read_ahead()
    for cell in cells:
        shell.prepare(cell)
    exercise(shell)
    if sys.platform == "linux":
        syscalls.adopt_orphans()
    jail = Jail(policy)
    gc.freeze()  # so that a child's collections do not copy our pages
    return shell, jail


def _be_the_child(
    channel: socket.socket, bell: int, shell: Shell, jail: Jail, policy: Policy
) -> NoReturn:
    try:
        os.setsid()
        channel.set_inheritable(False)
        os.set_inheritable(bell, False)
        ring = os.write  # student code may replace what the module holds
        run_cells(
            shell,
            jail,
            policy,
            lambda size: channel.recv(size, socket.MSG_WAITALL),
            channel.sendall,
        )
        ring(bell, b"!")
    finally:
        os._exit(0)


def _end(child: int) -> int:
    """Kill the child and all that it started. Returns the signal that ended it, or 0."""
    os.kill(child, signal.SIGKILL)
    status, killed_strays = os.waitpid(child, 0)[1], 0
    with suppress(OSError):  # any sooner, and timing would decide whether its group exists
        os.killpg(child, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # raises once no child is left
            import psutil

            killed_strays = KILLED_STRAYS
            for stray in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    stray.kill()
    return killed_strays | (os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0)
