"""What Landlock leaves open, shut with seccomp and prctl: UDP, Unix sockets, file modes and root."""

import ctypes
import errno
import platform
import socket
import struct

_SET_PARENT_DEATH_SIGNAL, _SET_SECCOMP, _SET_SUBREAPER = 1, 22, 36
_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_IO_URING_SETUP, _FOREIGN_ABI = 425, 0x40000000

# For each machine: its audit number, socket, prlimit64, and the calls that change a file's mode,
# owner, times or extended attributes.
_NEWER = [452, 463, 466]
_MACHINES = {
    "x86_64": (
        0xC000003E,
        41,
        302,
        [90, 91, 92, 93, 94, 132, 188, 189, 190, 197, 198, 199, 235, 260, 261, 268, 280],
    ),
    "aarch64": (0xC00000B7, 198, 261, [5, 6, 7, 14, 15, 16, 52, 53, 54, 55, 88]),
}

CAN_FILTER = platform.machine() in _MACHINES and struct.calcsize("P") == 8
_libc = ctypes.CDLL(None, use_errno=True)


def filter_calls(unix_sockets: bool) -> None:
    architecture, socket_call, prlimit, file_changes = _MACHINES[platform.machine()]
    denied = (_RETURN, 0, 0, _FAIL_WITH | errno.EACCES)
    allowed = (_RETURN, 0, 0, _ALLOW)
    program = [(_LOAD, 0, 0, _ARCHITECTURE), (_JUMP_IF_EQUAL, 1, 0, architecture), denied]
    program += [(_LOAD, 0, 0, _NUMBER), (_JUMP_IF_AT_LEAST, 0, 1, _FOREIGN_ABI), denied]
    program += [(_JUMP_IF_EQUAL, 0, 1, _IO_URING_SETUP), denied]
    for number in file_changes + _NEWER:
        # These report success and do nothing, so that shutil.copy still works in the scratch folder.
        program += [(_JUMP_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, _FAIL_WITH)]
    # ZeroMQ asks netlink for the network interfaces, and survives only this way of refusing.
    sockets = {socket.AF_NETLINK: (_RETURN, 0, 0, _FAIL_WITH | errno.EOPNOTSUPP)}
    sockets[socket.AF_UNIX] = allowed if unix_sockets else denied
    for number, verdicts in ((socket_call, sockets), (prlimit, {0: allowed})):
        program += [
            (_JUMP_IF_EQUAL, 0, 2 * len(verdicts) + 2, number),
            (_LOAD, 0, 0, _FIRST_ARGUMENT),
        ]
        for argument, verdict in verdicts.items():
            program += [(_JUMP_IF_EQUAL, 0, 1, argument), verdict]
        program.append(denied)
    program.append(allowed)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    header = ctypes.create_string_buffer(struct.pack("HP", len(program), ctypes.addressof(code)))
    _prctl(_SET_SECCOMP, 2, ctypes.addressof(header))


def drop_root_powers() -> None:
    """Keep only the power to read and search, which Landlock narrows. Limits then cannot be raised."""
    header = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
    sets = (ctypes.c_uint32 * 6)()
    _libc.capget(header, sets)
    kept = sets[1] & (1 << 2)
    if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "capset failed")


def adopt_orphans() -> None:
    _prctl(_SET_SUBREAPER, 1)


def die_with_parent() -> None:
    _prctl(_SET_PARENT_DEATH_SIGNAL, 9)


def _prctl(option: int, first: int, second: int = 0) -> None:
    if _libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
        raise OSError(ctypes.get_errno(), "prctl failed")
