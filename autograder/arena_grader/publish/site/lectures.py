"""Turn a lecture into a page of the site, on which students run it themselves."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from arena_grader.course import LIBRARY, ArenaError, Course, subfolders
from arena_grader.course.kit import KIT
from arena_grader.course.library import needed_files
from arena_grader.course.rules import Numbers, read_rules
from arena_grader.publish.lectures import lecture_paths, read_lecture, without_notes
from arena_grader.publish.site.problems import Problem, site_notebook
from lambda_arena.text.setting import LANGUAGE_FILE, NUMBERS_FILE

# Each lecture has a folder to itself, so such a link would lead nowhere.
_LINK_TO_A_FILE = re.compile(r"(?<!!)\[([^][]*)\]\((?!https?:|mailto:|#)[^()]*\.\w+(?:#[^()]*)?\)")


def chosen_lectures(course: Course, names: Sequence[str]) -> list[Path]:
    """The lectures with these numbers or file names, or all if none is named."""
    paths, chosen = lecture_paths(course), []
    for name in names:
        short = Path(name).name.removesuffix(".ipynb").removeprefix("lecture_")
        if not (fitting := [p for p in paths if f"{p.stem}_".startswith(f"lecture_{short}_")]):
            known = ", ".join(path.stem for path in paths)
            raise ArenaError(f"there is no lecture {name!r}: the course has {known}")
        chosen += fitting
    return list(dict.fromkeys(chosen)) or paths


def lecture_from(course: Course, path: Path) -> Problem:
    """The lecture without notes or outputs, and the part of the library that it runs on."""
    if path.stem in course.assignments():
        raise ArenaError(f"{path.stem} is both a lecture and an assignment: rename one")
    notebook = without_notes(read_lecture(path), keep_code=True)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        else:
            cell.source = _LINK_TO_A_FILE.sub(r"\1", cell.source)
    library = needed_files(cell.source for cell in notebook.cells if cell.cell_type == "code")
    if library:
        numbers: Numbers = {}
        for problem in subfolders(KIT / "source"):  # the library knows no other, nor any variant
            numbers |= read_rules(course.root, problem.name).numbers
        library[NUMBERS_FILE] = json.dumps(numbers).encode()
        library[LANGUAGE_FILE] = json.dumps(course.language).encode()
    support = {f"{LIBRARY}/{name}": content for name, content in library.items()}
    return Problem(path.stem, None, [site_notebook(path.stem, path.name, notebook)], support, {})
