"""Start another problem from a small one that works."""

import re
import sys
from importlib.resources import files
from pathlib import Path

from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.formats.files import write_file


def new_problem(course: Course, name: str) -> Path:
    """Returns the path of its source notebook."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise ArenaError(f"{name!r} will not do as an id: use letters, digits, _ and -")
    if name in sys.stdlib_module_names or name == LIBRARY:
        raise ArenaError(
            f"the handout's {name}.py would hide Python's own {name}: choose another id"
        )
    path = course.source / name / f"{name}.ipynb"
    if path.parent.exists():
        raise ArenaError(f"{path.parent} already exists")
    example = files("arena_grader").joinpath("new.ipynb").read_bytes()
    write_file(path, example.replace(b"@ID@", name.encode()))
    return path
