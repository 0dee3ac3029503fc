"""The grader's end of a warm process."""

import ctypes
import json
import marshal
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from arena_grader.course import ArenaError
from arena_grader.sandbox.confinement import STIRRED, Policy
from lambda_arena.guard.outputs import LONGEST_RECORD, Output
from lambda_arena.marking.running import Job, Stopped, stopped_by

_LAUNCHER = "arena_grader.sandbox.warm_launcher"
_FIXED_ADDRESSES = 0x40000
_SHAPES: dict[str, dict[str, Any]] = {
    "stream": {"name": str, "text": str},
    "display_data": {"data": dict, "metadata": dict},
    "execute_result": {"data": dict, "metadata": dict, "execution_count": type(None)},
    "error": {"ename": str, "evalue": str, "traceback": list},
}


class WarmProcess:
    def __init__(
        self,
        policy: Policy,
        environment: Mapping[str, str],
        cells: list[str],
        modules: Sequence[str],
    ) -> None:
        self._limits = policy["limits"]
        self._control, theirs = socket.socketpair()
        with theirs, _fixed_addresses():
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", _LAUNCHER, policy["library"]],
                cwd=policy["library"],
                env=environment,
                stdin=theirs.fileno(),  # any other number would vary, and shift its heap
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is the grader's to handle
            )
        self._is_ready = False
        with suppress(OSError):
            self._control.sendall(json.dumps([policy, cells, modules]).encode() + b"\n")

    def _wait_until_ready(self) -> None:
        with suppress(OSError):
            self._is_ready = self._is_ready or bool(self._control.recv(1))
        if self._is_ready:
            return
        self.close()
        raise self._failure_to_start(
            "the process that runs notebooks could not start: try --kernel"
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def session(self, jobs: list[Job], needs_loop: bool) -> Generator[list[Output], None, None]:
        self._wait_until_ready()
        channel, theirs = socket.socketpair()
        stop, started = None, False
        try:
            with theirs:
                socket.send_fds(self._control, [b"F"], [theirs.fileno()])
            channel.sendall(b"L" if needs_loop else b"-")
            next(self._replies(channel, [Job("")]))  # sent once the process is confined
            started, sent = True, 0
            while batch := jobs[sent:]:
                sent = len(jobs)
                channel.sendall(_framed(batch))
                yield from self._replies(channel, batch)
            return
        except TimeoutError:
            stop = Stopped("WallLimit")
        except (ValueError, RecursionError):
            stop = Stopped("Crash")
        except OSError:
            pass
        finally:
            channel.close()
            ended_by = self._finish()
        if started:
            raise stop or stopped_by(ended_by)
        raise self._failure_to_start(
            "a confined process could not start, so nothing more was graded", ended_by
        )

    def _failure_to_start(self, complaint: str, ended_by: int = 0) -> Exception:
        stop = stopped_by(ended_by or -(self._process.poll() or 0))
        return stop if str(stop) == "Killed" else ArenaError(complaint)

    def _replies(self, channel: socket.socket, jobs: list[Job]) -> Iterator[list[Output]]:
        lines, rest = deque[bytes](), bytearray()
        for job in jobs:
            deadline = time.monotonic() + self._limits["wall_seconds"] + job.spare_seconds
            while not lines:
                channel.settimeout(max(deadline - time.monotonic(), 0.001))
                if not (received := channel.recv(2**16)):
                    raise ConnectionError
                if len(rest) > self._limits["output_kb"] * 1000 + LONGEST_RECORD:
                    raise ValueError
                rest += received
                if b"\n" in received:
                    *whole, rest = rest.split(b"\n")
                    lines.extend(map(bytes, whole))
            yield _checked(json.loads(lines.popleft()))

    def _finish(self) -> int:
        """The signal that ended the child or, taking the child with it, the warm process."""
        with suppress(OSError):
            self._control.sendall(b"E")
            if ended_by := self._control.recv(1):
                if ended_by[0] & STIRRED:  # the next run gets a new one, with a heap as before
                    self._process.kill()
                    self._process.wait()
                return ended_by[0] & ~STIRRED
        return -self._process.wait()

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._control.close()


def _framed(jobs: list[Job]) -> bytes:
    content = marshal.dumps([(job.source, job.test) for job in jobs], 2)
    return len(content).to_bytes(4, "big") + content


@contextmanager
def _fixed_addresses() -> Iterator[None]:
    """A set of objects is ordered by their addresses, so start processes without random ones."""
    if sys.platform != "linux":
        yield
        return
    personality = ctypes.CDLL(None).personality  # it acts on this thread alone
    before = personality(0xFFFFFFFF)
    personality(before | _FIXED_ADDRESSES)
    try:
        yield
    finally:
        personality(before)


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
