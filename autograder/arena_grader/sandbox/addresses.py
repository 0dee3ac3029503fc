"""Give a student's objects the same memory addresses in every run, so equal work gets equal marks.

A set of objects is ordered by their addresses. An answer that loops over such a set would pass one
grading and fail the next, unless every run starts from the same heap. That takes five things:

1. The warm process starts without address randomisation (`fixed_addresses`).
2. It serves `TURNS_TO_SETTLE` empty runs first, until Python has stopped optimising its loop.
   That loop must not grow the heap (`fill_spare_lists`). The grader's first run is empty too.
3. Each turn of that loop still reorders the first few free blocks of each size, so a child takes
   those out of use (`skip_reordered_blocks`).
4. Python's cache of attribute lookups files each name under its address, and so may hold one that
   was made in a reordered block during the fork. The warm process empties the cache before it
   settles, so that such a name pushes nothing out, and each child does so again (`forget_lookups`).
5. Nothing that varies reaches the heap before student code does. So the warm process keeps no set
   of paths and writes no bytecode, its socket is always descriptor 0, a check's time is noted in
   a fixed number of digits, and a warm process that has had to hunt strays down is replaced.

This holds on Linux, without `--kernel`. A container may forbid the first step.
"""

import ctypes
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, repeat

TURNS_TO_SETTLE = 64  # on Python 3.11, the heap still moves at the 57th
KILLED_STRAYS = 0x80  # set in the warm process's reply once it has had to hunt down stray processes

_ASK, _NO_RANDOMISATION = 0xFFFFFFFF, 0x40000  # for personality(2)
_BLOCKS_OF_EACH_SIZE = 16
_SPARE_LISTS = 80  # that CPython keeps for reuse

# Reading this makes a few objects of every small size. It and the deque that keeps them are made
# before the fork, as a temporary object in the child would itself take one of the reordered blocks.
_fillers = chain[object](
    range(1000, 1000 + _BLOCKS_OF_EACH_SIZE),
    *(zip(*[range(_BLOCKS_OF_EACH_SIZE)] * length, strict=False) for length in range(1, 7)),
    # `copy` takes from Python's stores of spare lists and dicts, which `list` and `dict` pass by.
    map(list.copy, repeat([0], _BLOCKS_OF_EACH_SIZE)),
    map(dict.copy, repeat({"": 0}, _BLOCKS_OF_EACH_SIZE)),
    map(float, range(_BLOCKS_OF_EACH_SIZE)),
    map(bytes, [*range(2, 480, 16)] * _BLOCKS_OF_EACH_SIZE),
)
_kept: deque[object] = deque()


@contextmanager
def fixed_addresses() -> Iterator[None]:
    """Processes that this thread starts inside the block get no random addresses."""
    if sys.platform != "linux":
        yield
        return
    personality = ctypes.CDLL(None).personality
    before = personality(_ASK)
    personality(before | _NO_RANDOMISATION)
    try:
        yield
    finally:
        personality(before)


def fill_spare_lists() -> None:
    """Fill Python's store of discarded lists. Until it is full, each `socket.recv_fds` adds one."""
    lists: list[list[None]] = [[] for _ in range(_SPARE_LISTS)]
    lists.clear()


def forget_lookups() -> None:
    """Empty Python's cache of attribute lookups, which frees the names that only it holds."""
    sys._clear_type_cache()


def skip_reordered_blocks() -> None:
    """Fill the free blocks whose order differs between forks. Call it first thing in a child."""
    forget_lookups()
    _kept.extend(_fillers)
