"""Start another problem from a small one that works."""

import json
import re
import sys
from importlib.resources import files
from pathlib import Path

from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.course.catalogue import catalogue_path
from arena_grader.course.kit import KIT
from arena_grader.course.languages import cell_in
from arena_grader.formats.files import read_files, write_file, write_files
from lambda_arena.text.mistakes import HINTS_SOURCE

EXAMPLE, EXAMPLE_ID = KIT / "docs" / "example", "rainfall"


def new_problem(course: Course, name: str, example: bool = False) -> Path:
    """Write a new problem's source, and return its notebook's path.

    With `example`, start from the author guide's problem, which has floats, files and numpy.
    """
    path = new_notebook_path(course, name)
    if not example:
        small = files("arena_grader").joinpath("new.ipynb").read_bytes()
        write_file(path, _in_language(small.replace(b"@ID@", name.encode()), course))
        return path
    answers, theirs = catalogue_path(course.root, name), read_files(EXAMPLE / "source" / EXAMPLE_ID)
    if answers.exists():
        raise ArenaError(f"{answers} already exists")
    notebook = _in_language(theirs.pop(f"{EXAMPLE_ID}.ipynb"), course)
    if course.language == "en":
        lines = theirs[HINTS_SOURCE].splitlines(keepends=True)
        theirs[HINTS_SOURCE] = b"".join(line for line in lines if b".zh = " not in line)
    theirs[path.name] = notebook.replace(f"{EXAMPLE_ID}.ipynb".encode(), path.name.encode())
    write_files(path.parent, theirs)
    write_file(answers, catalogue_path(EXAMPLE, EXAMPLE_ID).read_bytes())
    return path


def new_notebook_path(course: Course, name: str) -> Path:
    """Where a new problem's notebook goes. Raises ArenaError if the id is unfit or taken."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise ArenaError(f"{name!r} will not do as an id: use letters, digits, _ and -")
    if name in sys.stdlib_module_names or name == LIBRARY:
        raise ArenaError(
            f"the handout's {name}.py would hide Python's own {name}: choose another id"
        )
    path = course.source / name / f"{name}.ipynb"
    if path.parent.exists():
        raise ArenaError(f"{path.parent} already exists")
    return path


def _in_language(content: bytes, course: Course) -> bytes:
    """The bilingual notebook, in the language that the course is taught in."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        source = cell_in(cell["cell_type"], "".join(cell["source"]), course.language).source
        cell["source"] = source.splitlines(keepends=True)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
