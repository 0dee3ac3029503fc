"""Let `multiprocessing` work on Linux without /dev/shm, which all students' runs would share."""

import _multiprocessing
import ctypes
import errno
import mmap
import multiprocessing.heap
from typing import Any, NoReturn

from lambda_arena.text import Text

_ONLY_FORK = Text(
    "Graded code can start workers only by `fork`.", "评分时只能用 `fork` 方式启动子进程。"
)
_NO_MANAGER = Text(
    "Graded code cannot start a `Manager`: use a `Queue` or a `Pool`.",
    "评分时不能启动 `Manager`，请改用 `Queue` 或 `Pool`。",
)
_NamedLock: Any = _multiprocessing.SemLock
_in_use: list[object] = []  # never freed, as Python would close each as if it had a name


def keep_locks_private() -> None:
    """Have workers start by `fork`, with locks and shared values that only they can reach."""
    vars(_multiprocessing)["SemLock"] = _PrivateLock
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    # `set_start_method` would work only once, and so fail for a notebook that calls it too.
    default: Any = vars(multiprocessing.context)["_default_context"]
    default._default_context = multiprocessing.get_context("fork")
    for holder in (multiprocessing, multiprocessing.context.BaseContext):
        holder.Manager = _refuse_manager  # type: ignore[union-attr, method-assign]


def _refuse_manager(*_: object) -> NoReturn:
    """Its server may not listen on a socket, which Python would report as a bare EOFError."""
    raise PermissionError(errno.EACCES, str(_NO_MANAGER))


class _PrivateLock:
    """Makes a semaphore in memory that forks inherit, where Python would make a file for it."""

    SEM_VALUE_MAX = _NamedLock.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, most: int, name: str, is_for_forks: bool) -> Any:
        if not is_for_forks:
            raise PermissionError(errno.EACCES, str(_ONLY_FORK))
        memory = ctypes.c_char.from_buffer(mmap.mmap(-1, mmap.PAGESIZE))
        ctypes.CDLL(None).sem_init(ctypes.byref(memory), 1, value)
        lock = _NamedLock._rebuild(ctypes.addressof(memory), kind, most, None)
        _in_use.append((memory, lock))
        return lock
