"""The grader's side of a warm process: ask it for a child, send the cells, and read the outputs.

The two take turns on a control socket, one byte at a time:

    R   the warm process is ready
    F   the grader asks for a fork, and passes the child's two sockets along
    A   the warm process acknowledges them
    E   the grader asks to end the child. The answer is the signal that ended it, or 0.
"""

import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress

from arena_grader.sandbox import messages
from arena_grader.sandbox.addresses import KILLED_STRAYS, fixed_addresses
from lambda_arena.engine import Job, Stopped, stopped_by
from lambda_arena.engine.run.watching import usage
from lambda_arena.guard.outputs import Output

SECONDS_BETWEEN_LOOKS = 0.1
ENFORCES_MEMORY_LIMITS = sys.platform == "linux"  # macOS accepts them, and does nothing


class ForkingProcess:
    """A Python with IPython loaded, which forks a confined child for each run. See `forking.py`."""

    def __init__(self, setup: messages.Setup, environment: Mapping[str, str]) -> None:
        self._limits, self._longest = setup.policy["limits"], setup.longest_reply
        self._control, theirs = socket.socketpair()
        with theirs, fixed_addresses():
            self._process = subprocess.Popen(
                [*messages.LAUNCH, "fork", setup.policy["library"]],
                cwd=setup.policy["library"],
                env=environment,
                stdin=theirs.fileno(),  # any other number would vary, and shift its heap
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is the grader's to handle
            )
        self._is_ready = False
        with suppress(OSError):
            self._control.sendall(setup.as_line())

    def wait_until_ready(self) -> None:
        """Wait for it to finish loading. Raises if it could not start."""
        if self._is_ready:
            return
        with suppress(OSError):
            self._is_ready = bool(self._control.recv(1))
        if not self._is_ready:
            self.close()
            raise messages.failure_to_start(messages.NOT_LOADED, -self._process.wait())
        list(self.session([], needs_loop=False))  # its first child has another heap than the rest

    @property
    def is_alive(self) -> bool:
        """Whether it can still be asked for a child."""
        return self._process.poll() is None

    def session(self, jobs: list[Job], needs_loop: bool) -> Generator[list[Output], None, None]:
        """A `Session` in a new child."""
        channel, their_channel = socket.socketpair()
        bell, their_bell = socket.socketpair()
        stop, started = None, False
        replies = _Replies(channel, bell, self._longest, self._watch_memory)
        try:
            with their_channel, their_bell:
                socket.send_fds(
                    self._control, [b"F"], [their_channel.fileno(), their_bell.fileno()]
                )
                self._control.recv(1)  # on macOS, closing them on their way would lose them
            channel.sendall(messages.request(jobs, needs_loop))
            replies.next(self._limits["wall_seconds"])  # sent once it is confined
            started = True
            for job in jobs:
                yield replies.next(self._limits["wall_seconds"] + job.spare_seconds)
            return
        except TimeoutError:
            stop = Stopped("WallLimit")
        except ValueError:
            stop = Stopped("Crash")
        except OSError:
            pass  # the child is gone, and its signal says why
        finally:
            channel.close()
            bell.close()
            ended_by = self._finish()
        if started:
            raise stop or stopped_by(ended_by)
        raise messages.failure_to_start(
            messages.NOT_CONFINED, ended_by or -(self._process.poll() or 0)
        )

    def _watch_memory(self) -> None:
        most = self._limits["memory_mb"] * 2**20
        if not ENFORCES_MEMORY_LIMITS and usage(self._process.pid)[1] > most:
            raise Stopped("MemoryError")

    def _finish(self) -> int:
        """The signal that ended the child or, taking the child with it, the warm process."""
        with suppress(OSError):
            self._control.sendall(b"E")
            if ended_by := self._control.recv(1):
                if ended_by[0] & KILLED_STRAYS:  # the next run gets one with a heap as before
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

    def __init__(
        self, channel: socket.socket, bell: socket.socket, longest: int, look: Callable[[], None]
    ) -> None:
        """`look` is called now and then while a cell takes long."""
        self._channel, self._bell, self._longest, self._look = channel, bell, longest, look
        self._lines, self._rest = deque[bytearray](), bytearray()

    def next(self, seconds: float) -> list[Output]:
        """The next cell's outputs. Raises if they come too late, are malformed, or never will come."""
        deadline = time.monotonic() + seconds
        while not self._lines:
            if len(self._rest) > self._longest:
                raise ValueError
            if time.monotonic() > deadline:
                raise TimeoutError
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
        return messages.outputs_in(self._lines.popleft())

    def _wait(self) -> None:
        # In the middle of a long reply, the child is waiting for us.
        source = self._channel if self._rest else self._bell
        source.settimeout(SECONDS_BETWEEN_LOOKS)
        try:
            if not source.recv(1, socket.MSG_PEEK if self._rest else 0):
                time.sleep(0.001)  # it is ending, or has closed the bell
        except TimeoutError:
            self._look()
        finally:
            source.settimeout(None)
