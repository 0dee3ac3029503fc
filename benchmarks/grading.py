"""Our grading and feedback against nbgrader's, on one synthetic class in one run.

python benchmarks/grading.py [--count 200] [--assignment character] [--feedback] [--ours-only]
python benchmarks/grading.py --count 45 --assignment weather
python benchmarks/grading.py --count 60 --no-fork
"""

import argparse
import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psutil
import weather_course

from arena_grader.authoring.building.build import build
from arena_grader.course import Course
from arena_grader.course.kit import init
from arena_grader.course.synthetic import Answer, catalogue, solve, synthetic_work
from arena_grader.formats.files import write_file
from arena_grader.gradebook import connect
from arena_grader.gradebook.standings import standings

ARENA, NBGRADER = ("-m", "arena_grader"), ("-m", "nbgrader")
WITHOUT_FORK = "import os, sys, arena_grader.cli as c; del os.fork; sys.exit(c.main())"
LOOPS = {
    "right": None,
    "every method loops": "while True:\n    pass",
    "every method loops in C": "sum(range(10**15))",
}


def make_class(folder: Path, assignment: str, count: int) -> Course:
    course = init(folder)
    with contextlib.redirect_stdout(io.StringIO()):
        build(course, assignment)
    for number, notebook in zip(range(count), synthetic_work(course, assignment), strict=False):
        for cell in notebook["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                cell["source"] += (
                    f"\n# submission {number}"  # no two cells alike, so none is cached
                )
        path = course.submitted / f"s{number:04}" / assignment
        write_file(path / f"{assignment}.ipynb", json.dumps(notebook).encode())
    return course


class Cost(NamedTuple):
    """What a command took, with all its processes."""

    seconds: float
    cpu: float
    megabytes: float  # at the peak, if it was weighed


def timed(course: Course, *command: str, weigh: bool = False) -> Cost:
    """Run Python with these arguments in the course's folder."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    quiet = subprocess.DEVNULL
    start, cpu_before, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    process = subprocess.Popen(
        [sys.executable, *command],
        cwd=course.root,
        env=environment,
        stdout=quiet,
        stderr=quiet,
    )
    while weigh and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [
                psutil.Process(process.pid),
                *psutil.Process(process.pid).children(recursive=True),
            ]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.25)
    if process.wait():
        raise SystemExit(f"{' '.join(command)} failed")
    return Cost(time.perf_counter() - start, sum(os.times()[2:4]) - cpu_before, peak / 2**20)


def floor(course: Course, assignment: str) -> float:
    """The same cells through bare exec(), one after another in this process, imports loaded.

    Each figure is drawn as a notebook would draw it.
    """
    programs = [
        [
            cell["source"].replace("%matplotlib inline", "")
            for cell in json.loads(path.read_bytes())["cells"]
            if cell["cell_type"] == "code"
        ]
        for path in sorted(course.autograded.glob(f"*/{assignment}/*.ipynb"))
    ]
    with (
        mock.patch.dict(os.environ, NBGRADER_EXECUTION="autograde", MPLBACKEND="agg"),
        contextlib.chdir(course.source / assignment),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        run_bare(programs[0])
        start = time.perf_counter()
        for cells in programs:
            run_bare(cells)
        return time.perf_counter() - start


def run_bare(cells: list[str]) -> None:
    namespace = {"__name__": "__main__"}
    for cell in cells:
        with contextlib.suppress(Exception):
            exec(cell, namespace)
        if pyplot := namespace.get("plt"):
            for number in pyplot.get_fignums():
                pyplot.figure(number).savefig(io.BytesIO(), format="png", bbox_inches="tight")
            pyplot.close("all")


def cpu_for_one(course: Course, assignment: str, body: str | None) -> float:
    """CPU seconds for the whole command, on one submission with this body in every method."""
    targets = {answer.target for answer in catalogue(assignment)}
    notebook = solve(course, assignment, [Answer(each, body) for each in targets if body])
    shutil.rmtree(course.submitted)
    write_file(course.submitted / "one" / assignment / "work.ipynb", json.dumps(notebook).encode())
    return timed(course, *ARENA, "grade", assignment).cpu


def scores(course: Course, assignment: str) -> dict[str, object]:
    with connect(course) as db:
        return {row.id: row.cells for row in standings(db, assignment)}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--assignment", default="character", help=f"or {weather_course.NAME}")
    parser.add_argument("--no-fork", action="store_true", help="grade as on Windows")
    parser.add_argument("--feedback", action="store_true", help="compare the feedback too")
    parser.add_argument(
        "--ours-only", action="store_true", help="skip nbgrader, and weigh our memory"
    )
    return parser.parse_args()


def main() -> None:
    args = arguments()
    # nbgrader runs `alembic` and `python` by name.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    name, is_plain = args.assignment, args.assignment == weather_course.NAME
    arena = ("-c", WITHOUT_FORK) if args.no_fork else ARENA

    def show(what: str, seconds: float, more: str = "") -> None:
        print(
            f"{what:28}{seconds:8.2f} s {1000 * seconds / args.count:8.1f} ms each  {more}",
            flush=True,
        )

    with tempfile.TemporaryDirectory() as scratch:
        if is_plain:
            ours = weather_course.make_class(Path(scratch, "ours"), args.count)
        else:
            ours = make_class(Path(scratch, "ours"), name, args.count)
        theirs = Course(Path(shutil.copytree(ours.root, Path(scratch, "theirs"))))
        print(f"{args.count} submissions to {name}, {os.cpu_count()} cores")
        graded = timed(ours, *arena, "grade", name, weigh=args.ours_only)
        peak = f", peak {graded.megabytes:.0f} MB" if args.ours_only else ""
        show("arena grade", graded.seconds, f"{graded.cpu:.1f} s of CPU{peak}")
        show("arena grade, unchanged", timed(ours, *arena, "grade", name).seconds)
        show("floor: bare cells, one core", floor(ours, name))
        if args.ours_only:
            for what, body in () if is_plain else LOOPS.items():
                print(f"one submission, {what:26}{cpu_for_one(ours, name, body):6.2f} s of CPU")
            return
        # The course's config would have that command grade as ours does.
        own_grader = "--Autograde.exporter_class=nbconvert.NotebookExporter"
        stock = timed(theirs, *NBGRADER, "autograde", name, own_grader)
        ratio = f"{stock.seconds / graded.seconds:.1f} times ours"
        show("nbgrader autograde", stock.seconds, f"{stock.cpu:.1f} s of CPU, {ratio}")
        if scores(ours, name) != scores(theirs, name):
            raise SystemExit("the scores differ")
        print("Every cell's score is the same.")
        if args.feedback:
            written = timed(ours, *arena, "feedback", name).seconds
            show("arena feedback", written)
            # The course's config would have that command write our pages.
            own_pages = "--GenerateFeedback.exporter_class=nbconvert.exporters.HTMLExporter"
            pages = timed(theirs, *NBGRADER, "generate_feedback", name, own_pages).seconds
            show("nbgrader generate_feedback", pages, f"{pages / written:.1f} times ours")


if __name__ == "__main__":
    main()
