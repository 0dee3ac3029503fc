"""The warm process: IPython loaded once, and forked for each run.

It is handed a socket for each run and never reads from it, so it holds no student's work and
no hidden test.
"""

import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from arena_grader.sandbox.confinement import Jail, Policy
from arena_grader.sandbox.shell import Shell

if sys.platform == "linux":
    from arena_grader.sandbox import syscalls


def serve() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    policy, cells, modules = json.loads(control.makefile("rb").readline())
    try:
        shell, jail = _warm_up(policy, cells, modules)
    except Exception:
        if Path(policy["scratch"]).exists():
            raise
        return  # the grader was killed, and another warm process has cleaned up
    child = 0
    try:
        control.sendall(b"R")
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            child = os.fork()
            if not child:
                control.close()
                _run(socket.socket(fileno=descriptors[0]), shell, jail, policy)
            os.close(descriptors[0])
            control.recv(1)  # the grader has what it wants, or is gone
            ended_by, child = _end(child), 0
            control.sendall(bytes([ended_by]))
    except ConnectionError:
        pass  # the grader was killed
    if child:
        _end(child)
    # The grader is done with every scratch folder, and may not be there to remove them.
    shutil.rmtree(Path(policy["scratch"]).parent, ignore_errors=True)
    os._exit(0)


def _warm_up(policy: Policy, cells: list[str], modules: list[str]) -> tuple[Shell, Jail]:
    shell = Shell.create()
    for module in modules:
        with suppress(Exception):
            importlib.import_module(module)
    for cell in cells:
        shell.prepare(cell)
    shell.run("1", 100)  # loads what a first result needs
    sys.path.append(policy["scratch"])
    if sys.platform == "linux":
        syscalls.adopt_orphans()
    jail = Jail(policy)
    gc.freeze()  # so that a child's collections do not copy our pages
    return shell, jail


def _run(channel: socket.socket, shell: Shell, jail: Jail, policy: Policy) -> NoReturn:
    try:
        os.setsid()
        if sys.platform == "linux":
            syscalls.die_with_parent()
        os.chdir(policy["scratch"])
        os.dup2(1, 2)
        jail.enter()
        # Held in locals, because student code may replace what the modules hold.
        me, own_id, set_timer, encode = (
            os.getpid(),
            os.getpid,
            signal.setitimer,
            json.JSONEncoder().encode,
        )
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        needs_loop, cells = json.loads(channel.makefile("rb").readline())
        if needs_loop:
            shell.start_loop()
        channel.set_inheritable(False)
        channel.sendall(b"[]\n")
        for cell in cells:
            # Nothing handles this timer's signal, so it ends the process even inside C code.
            set_timer(signal.ITIMER_PROF, policy["limits"]["cpu_seconds"])
            outputs = shell.run(cell, policy["limits"]["output_kb"] * 1000)
            if own_id() != me:
                break
            channel.sendall(encode(outputs).encode() + b"\n")
    finally:
        os._exit(0)


def _end(child: int) -> int:
    """Kill the child and all that it started. Returns the signal that ended it, or 0."""
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # raises once no child is left
            import psutil

            for stray in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    stray.kill()
    return os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0
