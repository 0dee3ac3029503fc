"""`arena demo`: a course with a graded synthetic class, opened in JupyterLab."""

import json
import os
import subprocess
import sys
import sysconfig
from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path

from arena_grader.cli.build import build
from arena_grader.cli.feedback import write_feedback
from arena_grader.cli.grade import grade
from arena_grader.cli.options import add_flag
from arena_grader.course import ArenaError, Course
from arena_grader.course.kit import init
from arena_grader.course.synthetic import synthetic_work
from arena_grader.formats.files import read_files, write_file, write_files
from arena_grader.gradebook import connect
from arena_grader.gradebook.standings import graded_assignments, standings
from arena_grader.reports.class_report import write_report

CLASS_SIZE = 20
START_PAGE = "notebooks/start.ipynb"
# The visitor works on copies, so that `arena build` stays free to rewrite release/.
WORK = "work/you"
WELCOME = """\
### The demo's synthetic class

Read the [class report](../reports/report.html), or click a score to see that student's feedback.
To grade what you wrote as a student, run `arena collect character work`, then `arena grade`.

"""


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("folder", type=Path, metavar="DIR")
    add_flag(parser, "--no-lab", "do not start JupyterLab")


def run(args: Namespace) -> None:
    """Make or reopen the demo."""
    demo(args.folder, lab=not args.no_lab)


def demo(folder: Path, lab: bool = True) -> None:
    """Make the demo unless it is there already, print its grades, and maybe start JupyterLab."""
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
        write_feedback(course)
        write_report(course)
        _welcome_visitor(course)
        write_file(finished, b"")
    print("\nThe synthetic class:")
    for row in _grade_table(course):
        print(*(f"{column:>13}" for column in row))
    if lab:
        _open_lab(course)


def _submit_synthetic_class(course: Course) -> None:
    for assignment in course.assignments():
        works = list(islice(synthetic_work(course, assignment), CLASS_SIZE))
        for cell in works[-2]["cells"]:  # as Colab saves it
            cell["metadata"] = {}
        files = [json.dumps(work).encode() for work in works]
        files[-1] = files[-1][:5000]  # an upload that broke off
        for number, content in enumerate(files, 1):
            folder = course.submitted / f"synthetic-{number:02}" / assignment
            write_file(folder / f"{assignment}.ipynb", content)


def _grade_table(course: Course) -> list[list[str]]:
    with connect(course) as db:
        names = graded_assignments(course, db, None)
        columns = [standings(db, name) for name in names]
    return [["student", *names]] + [
        [row[0].id, *(each.status if each.score is None else f"{each.score:g}" for each in row)]
        for row in zip(*columns, strict=True)
    ]


def _welcome_visitor(course: Course) -> None:
    for assignment in course.assignments():
        write_files(course.root / WORK / assignment, read_files(course.release / assignment))
    heading, *rows = _grade_table(course)
    linked = [
        [
            student,
            *(
                f"[{mark}](../feedback/{student}/{name}/{name}.html)"
                for name, mark in zip(heading[1:], marks, strict=True)
            ),
        ]
        for student, *marks in rows
    ]
    table = "\n".join(
        f"| {' | '.join(row)} |" for row in [heading, ["--:"] * len(heading), *linked]
    )
    path = course.root / START_PAGE
    page = json.loads(path.read_bytes().replace(b"../release/", f"../{WORK}/".encode()))
    page["cells"].append(
        {"cell_type": "markdown", "id": "demo", "metadata": {}, "source": WELCOME + table}
    )
    write_file(path, json.dumps(page, indent=1).encode())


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
