"""What Landlock leaves open, shut with seccomp and prctl: sockets, IPC, file modes and root."""

import ctypes
import errno
import platform
import signal
import socket
import struct
from typing import NamedTuple

_SET_PARENT_DEATH_SIGNAL, _SET_SECCOMP, _SET_SUBREAPER, _SET_NO_NEW_PRIVILEGES = 1, 22, 36, 38
_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_IO_URING_SETUP, _FOREIGN_ABI = 425, 0x40000000
_SOCKET_TYPE_BITS = 0xF  # the others are flags, such as close-on-exec
_CAPABILITIES_VERSION, _MAY_READ_AND_SEARCH = 0x20080522, 1 << 2  # for capget(2)

_Program = list[tuple[int, int, int, int]]


class _Calls(NamedTuple):
    """One machine's numbers."""

    architecture: int
    socket: int
    socketpair: int
    connect: int
    prlimit: int
    ipc: list[int]  # System V memory, semaphores and queues, and POSIX queues
    file_changes: list[int]  # to a file's mode, owner, times or extended attributes


_NEWER_FILE_CHANGES = [452, 463, 466]
_MACHINES = {
    "x86_64": _Calls(
        architecture=0xC000003E,
        socket=41,
        socketpair=53,
        connect=42,
        prlimit=302,
        ipc=[29, 30, 31, *range(64, 72), 220, *range(240, 246)],
        file_changes=[*range(90, 95), 132, 188, 189, 190, 197, 198, 199, 235, 260, 261, 268, 280],
    ),
    "aarch64": _Calls(
        architecture=0xC00000B7,
        socket=198,
        socketpair=199,
        connect=203,
        prlimit=261,
        ipc=list(range(180, 198)),
        file_changes=[5, 6, 7, 14, 15, 16, 52, 53, 54, 55, 88],
    ),
}

_libc = ctypes.CDLL(None, use_errno=True)
# Looked up once, and not in every fork.
_capget, _capset, _CapabilitySets = _libc.capget, _libc.capset, ctypes.c_uint32 * 6


def can_filter() -> bool:
    """Whether `filter_calls` works on this machine."""
    if platform.machine() not in _MACHINES or struct.calcsize("P") != 8:
        return False
    _libc.prctl(_SET_SECCOMP, *map(ctypes.c_ulong, (2, 0, 0, 0)))
    return ctypes.get_errno() == errno.EFAULT  # it got as far as looking for the filter


def gain_no_privileges() -> None:
    """Have setuid programs give this process nothing. Landlock and seccomp both require it."""
    _prctl(_SET_NO_NEW_PRIVILEGES, 1)


def filter_calls(unix_sockets: bool) -> None:
    """With `unix_sockets`, the process may listen on them, as a kernel must. None may connect."""
    program = _program(_MACHINES[platform.machine()], unix_sockets)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    header = ctypes.create_string_buffer(struct.pack("HP", len(program), ctypes.addressof(code)))
    _prctl(_SET_SECCOMP, 2, ctypes.addressof(header))


def _program(calls: _Calls, unix_sockets: bool) -> _Program:
    allowed, denied = [(_RETURN, 0, 0, _ALLOW)], _failing_with(errno.EACCES)
    # A datagram socket, even one of a pair, can send to any path.
    streams_only = [
        (_LOAD, 0, 0, _SECOND_ARGUMENT),
        (_AND, 0, 0, _SOCKET_TYPE_BITS),
        *_choose({socket.SOCK_STREAM: allowed}, denied),
    ]
    families: dict[int, _Program] = {
        socket.AF_UNIX: streams_only if unix_sockets else denied,
        # ZeroMQ asks netlink for the network interfaces, and survives only this way of refusing.
        socket.AF_NETLINK: _failing_with(errno.EOPNOTSUPP),
    }
    first_argument = (_LOAD, 0, 0, _FIRST_ARGUMENT)
    verdicts = {
        **dict.fromkeys([_IO_URING_SETUP, calls.connect, *calls.ipc], denied),
        # These report success and do nothing, so that shutil.copy still works in the scratch folder.
        **dict.fromkeys(calls.file_changes + _NEWER_FILE_CHANGES, _failing_with(0)),
        calls.socket: [first_argument, *_choose(families, denied)],
        calls.socketpair: [first_argument, *_choose({socket.AF_UNIX: streams_only}, denied)],
        calls.prlimit: [first_argument, *_choose({0: allowed}, denied)],
    }
    return [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_JUMP_IF_EQUAL, 1, 0, calls.architecture),
        *denied,
        (_LOAD, 0, 0, _NUMBER),
        (_JUMP_IF_AT_LEAST, 0, 1, _FOREIGN_ABI),
        *denied,
        *_choose(verdicts, allowed),
    ]


def _choose(cases: dict[int, _Program], otherwise: _Program) -> _Program:
    """Branch on the value that was last loaded. Every branch must end in a verdict."""
    program: _Program = []
    for value, branch in cases.items():
        program += [(_JUMP_IF_EQUAL, 0, len(branch), value), *branch]
    return program + otherwise


def _failing_with(error: int) -> _Program:
    return [(_RETURN, 0, 0, _FAIL_WITH | error)]


def drop_root_powers() -> None:
    """Keep only the power to read and search, which Landlock narrows. Limits then cannot be raised."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_VERSION, 0))
    sets = _CapabilitySets()
    _capget(header, sets)
    kept = sets[1] & _MAY_READ_AND_SEARCH
    if _capset(header, _CapabilitySets(kept, kept)):
        raise OSError(ctypes.get_errno(), "capset failed")


def adopt_orphans() -> None:
    """Become the parent of any descendant whose own parent ends, so that none can get away."""
    _prctl(_SET_SUBREAPER, 1)


def die_with_parent() -> None:
    """Have the system kill this process when its parent ends."""
    _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def _prctl(option: int, first: int, second: int = 0) -> None:
    if _libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
        raise OSError(ctypes.get_errno(), "prctl failed")
