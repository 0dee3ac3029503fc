"""What student code may touch: Python and system libraries to read, and one folder to write.

On Linux, Landlock guards files and signals (`landlock.py`), and seccomp guards sockets
(`syscalls.py`). Without Landlock, root can still guard files by running the code as another user
(`unprivileged.py`).
"""

import errno
import os
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypedDict

from arena_grader.sandbox import unprivileged

if os.name == "posix":
    import resource
if sys.platform == "linux":
    from arena_grader.sandbox import landlock, syscalls

_REFUSALS = (errno.EACCES, errno.EPERM, socket.EAI_AGAIN, socket.EAI_NONAME)
_WAY_OUT = (
    "To confine it, grade on Linux with Landlock (on Windows, in WSL 2), "
    "or as root in a container, as the bundle from `arena gradescope` does."
)


class Policy(TypedDict):
    """What a confined process may use, as JSON data."""

    scratch: str
    library: str  # the folder that holds the assignment's own lambda_arena
    secret: list[str]  # resolved paths that are never readable, even inside Python's folders
    limits: dict[str, Any]
    landlock: bool
    seccomp: bool
    user: int  # to run as, or 0 to stay the grader's


@dataclass
class Layers:
    """The kinds of confinement that are in force."""

    landlock: int = 0  # its version
    seccomp: bool = False
    other_user: bool = False
    advice: str = _WAY_OUT  # for when nothing guards files

    @property
    def guard_files(self) -> bool:
        """Whether student code is kept from the course."""
        return bool(self.landlock or self.other_user)

    @property
    def shortfall(self) -> str:
        """What they leave open, for the instructor to know. Empty if nothing."""
        if not self.guard_files:
            network = "" if self.seccomp else ", and use the network"
            return (
                "Student code runs UNCONFINED: it can read and change your files, the answers and "
                f"the gradebook among them{network}. {self.advice}"
            )
        gaps = {
            "read and write where every user can, as in /tmp": not self.landlock,
            "empty files outside its folder": 0 < self.landlock < 3,
            "signal your processes": 0 < self.landlock < 6,
            "use the network and shared memory, and change file modes": not self.seccomp,
        }
        if left := ", ".join(gap for gap, is_open in gaps.items() if is_open):
            return f"On this system, student code cannot reach the course, but can still {left}."
        return ""


@contextmanager
def available_layers(secret: Sequence[str], readable: Sequence[str]) -> Iterator[Layers]:
    """Every layer that this machine has, ready for use within the block."""
    if sys.platform != "linux":
        yield Layers()
        return
    version, seccomp = landlock_version(), syscalls.can_filter()
    if version or os.geteuid() != 0:
        yield Layers(version, seccomp)
        return
    with unprivileged.closed_to_others(secret, readable) as obstacle:
        yield Layers(seccomp=seccomp, other_user=not obstacle, advice=f"{obstacle} {_WAY_OUT}")


def is_refusal(error: str) -> bool:
    """Whether an error's message is one that confinement gives, for a file or for the network."""
    return sys.platform == "linux" and any(f"[Errno {number}]" in error for number in _REFUSALS)


def landlock_version() -> int:
    """The version of Linux's Landlock that this machine has, or 0."""
    return landlock.version() if sys.platform == "linux" else 0


class Jail:
    """Rules that are prepared once, and entered by each process that runs student code."""

    def __init__(self, policy: Policy, unix_sockets: bool = False) -> None:
        self._limits, self._user = policy["limits"], policy["user"]
        self._rules = None
        if policy["landlock"]:
            readable = [policy["library"], *self._limits["readable"]]
            self._rules = landlock.Rules(policy["scratch"], readable, policy["secret"])
        self._is_confined = sys.platform == "linux" and self._limits["confine"]
        if self._is_confined:
            from lambda_arena.guard.locks import keep_locks_private

            keep_locks_private()
            syscalls.gain_no_privileges()
        if policy["seccomp"]:
            syscalls.filter_calls(unix_sockets)

    def enter(self, cap_memory: bool = True) -> None:
        """Confine this process for good, and all that it starts."""
        if os.name == "posix":
            caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: self._limits["file_mb"]}
            if cap_memory:
                caps[resource.RLIMIT_DATA] = self._limits["memory_mb"]
                caps[resource.RLIMIT_AS] = self._limits["memory_mb"] + 2000  # with mapped libraries
            for kind, megabytes in caps.items():
                with suppress(ValueError, OSError):  # already lower, or unknown to this system
                    resource.setrlimit(kind, (int(megabytes * 2**20),) * 2)
        if self._user:
            unprivileged.become(self._user)
        if self._is_confined:
            syscalls.drop_root_powers()
        if self._rules:
            self._rules.enforce()
        if sys.platform == "linux":
            syscalls.die_with_parent()  # last, as a change of user would undo it
