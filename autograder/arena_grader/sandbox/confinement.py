"""What student code may touch: Python and system libraries to read, and one folder to write.

On Linux, Landlock guards files and signals, and seccomp guards sockets (`syscalls.py`). Without
Landlock, root can still guard files by running the code as another user (`unprivileged.py`).
"""

import errno
import os
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from arena_grader.sandbox import unprivileged

if os.name == "posix":
    import resource
if sys.platform == "linux":
    from arena_grader.sandbox import syscalls

SYSTEM = (
    *("/usr", "/lib", "/lib64", "/bin", "/nix/store", "/var/cache/fontconfig"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/mime.types", "/etc/passwd"),
    *("/dev/urandom", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu"),
)
_REFUSALS = (errno.EACCES, errno.EPERM, socket.EAI_AGAIN, socket.EAI_NONAME)
_WAY_OUT = (
    "To confine it, grade on Linux with Landlock (on Windows, in WSL 2), "
    "or as root in a container, as the bundle from `arena gradescope` does."
)


class Policy(TypedDict):
    """What a confined process may use, as JSON data."""

    scratch: str
    library: str  # the folder that holds the assignment's own lambda_arena
    secret: list[str]  # never readable, even where they lie inside Python's folders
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
    advice: str = _WAY_OUT  # if neither of the two guards files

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
        left = ", ".join(gap for gap, is_open in gaps.items() if is_open)
        return (
            left and f"On this system, student code cannot reach the course, but can still {left}."
        )


@contextmanager
def available_layers(secret: Sequence[str], readable: Sequence[str]) -> Iterator[Layers]:
    """Every layer that this machine has, ready for use within the block."""
    if sys.platform != "linux":
        yield Layers()
        return
    landlock, seccomp = landlock_version(), syscalls.can_filter()
    if landlock or os.geteuid():
        yield Layers(landlock, seccomp)
        return
    with unprivileged.closed_to_others(secret, readable) as obstacle:
        yield Layers(0, seccomp, not obstacle, f"{obstacle} {_WAY_OUT}")


def is_refusal(error: str) -> bool:
    """Whether an error's message is one that confinement gives, for a file or for the network."""
    return sys.platform == "linux" and any(f"[Errno {number}]" in error for number in _REFUSALS)


def landlock_version() -> int:
    """The version of Linux's Landlock that this machine has, or 0."""
    if sys.platform != "linux":
        return 0
    import py_landlock

    try:
        return int(py_landlock.get_abi_version())
    except (py_landlock.LandlockError, OSError):
        return 0


class Jail:
    """Rules that are prepared once, and entered by each process that runs student code."""

    def __init__(self, policy: Policy, unix_sockets: bool = False) -> None:
        self._limits, self._user = policy["limits"], policy["user"]
        self._rules = _ruleset(policy) if policy["landlock"] else None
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
        if self._rules is not None:
            from py_landlock import AccessFs, restrict_self

            # Libraries look there. It stays open, or Linux may make it anew, without its rule.
            _allow(
                self._rules,
                os.open("/proc/self", os.O_PATH),
                AccessFs.READ_FILE | AccessFs.READ_DIR,
            )
            restrict_self(self._rules, None)
            os.close(self._rules)
        if sys.platform == "linux":
            syscalls.die_with_parent()  # last, as a change of user would undo it


def _ruleset(policy: Policy) -> Any:
    import py_landlock as landlock
    from py_landlock import AccessFs, abi

    version = landlock.get_abi_version()
    everything = abi.get_supported_fs(version)
    handled = landlock.RulesetAttr()
    handled.handled_access_fs = everything
    handled.handled_access_net = abi.get_supported_net(version)
    handled.scoped = abi.get_supported_scope(version)
    rules = landlock.create_ruleset(handled)

    def allow(path: Path, access: int) -> None:
        with suppress(PermissionError):
            opened = os.open(path, os.O_PATH)
            _allow(rules, opened, access & everything)
            os.close(opened)

    secret = [Path(path).resolve() for path in policy["secret"]]
    # No sets: their order would follow the scratch folder's name, and leave the heap different.
    searched = [Path(entry).resolve() for entry in sys.path if entry]
    given = (*SYSTEM, sys.prefix, sys.base_prefix, policy["library"], *policy["limits"]["readable"])
    seen: dict[Path, None] = {}
    for path in (p for root in (*map(Path, given), *searched) for p in _around(root, secret, seen)):
        allow(
            path,
            AccessFs.READ_FILE | AccessFs.EXECUTE | (AccessFs.READ_DIR if path.is_dir() else 0),
        )
    for folder in searched:
        if folder.is_dir() and folder not in secret:
            allow(folder, AccessFs.READ_DIR)  # an import lists the folder first
    allow(Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    allow(Path(policy["scratch"]), everything & ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK))
    return rules


def _allow(rules: Any, opened: int, access: int) -> None:
    from py_landlock import PathBeneathAttr, add_rule

    rule = PathBeneathAttr()
    rule.parent_fd, rule.allowed_access = opened, access
    add_rule(rules, rule)


def _around(path: Path, secret: list[Path], seen: dict[Path, None]) -> Iterator[Path]:
    """Landlock can only allow whole trees, so cut this one into those that hold no secret."""
    path = path.resolve()
    if path in seen or path in secret or not os.access(path, os.F_OK):
        return
    seen[path] = None
    if not any(each.is_relative_to(path) for each in secret):
        yield path
    elif os.access(path, os.R_OK):
        for child in path.iterdir():
            yield from _around(child, secret, seen)
