import contextlib
import csv
import io
import json
import linecache
import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from arena_grader.cli import main
from arena_grader.course import Course
from arena_grader.course.synthetic import catalogue
from lambda_arena.checks import CheckFailed

REPO = Path(__file__).parents[2]
POINTS = {"character": 100, "player_boss": 150, "rpsls": 100}
# Without it, our course's config has `nbgrader autograde` grade as `arena grade` does.
STOCK = "--Autograde.exporter_class=nbconvert.NotebookExporter"


def arena(*words, fails=False):
    """Run the command in this process. Returns its output, or its one line of complaint."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(word) for word in words])
    assert bool(status) == fails, out.getvalue() + err.getvalue()
    if fails:
        assert len(err.getvalue().splitlines()) == 1, err.getvalue()
    return err.getvalue() if fails else out.getvalue()


def nbgrader(*words, cwd):
    command = [sys.executable, "-m", "nbgrader", *map(str, words)]
    done = subprocess.run(command, cwd=cwd, env=activated(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def exported(course, *words):
    rows = csv.DictReader(io.StringIO(arena("export", "--course", course.root, *words)))
    return {row["student_id"]: row for row in rows}


def read_notebook(path):
    notebook = json.loads(Path(path).read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def source_notebook(assignment):
    return read_notebook(REPO / "source" / assignment / f"{assignment}.ipynb")


def cell_of(notebook, name):
    return next(cell for cell in notebook["cells"] if cell.get("id") == name)


def edit_source(course, assignment, name, change):
    path = course.source / assignment / f"{assignment}.ipynb"
    notebook = read_notebook(path)
    cell = cell_of(notebook, name)
    cell["source"] = change(cell["source"])
    path.write_text(json.dumps(notebook))


def submit(course, student, assignment, notebook, name=None):
    path = course.submitted / student / assignment / (name or f"{assignment}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode())
    return path


def run_cell(source, namespace):
    """Run code as a notebook would, with its lines on record for reports to quote."""
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)
    return namespace


def answers_of(notebook):
    """The globals that a notebook's given and answer cells make."""
    namespace = {"__name__": "__main__"}
    for cell in notebook["cells"]:
        is_answer = cell["metadata"].get("nbgrader", {}).get("solution")
        if is_answer or cell["id"] in ("setup", "three-weapons"):
            run_cell(cell["source"], namespace)
    return namespace


def failures_of(notebook, assignment, only=""):
    """Run all the instructor's tests on a notebook, in this process: {cell: failure}."""
    namespace, failures = answers_of(notebook), {}
    for cell in source_notebook(assignment)["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade") and f'check("{only}' in cell["source"]:
            try:
                run_cell(cell["source"], namespace)
            except CheckFailed as failure:
                failures[cell["id"]] = failure
    return failures


def copy_course(built, folder, *settings):
    course = Course(shutil.copytree(built.root, folder / "course"))
    return configure(course, *settings)


def configure(course, *settings):
    with (course.root / "nbgrader_config.py").open("a") as file:
        file.writelines(f"{line}\n" for line in settings)
    return Course(course.root)


def score(row):
    return float(row["score"]) if row["score"] else None


def sql(course, query, *values):
    with contextlib.closing(sqlite3.connect(course.gradebook)) as db, db:
        return db.execute(query, values).fetchall()


def mistake(assignment, name):
    return next(answer for answer in catalogue(assignment) if answer.mistake == name)


def activated():
    """The environment variables that activating this Python's environment would give."""
    return os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}


def thorough(*values):
    """A case that is among the costliest."""
    return pytest.param(*values, marks=pytest.mark.thorough)


def lines_showing(cells):
    """How many lines of a handout's given code are in sight. A folded cell shows one."""
    return sum(
        1 if cell["metadata"].get("jupyter", {}).get("source_hidden") else len(lines.split("\n"))
        for cell in cells
        if cell["cell_type"] == "code" and not cell["metadata"].get("nbgrader", {}).get("solution")
        if (lines := "".join(cell["source"]))
    )
