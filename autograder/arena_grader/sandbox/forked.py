"""The grader's side of a warm process: ask it for a child, send the cells, and read the outputs."""

import json
import marshal
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from arena_grader.course import ArenaError
from arena_grader.sandbox.addresses import fixed_addresses
from arena_grader.sandbox.confinement import KILLED_STRAYS, Policy
from lambda_arena.engine import Job, Stopped, stopped_by
from lambda_arena.guard.outputs import LONGEST_RECORD, Output

_LAUNCHER = "arena_grader.sandbox.warm_launcher"
SECONDS_BETWEEN_LOOKS = 0.1
_SHAPES: dict[str, dict[str, Any]] = {
    "stream": {"name": str, "text": str},
    "display_data": {"data": dict, "metadata": dict},
    "execute_result": {"data": dict, "metadata": dict, "execution_count": type(None)},
    "error": {"ename": str, "evalue": str, "traceback": list},
}


class WarmProcess:
    """A Python with IPython loaded, which forks a confined child for each run. See `warm.py`.

    It compiles `cells` and imports `modules` ahead, so that no child has to.
    """

    def __init__(
        self,
        policy: Policy,
        environment: Mapping[str, str],
        cells: list[str],
        modules: Sequence[str],
    ) -> None:
        self._limits = policy["limits"]
        self._control, theirs = socket.socketpair()
        with theirs, fixed_addresses():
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

    def wait_until_ready(self) -> None:
        """Wait for it to finish loading. Raises if it could not start."""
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
        """Whether it can still be asked for a child."""
        return self._process.poll() is None

    def session(self, jobs: list[Job], needs_loop: bool) -> Generator[list[Output], None, None]:
        """A `Session` in a new child. `needs_loop` runs the cells inside an event loop."""
        self.wait_until_ready()
        (channel, their_channel), (bell, their_bell) = socket.socketpair(), socket.socketpair()
        stop, started = None, False
        replies = _Replies(channel, bell, self._limits["output_kb"] * 1000 + LONGEST_RECORD)
        try:
            with their_channel, their_bell:
                socket.send_fds(
                    self._control, [b"F"], [their_channel.fileno(), their_bell.fileno()]
                )
            channel.sendall((b"L" if needs_loop else b"-") + _framed(jobs))
            replies.next(self._limits["wall_seconds"])  # sent once it is confined
            started = True
            for job in jobs:
                yield replies.next(self._limits["wall_seconds"] + job.spare_seconds)
            return
        except TimeoutError:
            stop = Stopped("WallLimit")
        except (ValueError, RecursionError):
            stop = Stopped("Crash")
        except OSError:
            pass
        finally:
            channel.close()
            bell.close()
            ended_by = self._finish()
        if started:
            raise stop or stopped_by(ended_by)
        raise self._failure_to_start(
            "a confined process could not start, so nothing more was graded", ended_by
        )

    def _failure_to_start(self, complaint: str, ended_by: int = 0) -> Exception:
        stop = stopped_by(ended_by or -(self._process.poll() or 0))
        return stop if str(stop) == "Killed" else ArenaError(complaint)

    def _finish(self) -> int:
        """The signal that ended the child or, taking the child with it, the warm process."""
        with suppress(OSError):
            self._control.sendall(b"E")
            if ended_by := self._control.recv(1):
                if (
                    ended_by[0] & KILLED_STRAYS
                ):  # the next run gets a new one, with a heap as before
                    self._process.kill()
                    self._process.wait()
                return ended_by[0] & ~KILLED_STRAYS
        return -self._process.wait()

    def close(self) -> None:
        """End the process, and any child that it has."""
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._control.close()


class _Replies:
    """A child writes each cell's outputs at once, so a crash loses none, but rings only at the end.

    Waking for every cell would cost the grader more than the cell does.
    """

    def __init__(self, channel: socket.socket, bell: socket.socket, longest: float) -> None:
        self._channel, self._bell, self._longest = channel, bell, longest
        self._lines, self._rest = deque[bytearray](), bytearray()

    def next(self, seconds: float) -> list[Output]:
        deadline = time.monotonic() + seconds
        while not self._lines:
            if time.monotonic() > deadline or len(self._rest) > self._longest:
                raise TimeoutError if len(self._rest) <= self._longest else ValueError
            try:
                received = self._channel.recv(2**18, socket.MSG_DONTWAIT)
            except BlockingIOError:
                self._wait()
                continue
            if not received:
                raise ConnectionError
            self._rest += received
            if b"\n" in received:
                *whole, self._rest = self._rest.split(b"\n")
                self._lines.extend(whole)
        return _checked(json.loads(self._lines.popleft()))

    def _wait(self) -> None:
        # In the middle of a long reply, the child is waiting for us.
        source = self._channel if self._rest else self._bell
        source.settimeout(SECONDS_BETWEEN_LOOKS)
        try:
            if not source.recv(1, socket.MSG_PEEK if self._rest else 0):
                time.sleep(0.001)  # it is ending, or has closed the bell
        except TimeoutError:
            pass
        finally:
            source.settimeout(None)


def _framed(jobs: list[Job]) -> bytes:
    content = marshal.dumps([(job.source, job.test) for job in jobs], 2)
    return len(content).to_bytes(4, "big") + content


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
