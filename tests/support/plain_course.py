"""An ordinary nbgrader course: plain asserts, two notebooks, and none of our library."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from arena_grader.course import Course
from helpers import cell_of, nbgrader, read_notebook, submit

RIGHT = "def square(x):\n    return x * x"


def cell(name, source, points=None, solution=False, make=new_code_cell, task=False):
    graded = points is not None and not task
    flags = {"grade": graded, "solution": solution, "locked": not solution, "task": task}
    metadata = {"grade_id": name, "schema_version": 3, **flags} | (
        {} if points is None else {"points": points}
    )
    return make(source, id=name, metadata={"nbgrader": metadata})


def make(folder):
    first = [
        new_code_cell("%matplotlib inline\nLIMIT = int(open('limit.txt').read())", id="given"),
        cell(
            "square",
            "def square(x):\n    ### BEGIN SOLUTION\n    return x * x\n    ### END SOLUTION",
            solution=True,
        ),
        cell(
            "plain",
            "assert square(2) == 4\n### BEGIN HIDDEN TESTS\nassert square(LIMIT) == 49\n### END HIDDEN TESTS",
            2,
        ),
        cell(
            "magic",
            "%%time\n%time value = square(3)\nout = !echo 9\nassert str(value) == out[0]",
            1,
        ),
        cell(
            "shown",
            "from IPython.display import HTML\ndisplay(HTML(f'<b>{square(4)}</b>'))\nsquare(1);",
            1,
        ),
        cell("partial", "sum(square(n) == n * n for n in range(4)) / 2", 2),
        cell("essay", "Because.", 3, solution=True, make=new_markdown_cell),
        cell("style", "Write neatly.", 1, make=new_markdown_cell, task=True),
    ]
    second = [cell("total", "total = 6", solution=True), cell("sum", "assert total == 6", 1)]
    second += [
        cell("again", "total = 3 + 3", solution=True),
        cell("history", "assert 'total' in In[-2]", 0.5),
    ]
    source = folder / "source" / "ps1"
    source.mkdir(parents=True)
    (source / "limit.txt").write_text("7")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    for name, cells in (("first", first), ("second", second)):
        nbformat.write(new_notebook(cells=cells, metadata=kernel), source / f"{name}.ipynb")
    (folder / "nbgrader_config.py").write_text(
        "from pathlib import Path\n"
        "c.Exchange.root = str(Path(__file__).resolve().with_name('exchange'))\n"
        "c.LateSubmissionPlugin.penalty_method = 'zero'\n"
    )
    nbgrader("generate_assignment", "ps1", cwd=folder)
    return Course(folder)


def hand_in(course, student, square=RIGHT, essay=None, total="total = 6"):
    first, second = (
        read_notebook(course.release / "ps1" / f"{n}.ipynb") for n in ("first", "second")
    )
    cell_of(first, "square")["source"] = square
    if essay:
        cell_of(first, "essay")["source"] = essay
    if total:
        cell_of(second, "total")["source"] = total
        cell_of(second, "again")["source"] = "total = 2 * 3"
        submit(course, student, "ps1", second, "second.ipynb")
    return submit(course, student, "ps1", first, "first.ipynb").parent
