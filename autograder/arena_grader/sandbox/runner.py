"""Run cells for one assignment, from any number of threads, each in a scratch folder of its own."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Self

from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.course.library import write_grading_library
from arena_grader.formats.files import Files, write_files
from arena_grader.sandbox import unprivileged
from arena_grader.sandbox.confinement import Policy
from arena_grader.sandbox.forked import ForkingProcess
from arena_grader.sandbox.given_figures import GivenFigures
from arena_grader.sandbox.messages import Setup
from arena_grader.sandbox.settings import (
    handouts_modules,
    layers_for,
    limits_of,
    secrets_of,
    well_known_modules,
)
from arena_grader.sandbox.spawned import SpawnedProcess
from lambda_arena.engine import Job, font_files, grading_environment
from lambda_arena.guard.outputs import Output

MOST_ROOM_NEEDED_MB = 200  # a course may set a huge `file_mb` to mean no limit


def workers(jobs: int | None) -> int:
    """How many to run at once: one for each core, unless the user says."""
    if jobs is not None and jobs < 1:
        raise ArenaError("--jobs must be 1 or more")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return jobs or cores or 1


@dataclass(eq=False)
class _Workplace:
    """A scratch folder, and the warm process that works there. A kernel needs none."""

    scratch: Path
    policy: Policy
    process: ForkingProcess | SpawnedProcess | None


class Runner:
    """The sandbox of one assignment. Use it in a `with` block, which ends its processes."""

    def __init__(
        self,
        course: Course,
        library: Files,
        cells: list[str],
        use_kernel: bool = False,
        *,
        sources: Iterable[str] = (),
        secret: Sequence[Path] = (),
    ) -> None:
        """Prepare the folders and the confinement. No process starts until there is work.

        `library` is the assignment's lambda_arena. `cells` are given ones, to compile early, and
        `sources` all of the instructor's, whose imports load early. `secret` adds to the course.
        """
        self.limits = limits_of(course)
        self._use_kernel, self._forks = use_kernel, hasattr(os, "fork")
        well_known = well_known_modules(sources)
        self._to_load = cells, handouts_modules(library), well_known
        # Drawing ahead takes a run of its own, which only `fork` makes cheap.
        draws_ahead = self._forks and not use_kernel and "matplotlib.pyplot" in well_known
        self._given_figures = GivenFigures(cells if draws_ahead else ())
        self._local, self._workplaces = threading.local(), set[_Workplace]()
        self._users, self._closed = cycle(unprivileged.user_ids()), False
        with ExitStack() as undo:
            self._root = Path(tempfile.mkdtemp(prefix="arena-"))
            undo.callback(_remove, self._root)
            # Resolved here, or the warm process's heap would depend on which of them exist yet.
            paths = [*map(Path, secrets_of(course)), *secret, self._root]
            self._secret = [str(path.resolve()) for path in paths]
            self.layers = undo.enter_context(layers_for(course, secret))
            self._write_library(library)
            self._undo = undo.pop_all()

    def _write_library(self, library: Files) -> None:
        try:
            write_grading_library(self._root / "library" / LIBRARY, library)
        except OSError:
            if not self.is_out_of_room():
                raise
            raise ArenaError(
                f"the temporary folder {self._root.parent} is full: make room there, or set TMPDIR"
            ) from None
        if self.layers.other_user:
            unprivileged.let_everyone_read(self._root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        with self._undo:
            for place in list(self._workplaces):
                if place.process:
                    place.process.close()

    def warm_up(self) -> None:
        """Have this thread's next process start, without waiting for it."""
        if self._closed:
            raise ArenaError("grading was stopped")
        place = getattr(self._local, "place", None)
        if not place or (place.process and not place.process.is_alive):
            self._local.place = self._new_workplace()

    def session(self, files: Files, jobs: list[Job]) -> Generator[list[Output], None, None]:
        """Run cells in a new process, in a folder that holds just `files`.

        Bind `files` with `partial` to get the engine's `Session`.
        """
        return self._given_figures.session(partial(self._session, files), files, jobs)

    def _session(self, files: Files, jobs: list[Job]) -> Generator[list[Output], None, None]:
        self.warm_up()
        place: _Workplace = self._local.place
        scripts = [str(content) for name, content in files.items() if name.endswith(".py")]
        code = "".join([*(job.source for job in jobs), *scripts])
        needs_loop = "asyncio" in code or "await" in code or any(job.waits for job in jobs)
        if place.process:
            place.process.wait_until_ready()  # it writes to the folder as it starts
        if isinstance(place.process, SpawnedProcess):
            self._local.place = self._new_workplace()  # it loads while this run goes on
        try:
            _empty(place.scratch)
            write_files(place.scratch, files | font_files(code))
            if place.policy["user"]:
                unprivileged.hand_over(place.scratch, place.policy["user"])
            if place.process:
                yield from place.process.session(jobs, needs_loop)
            else:
                yield from self._in_kernel(place, jobs)
        finally:
            if place.process and not place.process.is_alive:
                self._workplaces.discard(place)
                _remove(place.scratch)

    def is_out_of_room(self) -> bool:
        """Whether the scratch folders' disk has no room for a file that the limits allow.

        Asking whether it is full would not do: a write that fails often takes its file with it.
        """
        needed = min(self.limits.file_mb, MOST_ROOM_NEEDED_MB)
        return shutil.disk_usage(self._root).free < needed * 2**20

    def _new_workplace(self) -> _Workplace:
        """The folder is new too: a process is not yet confined while it loads, and reads there."""
        scratch = Path(tempfile.mkdtemp(dir=self._root))
        policy = Policy(
            scratch=str(scratch),
            library=str(self._root / "library"),
            secret=self._secret,
            limits=asdict(self.limits),
            landlock=self.layers.landlock > 0,
            seccomp=self.layers.seccomp,
            user=next(self._users) if self.layers.other_user else 0,
        )
        place = _Workplace(scratch, policy, None)
        if not self._use_kernel:
            setup = Setup(policy, *self._to_load)
            write_files(scratch, font_files(" ".join(setup.well_known)))
            start = ForkingProcess if self._forks else SpawnedProcess
            place.process = start(setup, grading_environment(scratch))
        self._workplaces.add(place)
        return place

    def _in_kernel(self, place: _Workplace, jobs: list[Job]) -> Generator[list[Output], None, None]:
        from lambda_arena.engine.run.kernel import kernel_session

        return kernel_session(
            jobs,
            folder=place.scratch,
            environment=grading_environment(place.scratch),
            limits=self.limits,
            launcher=["-m", "arena_grader.sandbox.kernel_launcher", json.dumps(place.policy)],
            private=place.scratch,
        )


def _empty(folder: Path) -> None:
    for leftover in folder.iterdir():
        _remove(leftover)


def _remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    with suppress(OSError, RecursionError):
        shutil.rmtree(path)
    # Student code may have made a folder that is locked, or very deep.
    if path.exists() and os.name == "posix":
        subprocess.run(["chmod", "-R", "u+rwx", path], stderr=subprocess.DEVNULL)
        subprocess.run(["rm", "-rf", path], stderr=subprocess.DEVNULL)
