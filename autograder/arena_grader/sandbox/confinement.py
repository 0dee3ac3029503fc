"""What student code may touch: Python and system libraries to read, and one folder to write."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

if os.name == "posix":
    import resource

SYSTEM = (
    *("/usr", "/lib", "/lib64", "/bin", "/nix/store", "/var/cache/fontconfig"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/mime.types", "/etc/passwd"),
    *("/dev/urandom", "/dev/zero", "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
    "/sys/devices/system/cpu",
)
# Exits with 0 only if the limit that Jail sets can be set, and then stops an allocation.
_MEMORY_PROBE = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2**26, 2**26))
try:
    bytes(2**27)
except MemoryError:
    raise SystemExit(0)
raise SystemExit(1)
"""

KILLED_STRAYS = 0x80  # set in the warm process's reply once it has had to hunt down stray processes


class Policy(TypedDict):
    """What a confined process may use, as JSON data."""

    scratch: str
    library: str  # the folder that holds the assignment's own lambda_arena
    secret: list[str]  # never readable, even where they lie inside Python's folders
    limits: dict[str, Any]
    confined: bool


def landlock_version() -> int:
    """The version of Linux's Landlock that this machine has, or 0."""
    if sys.platform != "linux":
        return 0
    try:
        import py_landlock
    except ImportError:
        return 0
    try:
        return int(py_landlock.get_abi_version())
    except (py_landlock.LandlockError, OSError):
        return 0


def shortfall(use_kernel: bool = False) -> str:
    """What this machine cannot confine, for the instructor to know. Empty if nothing."""
    gaps = [_access_gap()]
    # A kernel's memory is watched from outside, and without fork every run is in a kernel.
    if not use_kernel and hasattr(os, "fork") and not _can_cap_memory():
        gaps.append(
            "This system cannot enforce c.Arena.memory_mb, so one submission can fill its memory: "
            "`arena grade --kernel` is slower, but does enforce it."
        )
    return " ".join(filter(None, gaps))


def _can_cap_memory() -> bool:
    probe = [sys.executable, "-I", "-S", "-c", _MEMORY_PROBE]
    return subprocess.run(probe, capture_output=True).returncode == 0


def _access_gap() -> str:
    version = landlock_version()
    if not version:
        return "Landlock is not available here, so student code runs UNCONFINED, with your files and network."
    from arena_grader.sandbox.syscalls import CAN_FILTER

    gaps = []
    if version < 3:
        gaps.append("empty files outside its folder")
    if version < 6:
        gaps.append("signal your processes")
    if not CAN_FILTER:
        gaps.append("use the network and shared memory, and change file modes")
    return f"On this system, student code can still {', '.join(gaps)}." if gaps else ""


class Jail:
    """Rules that are prepared once, and entered by each process that runs student code."""

    def __init__(self, policy: Policy, unix_sockets: bool = False) -> None:
        self._limits = policy["limits"]
        self._rules = None
        if policy["confined"]:
            from py_landlock.prctl import set_no_new_privs

            from arena_grader.sandbox import syscalls

            self._rules = _ruleset(policy)
            set_no_new_privs()
            if syscalls.CAN_FILTER:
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
        if self._rules is not None:
            from py_landlock import restrict_self

            from arena_grader.sandbox import syscalls

            syscalls.drop_root_powers()
            restrict_self(self._rules, None)
            os.close(self._rules)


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
        rule = landlock.PathBeneathAttr()
        rule.allowed_access = access & everything
        with suppress(PermissionError):
            rule.parent_fd = os.open(path, os.O_PATH)
            landlock.add_rule(rules, rule)
            os.close(rule.parent_fd)

    secret = [Path(path).resolve() for path in policy["secret"]]
    # No sets: their order would follow the scratch folder's name, and leave the heap different.
    searched = [Path(entry).resolve() for entry in sys.path if entry]
    roots = [*map(Path, (*SYSTEM, sys.prefix, sys.base_prefix, policy["library"])), *searched]
    seen: dict[Path, None] = {}
    for path in (each for root in roots for each in _around(root, secret, seen)):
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
