"""Run the hand-in check's cells in a new kernel, in a folder without the student's other files."""

import os
import tempfile
from collections.abc import Generator, Mapping
from pathlib import Path

from lambda_arena.engine import Job, font_files, grading_environment
from lambda_arena.guard.limits import handout_limits
from lambda_arena.guard.outputs import Output
from lambda_arena.handin import fence
from lambda_arena.handin.given import HANDOUT_FOLDER, LIBRARY_FOLDER


def session_alone(
    files: Mapping[str, bytes], jobs: list[Job]
) -> Generator[list[Output], None, None]:
    """Yield each job's outputs from a new kernel that has only `files`, the library included."""
    from lambda_arena.engine.run.kernel import kernel_session

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        scratch, library = Path(temporary, "work"), Path(temporary, "library")
        scratch.mkdir()
        fonts = font_files("".join(job.source for job in jobs))
        for name, content in {**files, **fonts}.items():
            path = (library if name.startswith(f"{LIBRARY_FOLDER.name}/") else scratch) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        startup = library / "startup.py"
        startup.write_text(
            f"__import__({fence.__name__!r}, fromlist=['*'])"
            f".restrict_this_process({str(HANDOUT_FOLDER)!a})"
        )
        environment = grading_environment(scratch)
        # An editor puts the student's own folders on this path. Only installed packages may stay.
        searched = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
        installed = [entry for entry in searched if any(Path(entry).glob("*.dist-info"))]
        environment["PYTHONPATH"] = os.pathsep.join([str(library), *installed])
        environment["PYTHONSTARTUP"] = str(startup)
        yield from kernel_session(
            jobs, folder=scratch, environment=environment, limits=handout_limits()
        )
