"""Linux's Landlock: a process lists what it may touch, and then gives up all the rest for good."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import py_landlock
from py_landlock import AccessFs, abi

# What Python and its libraries read outside their own folders.
SYSTEM = (
    *("/usr", "/lib", "/lib64", "/bin", "/nix/store", "/var/cache/fontconfig"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/mime.types", "/etc/passwd"),
    *("/dev/urandom", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu"),
)


def version() -> int:
    """The version of Landlock that this machine has, or 0."""
    try:
        return int(py_landlock.get_abi_version())
    except (py_landlock.LandlockError, OSError):
        return 0


class Rules:
    """Lets code write in `scratch`, and read Python, the system and `readable`, but nothing `secret`.

    The paths in `secret` must have their links resolved already.
    """

    def __init__(self, scratch: str, readable: Sequence[str], secret: Sequence[str]) -> None:
        available = py_landlock.get_abi_version()
        self._everything = abi.get_supported_fs(available)
        guarded = py_landlock.RulesetAttr()
        guarded.handled_access_fs = self._everything
        guarded.handled_access_net = abi.get_supported_net(available)
        guarded.scoped = abi.get_supported_scope(available)
        self._ruleset = py_landlock.create_ruleset(guarded)
        self._allow_reading(readable, [Path(path) for path in secret])
        self._allow(Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
        self._allow(Path(scratch), self._everything & ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK))

    def enforce(self) -> None:
        """Hold this process, and all that it starts, to the rules."""
        # Libraries look there. It stays open, or Linux may make it anew, without its rule.
        own_entry = os.open("/proc/self", os.O_PATH)
        self._add_rule(own_entry, AccessFs.READ_FILE | AccessFs.READ_DIR)
        py_landlock.restrict_self(self._ruleset, None)
        os.close(self._ruleset)

    def _allow_reading(self, readable: Sequence[str], secret: list[Path]) -> None:
        searched = [Path(entry).resolve() for entry in sys.path if entry]
        # Not a set: its order would follow the scratch folder's name. See `addresses.py`.
        seen: dict[Path, None] = {}
        given = map(Path, (*SYSTEM, sys.prefix, sys.base_prefix, *readable))
        for root in (*given, *searched):
            for path in _trees_without(secret, root, seen):
                listing = AccessFs.READ_DIR if path.is_dir() else 0
                self._allow(path, AccessFs.READ_FILE | AccessFs.EXECUTE | listing)
        for folder in searched:
            if folder.is_dir() and folder not in secret:
                self._allow(folder, AccessFs.READ_DIR)  # an import lists the folder first

    def _allow(self, path: Path, access: int) -> None:
        with suppress(PermissionError):
            opened = os.open(path, os.O_PATH)
            self._add_rule(opened, access & self._everything)
            os.close(opened)

    def _add_rule(self, opened: int, access: int) -> None:
        rule = py_landlock.PathBeneathAttr()
        rule.parent_fd, rule.allowed_access = opened, access
        py_landlock.add_rule(self._ruleset, rule)


def _trees_without(secret: list[Path], path: Path, seen: dict[Path, None]) -> Iterator[Path]:
    """Landlock can only allow whole trees, so cut this one into those that hold no secret."""
    path = path.resolve()
    if path in seen or path in secret or not os.access(path, os.F_OK):
        return
    seen[path] = None
    if not any(each.is_relative_to(path) for each in secret):
        yield path
    elif os.access(path, os.R_OK):
        for child in path.iterdir():
            yield from _trees_without(secret, child, seen)
