"""Our grading and feedback against nbgrader's, on one synthetic class in one run.

python benchmarks/grading.py [--count 200] [--assignment character] [--ours-only]
"""

import argparse
import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from arena_grader.authoring.building.build import build
from arena_grader.course import Course
from arena_grader.course.kit import init
from arena_grader.course.synthetic import Answer, catalogue, solve, synthetic_work
from arena_grader.formats.files import write_file
from arena_grader.gradebook import connect
from arena_grader.gradebook.standings import standings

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


def timed(course: Course, *command: str, weigh: bool = False) -> tuple[float, float]:
    """Wall seconds for the whole command; and, if asked, the peak megabytes of all its processes."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    quiet = subprocess.DEVNULL
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(
        [sys.executable, "-m", *command],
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
    return time.perf_counter() - start, peak / 2**20


def floor(course: Course, assignment: str) -> float:
    """The same cells through bare exec(), one after another in this process."""
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    programs = [
        [
            cell["source"]
            for cell in json.loads(path.read_bytes())["cells"]
            if cell["cell_type"] == "code"
        ]
        for path in course.autograded.glob(f"*/{assignment}/*.ipynb")
    ]
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        for cells in programs:
            namespace = {"__name__": "__main__"}
            for cell in cells:
                with contextlib.suppress(Exception):
                    exec(cell, namespace)
    del os.environ["NBGRADER_EXECUTION"]
    return time.perf_counter() - start


def cpu_for_one(course: Course, assignment: str, body: str | None) -> float:
    """CPU seconds for the whole command, on one submission with this body in every method."""
    targets = {answer.target for answer in catalogue(assignment)}
    notebook = solve(course, assignment, [Answer(each, body) for each in targets if body])
    shutil.rmtree(course.submitted)
    write_file(course.submitted / "one" / assignment / "work.ipynb", json.dumps(notebook).encode())
    before = os.times()
    timed(course, "arena_grader", "grade", assignment)
    return sum(os.times()[2:4]) - sum(before[2:4])


def scores(course: Course, assignment: str) -> dict[str, object]:
    with connect(course) as db:
        return {row.id: row.cells for row in standings(db, assignment)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--assignment", default="character")
    parser.add_argument(
        "--ours-only", action="store_true", help="skip nbgrader, and weigh our memory"
    )
    args = parser.parse_args()
    name = args.assignment

    def show(what: str, seconds: float, more: str = "") -> None:
        print(
            f"{what:28}{seconds:8.2f} s {1000 * seconds / args.count:8.1f} ms each  {more}",
            flush=True,
        )

    with tempfile.TemporaryDirectory() as scratch:
        ours = make_class(Path(scratch, "ours"), name, args.count)
        theirs = Course(Path(shutil.copytree(ours.root, Path(scratch, "theirs"))))
        print(f"{args.count} submissions to {name}, {os.cpu_count()} cores")
        graded, megabytes = timed(ours, "arena_grader", "grade", name, weigh=args.ours_only)
        show("arena grade", graded, f"peak {megabytes:.0f} MB" if args.ours_only else "")
        show("arena grade, unchanged", timed(ours, "arena_grader", "grade", name)[0])
        show("floor: bare cells, one core", floor(ours, name))
        if args.ours_only:
            for what, body in LOOPS.items():
                print(f"one submission, {what:26}{cpu_for_one(ours, name, body):6.2f} s of CPU")
            return
        # The course's config would have that command grade as ours does.
        own_grader = "--Autograde.exporter_class=nbconvert.NotebookExporter"
        stock = timed(theirs, "nbgrader", "autograde", name, own_grader)[0]
        show("nbgrader autograde", stock, f"{stock / graded:.1f} times ours")
        if scores(ours, name) != scores(theirs, name):
            raise SystemExit("the scores differ")
        print("Every cell's score is the same.")
        written = timed(ours, "arena_grader", "feedback", name)[0]
        show("arena feedback", written)
        # The course's config would have that command write our pages.
        own_pages = "--GenerateFeedback.exporter_class=nbconvert.exporters.HTMLExporter"
        stock = timed(theirs, "nbgrader", "generate_feedback", name, own_pages)[0]
        show("nbgrader generate_feedback", stock, f"{stock / written:.1f} times ours")


if __name__ == "__main__":
    main()
