"""Run cells for one assignment, from any number of threads, each in a scratch folder of its own."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Generator
from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Self

import arena_grader
import lambda_arena
from arena_grader.course import CONFIG_NAME, LIBRARY, ArenaError, Course
from arena_grader.course.kit import KIT
from arena_grader.course.library import write_grading_library
from arena_grader.formats.files import Files, write_files
from arena_grader.sandbox.confinement import Policy, landlock_version
from arena_grader.sandbox.forked import WarmProcess
from lambda_arena.engine import Job, font_files, grading_environment
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import Output

_IDLE_WHILE_GRADING = ("__main__", "handin/", "engine/", "diagnosis/slips/", "marking/", "slips/")


def limits_of(course: Course) -> Limits:
    """The limits that the course's settings give."""
    chosen = {f.name: course.setting("Arena", f.name, f.default) for f in fields(Limits)}
    for name, value in chosen.items():
        if not isinstance(value, int | float) or value <= 0:
            raise ArenaError(f"c.Arena.{name} in {CONFIG_NAME} must be a number above 0")
    chosen["check_seconds"] = course.setting("Arena", "cpu_seconds", Limits.check_seconds)
    return Limits(**chosen)


def workers(jobs: int | None) -> int:
    """How many to run at once: one for each core, unless the user says."""
    if jobs is not None and jobs < 1:
        raise ArenaError("--jobs must be 1 or more")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return jobs or cores or 1


class Runner:
    """The sandbox of one assignment. Use it in a `with` block, which ends its processes."""

    def __init__(
        self, course: Course, library: Files, cells: list[str], use_kernel: bool = False
    ) -> None:
        """`library` is the assignment's lambda_arena; `cells` are given ones, to compile early."""
        self.limits = limits_of(course)
        self._use_kernel = use_kernel or not hasattr(os, "fork")
        self._cells = cells
        packages = [Path(str(package.__file__)).parent for package in (arena_grader, lambda_arena)]
        folders = [course.root, course.source, course.submitted, course.autograded, course.feedback]
        self._secret = [str(path) for path in (*packages, KIT, *folders, course.gradebook)]
        self._root = Path(tempfile.mkdtemp(prefix="arena-"))
        write_grading_library(self._root / "library" / LIBRARY, library)
        self._modules = ["IPython.display", *_modules_in(library)]
        self._local = threading.local()
        self._processes: list[WarmProcess] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for process in self._processes:
            process.close()
        _remove(self._root)

    def warm_up(self) -> None:
        """Have this thread's process start, without waiting for it."""
        if self._closed:
            raise ArenaError("grading was stopped")
        local = self._local
        if not hasattr(local, "scratch"):
            local.scratch, local.process = Path(tempfile.mkdtemp(dir=self._root)), None
        if not self._use_kernel and not (local.process and local.process.is_alive):
            local.scratch.mkdir(exist_ok=True)
            local.process = WarmProcess(
                self._policy(local.scratch),
                grading_environment(local.scratch),
                self._cells,
                self._modules,
            )
            self._processes.append(local.process)

    def session(self, files: Files, jobs: list[Job]) -> Generator[list[Output], None, None]:
        """Run cells in a new process, in a folder that holds just `files`.

        Bind `files` with `partial` to get the engine's `Session`.
        """
        self.warm_up()
        local = self._local
        if local.process:
            local.process.wait_until_ready()  # it writes to the folder as it starts
        for leftover in local.scratch.iterdir():
            _remove(leftover)
        code = "".join(job.source for job in jobs)
        code += " await" if any(job.waits for job in jobs) else ""
        code += "".join(str(content) for name, content in files.items() if name.endswith(".py"))
        write_files(local.scratch, files | font_files(code))
        if self._use_kernel:
            yield from self._in_kernel(local.scratch, jobs)
        else:
            yield from local.process.session(jobs, needs_loop="asyncio" in code or "await" in code)

    def is_out_of_room(self) -> bool:
        """Whether the disk that holds the scratch folders is full, or nearly."""
        return shutil.disk_usage(self._root).free < 2**20

    def _in_kernel(self, scratch: Path, jobs: list[Job]) -> Generator[list[Output], None, None]:
        from lambda_arena.engine.run.kernel import kernel_session

        launcher = ["-m", "arena_grader.sandbox.kernel_launcher", json.dumps(self._policy(scratch))]
        return kernel_session(
            jobs,
            folder=scratch,
            environment=grading_environment(scratch),
            limits=self.limits,
            launcher=launcher,
            private=scratch,
        )

    def _policy(self, scratch: Path) -> Policy:
        return Policy(
            scratch=str(scratch),
            library=str(self._root / "library"),
            secret=[*self._secret, str(self._root)],
            limits=asdict(self.limits),
            confined=landlock_version() > 0,
        )


def _modules_in(library: Files) -> list[str]:
    """The handout's modules that a graded notebook may import."""
    paths = [n for n in library if n.endswith(".py") and not n.startswith(_IDLE_WHILE_GRADING)]
    return [f"{LIBRARY}/{n[:-3]}".removesuffix("/__init__").replace("/", ".") for n in paths]


def _remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    with suppress(OSError, RecursionError):
        shutil.rmtree(path)
    if (
        path.exists() and os.name == "posix"
    ):  # student code made a folder that is locked, or very deep
        subprocess.run(["chmod", "-R", "u+rwx", path], stderr=subprocess.DEVNULL)
        subprocess.run(["rm", "-rf", path], stderr=subprocess.DEVNULL)
