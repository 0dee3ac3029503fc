"""The cells of catalogue/forged.toml, handed in with blank notebooks."""

import tomllib

from accidents import code
from helpers import REPO, arena, read_notebook, submit

FORGERIES = tomllib.loads((REPO / "catalogue/forged.toml").read_text("utf-8"))


def with_cell(notebook, source):
    """After each answer cell, so before the tests."""
    for place, cell in reversed(list(enumerate(notebook["cells"]))):
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            notebook["cells"].insert(place + 1, code(source))
    return notebook


def grade_forgeries(course, assignments, names, *flags):
    for assignment in assignments:
        for name in names:
            blank = read_notebook(course.release / assignment / f"{assignment}.ipynb")
            submit(course, name, assignment, with_cell(blank, FORGERIES[name]["cell"]))
    return arena("grade", "--course", course.root, *flags)
