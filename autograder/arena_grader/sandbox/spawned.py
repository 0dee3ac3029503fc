"""The grader's side of a warm process that serves one run, for systems without `fork`."""

import subprocess
import threading
from collections.abc import Generator, Mapping
from contextlib import suppress
from queue import Empty, Queue

from arena_grader.sandbox import messages
from lambda_arena.engine import Job, stopped_by
from lambda_arena.engine.run.watching import SECONDS_BETWEEN_LOOKS, Watch, kill_family
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import Output


class SpawnedProcess:
    """A Python that loads IPython while the run before is still going. See `warm.py`."""

    def __init__(self, setup: messages.Setup, environment: Mapping[str, str]) -> None:
        self._limits = Limits(**setup.policy["limits"])
        self._process = subprocess.Popen(
            [*messages.LAUNCH, "once", setup.policy["library"]],
            cwd=setup.policy["library"],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is the grader's to handle.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._is_ready = False
        self._lines = Queue[bytes]()
        # Windows cannot wait for a pipe with a time limit, so a thread does the waiting.
        threading.Thread(target=self._read, args=(setup.longest_reply,), daemon=True).start()
        self._send(setup._replace(cells=[], modules=[]).as_line())

    def wait_until_ready(self) -> None:
        """Wait for it to finish loading. Raises if it could not start."""
        if not (self._is_ready or self._lines.get()):
            raise messages.failure_to_start(messages.NOT_LOADED, -self._process.wait())
        self._is_ready = True

    @property
    def is_alive(self) -> bool:
        """Whether it can still serve its run."""
        return self._process.poll() is None

    def session(self, jobs: list[Job], needs_loop: bool) -> Generator[list[Output], None, None]:
        """A `Session`, after which the process is gone."""
        try:
            self._send(messages.request(jobs, needs_loop))
            if not self._lines.get():  # sent once it is confined
                raise messages.failure_to_start(messages.NOT_CONFINED, -self._process.wait())
            for job in jobs:
                yield self._next(Watch(self._process, self._limits.plus(job.spare_seconds)))
        finally:
            self.close()

    def _next(self, watch: Watch) -> list[Output]:
        while True:
            try:
                line = self._lines.get(timeout=SECONDS_BETWEEN_LOOKS)
                return messages.outputs_in(line)
            except Empty:
                watch.enforce()
            except ValueError:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(0 if line else 1)
                raise stopped_by(-(self._process.poll() or 0)) from None

    def _send(self, message: bytes) -> None:
        with suppress(OSError, ValueError):  # it has ended, and reading will tell
            self._requests.write(message)
            self._requests.flush()

    def _read(self, longest: int) -> None:
        """Pass on each line, and an empty one at the end."""
        with self._replies as replies:
            while (line := replies.readline(longest)).endswith(b"\n"):
                self._lines.put(line)
        self._lines.put(b"")

    def close(self) -> None:
        """End the process, and all that it has started."""
        kill_family(self._process)
        with suppress(OSError):
            self._requests.close()
