"""The grader's end of a warm process."""

import json
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Generator, Mapping
from contextlib import suppress
from typing import Any

from arena_grader.course import ArenaError
from arena_grader.sandbox.confinement import Policy
from lambda_arena.handin.running import Output, Stopped

_START = "from arena_grader.sandbox.warm import serve; serve()"
_SHAPES: dict[str, dict[str, Any]] = {
    "stream": {"name": str, "text": str},
    "display_data": {"data": dict, "metadata": dict},
    "execute_result": {"data": dict, "metadata": dict, "execution_count": type(None)},
    "error": {"ename": str, "evalue": str, "traceback": list},
}


class WarmProcess:
    def __init__(
        self, policy: Policy, environment: Mapping[str, str], cells: list[str], modules: list[str]
    ) -> None:
        self._limits = policy["limits"]
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(theirs.fileno())],
                cwd=policy["library"],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is the grader's to handle
            )
        self._control.sendall(json.dumps([policy, cells, modules]).encode() + b"\n")
        if not self._control.recv(1):
            raise ArenaError("the process that runs notebooks could not start: try --kernel")

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def session(self, cells: list[str]) -> Generator[list[Output], None, None]:
        channel, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"F"], [theirs.fileno()])
        replies, cause, started = self._replies(channel), "", False
        try:
            channel.sendall(json.dumps(cells).encode() + b"\n")
            next(replies)  # sent once the process is confined
            started = True
            for _ in cells:
                yield next(replies)
        except TimeoutError:
            cause = "WallLimit"
        except (OSError, ValueError, RecursionError):
            cause = "Crash"
        finally:
            channel.close()
            ended_by = self._finish()
        if not started:
            raise ArenaError("a confined process could not start, so nothing more was graded")
        if cause:
            raise Stopped("CpuLimit" if ended_by == bytes([signal.SIGPROF]) else cause)

    def _replies(self, channel: socket.socket) -> Generator[list[Output], None, None]:
        lines: list[bytes] = [b""]
        while True:
            deadline = time.monotonic() + self._limits["wall_seconds"]
            while len(lines) == 1:
                channel.settimeout(max(deadline - time.monotonic(), 0.001))
                received = channel.recv(2**18)
                if not received or len(lines[0]) > self._limits["output_kb"] * 1000 + 2**21:
                    raise ConnectionError
                lines = (lines[0] + received).split(b"\n")
            yield _checked(json.loads(lines.pop(0)))

    def _finish(self) -> bytes:
        try:
            self._control.sendall(b"E")
            if ended_by := self._control.recv(1):
                return ended_by
        except OSError:
            pass
        self._process.wait()
        return b""

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._control.close()


def _checked(outputs: Any) -> list[Output]:
    """The outputs come from a process that ran student code, so their shape is not taken on trust."""
    try:
        for output in outputs:
            shape = _SHAPES[output["output_type"]]
            if len(output) != len(shape) + 1 or not all(
                isinstance(output[k], kind) for k, kind in shape.items()
            ):
                raise ValueError
    except (KeyError, TypeError):
        raise ValueError from None
    return list(outputs)
