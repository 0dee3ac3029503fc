"""`arena demo`: a course with a graded synthetic class, opened in JupyterLab."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from arena_grader.build import build
from arena_grader.course import ArenaError, Course
from arena_grader.export import export
from arena_grader.files import read_files, write_file, write_files
from arena_grader.grade import grade
from arena_grader.init import init
from arena_grader.synthetic import synthetic_work

CLASS_SIZE = 12
START_PAGE = "notebooks/start.ipynb"
# The visitor works on copies, so that `arena build` stays free to rewrite release/.
WORK = "work/you"


def demo(folder: Path, lab: bool = True) -> None:
    started, finished = folder / ".arena" / "demo-started", folder / ".arena" / "demo-finished"
    if not started.exists():
        init(folder)
        write_file(started, b"")
    course = Course(folder)
    if finished.exists():
        print(f"Keeping the demo and your work in {folder}")
    else:
        build(course)
        _submit_synthetic_class(course)
        grade(course)
        _welcome_visitor(course)
        write_file(finished, b"")
    print(export(course))
    if lab:
        _open_lab(course)


def _submit_synthetic_class(course: Course) -> None:
    for assignment in course.assignments():
        work = synthetic_work(course, assignment)
        for number in range(1, CLASS_SIZE + 1):
            path = course.submitted / f"synthetic-{number:02}" / assignment / f"{assignment}.ipynb"
            write_file(path, json.dumps(next(work)).encode())


def _welcome_visitor(course: Course) -> None:
    for assignment in course.assignments():
        write_files(course.root / WORK / assignment, read_files(course.release / assignment))
    page = course.root / START_PAGE
    write_file(page, page.read_bytes().replace(b"../release/", f"../{WORK}/".encode()))


def _open_lab(course: Course) -> None:
    # Terminals and Formgrader look for `arena` and `alembic` on PATH.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    command = [
        *(sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1"),
        f"--ServerApp.root_dir={course.root}",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    print("Starting JupyterLab: open the link below. Press Ctrl-C twice to stop.", flush=True)
    os.chdir(course.root)
    os.environ["PATH"] = path
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that signals reach JupyterLab itself
    if subprocess.call(command):
        raise ArenaError("JupyterLab stopped with an error")
