"""Refuse in the hand-in check what the grader's confinement will refuse.

This warns of accidents, on any system. It is no barrier to someone who means to get round it.
"""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from lambda_arena.guard.limits import handout_limits
from lambda_arena.text.labels import label

_SYSTEM = ("/usr", "/lib", "/lib64", "/bin", "/etc", "/dev", "/proc", "/sys", "/nix/store")
_FONTS = ("/System", "/Library", "/var/cache/fontconfig", "C:/Windows")
_READING = ("os.listdir", "os.scandir")
_WRITING = ("os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate")
_NETWORK = ("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo")


def restrict_this_process(home: str) -> None:
    """Limit memory, files and network as the grader will. Call it in the scratch folder.

    `home` is the student's folder, which the grader will not have.
    """
    _cap_resources()
    if not handout_limits().confine:
        return
    if sys.platform == "linux":
        from lambda_arena.guard.locks import keep_locks_private

        keep_locks_private()
    sys.addaudithook(_AccessAudit(Path(home)).judge)


def _cap_resources() -> None:
    if sys.platform == "win32":
        return
    import resource

    import psutil

    limits = handout_limits()
    caps = {resource.RLIMIT_FSIZE: limits.file_mb * 2**20}
    if sys.platform == "linux":
        # A kernel's threads reserve memory that they never use, and the grader has no such threads.
        held = psutil.Process().memory_info()
        caps[resource.RLIMIT_DATA] = limits.memory_mb * 2**20 + held.data - held.rss
    for kind, size in caps.items():
        with suppress(ValueError, OSError):  # already lower
            resource.setrlimit(kind, (int(size), int(size)))


class _AccessAudit:
    def __init__(self, home: Path) -> None:
        self._scratch = Path.cwd().resolve()
        roots = (*_SYSTEM, *_FONTS, sys.prefix, sys.base_prefix, *filter(None, sys.path))
        self._readable = {Path(root).resolve(): True for root in roots} | {home.resolve(): False}
        self._readable |= {Path(root).resolve(): True for root in handout_limits().readable}

    def judge(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._judge_path(arguments[0], writes=bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))
        elif event in _READING or event in _WRITING:
            self._judge_path(arguments[0], writes=event in _WRITING)
        # On Windows, an event loop connects a pair of sockets to each other.
        elif event in _NETWORK and not sys._getframe(1).f_code.co_name.endswith("socketpair"):
            raise PermissionError(errno.EACCES, str(label("no_network")))

    def _judge_path(self, name: Any, writes: bool) -> None:
        if name is None or isinstance(name, int) or name == os.devnull:
            return
        path = Path(os.path.realpath(os.fsdecode(name)))
        if path.is_relative_to(self._scratch):
            return
        # The nearest folder decides: Python may lie in the student's folder, or the other way round.
        nearest = (self._readable[each] for each in (path, *path.parents) if each in self._readable)
        if writes or not next(nearest, False):
            raise PermissionError(errno.EACCES, str(label("no_outside")), os.fsdecode(name))
