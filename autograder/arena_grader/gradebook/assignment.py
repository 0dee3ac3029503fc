"""An assignment as it was last built: the notebooks to grade against, and the files beside them."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from arena_grader.course import LIBRARY, ArenaError, Course, regions
from arena_grader.course.folding import unfolded
from arena_grader.course.hints import built_hints, hints_file, own_hints
from arena_grader.course.library import needed_files
from arena_grader.formats.files import Files, digest_of, read_files
from arena_grader.gradebook import find_assignment
from lambda_arena.checks.examples import EXAMPLES_FILE, GENERATORS_FILE
from lambda_arena.engine import (
    HIDDEN_FOLDER,
    Slot,
    Template,
    as_source,
    cell_from,
    cells_from,
    scripts_among,
)
from lambda_arena.text.mistakes import HINTS_FILE, HINTS_SOURCE


@dataclass
class Assignment:
    """All that grading needs of one assignment."""

    name: str
    templates: list[Template]
    support: Files  # the instructor's other files
    library: Files  # relative to lambda_arena/

    @property
    def instructors_cells(self) -> list[str]:
        """The source of every code cell but the answers."""
        slots = [slot for template in self.templates for slot in template.slots]
        return [
            slot.cell.source for slot in slots if slot.cell.kind == "code" and not slot.is_answer
        ]

    @property
    def all_code(self) -> list[str]:
        """The source of every code cell, with the model answers."""
        slots = [slot for template in self.templates for slot in template.slots]
        return [slot.model or slot.cell.source for slot in slots if slot.cell.kind == "code"]

    @property
    def given_cells(self) -> list[str]:
        """The code cells that are neither answers nor tests, as students see them."""
        slots = [slot for template in self.templates for slot in template.slots]
        return [s.shown for s in slots if s.cell.kind == "code" and not (s.is_answer or s.is_test)]

    @cached_property
    def digest(self) -> str:
        """Changes whenever a cell or a file does that could change a mark."""
        cells = [(t.name, s.cell.source, s.cell.nbgrader) for t in self.templates for s in t.slots]
        hidden = {n: c for template in self.templates for n, c in template.hidden_files.items()}
        files = self.support | hidden | self.library
        files.pop(EXAMPLES_FILE, None)
        files.pop(HINTS_FILE, None)  # they decide no mark, and version 0.1 had no such file
        return digest_of({"cells": json.dumps(cells).encode(), **files})


def load_assignment(course: Course, db: sqlite3.Connection, name: str) -> Assignment:
    """Read it from the gradebook and source/. Raises ArenaError if the two disagree."""
    notebooks = db.execute(
        "SELECT * FROM notebook WHERE assignment_id = ? ORDER BY name",
        (find_assignment(db, name)["id"],),
    )
    templates = [_template(course, db, name, notebook) for notebook in notebooks.fetchall()]
    files = read_files(course.source / name, skip=LIBRARY)
    library = read_files(course.source / name / LIBRARY)
    hidden = {n: content for n, content in files.items() if n.startswith(HIDDEN_FOLDER)}
    support = {n: c for n, c in files.items() if n not in hidden and not n.endswith(".ipynb")}
    support.pop(GENERATORS_FILE, None)
    assignment = Assignment(name, templates, support, library)
    if not library:  # stock nbgrader built it, and staged nothing
        models = [slot.model for template in templates for slot in template.slots if slot.is_answer]
        assignment.library = needed_files([*assignment.instructors_cells, *models])
    if assignment.library:
        support.pop(HINTS_SOURCE, None)
        if HINTS_FILE not in library:  # nor did version 0.1 stage the problem's hints
            own = own_hints(course.source / name)
            assignment.library |= hints_file(own, assignment.instructors_cells)
    for template in templates:
        template.hints, template.hidden_files = built_hints(assignment.library), hidden
        template.given_scripts = scripts_among(support)
    return assignment


def _template(
    course: Course, db: sqlite3.Connection, assignment: str, notebook: sqlite3.Row
) -> Template:
    """The gradebook holds the cells as built, but only the notebook has their order."""
    built = {
        row["name"]: row
        for row in db.execute("SELECT * FROM source_cell WHERE notebook_id = ?", (notebook["id"],))
    }
    relative = Path(assignment, f"{notebook['name']}.ipynb")
    stale = ArenaError(
        f"{course.source.name}/{relative.as_posix()} has changed since it was built: run `arena build`"
    )
    content = _read(course.source / relative)
    models = {cell.grade_id: cell for cell in map(cell_from, content["cells"]) if cell.grade_id}
    if models.keys() < built.keys() and (course.release / relative).exists():
        content = _read(course.release / relative)  # nbgrader adds a header's and a footer's cells
    require_python(content, relative, "grade it with `nbgrader autograde`")

    points = dict(
        db.execute(
            "SELECT name, max_score FROM base_cell JOIN grade_cells USING (id) WHERE notebook_id = ?",
            (notebook["id"],),
        ).fetchall()
    )
    slots = []
    for cell in cells_from(content["cells"]):
        model = models.get(cell.grade_id, cell).source
        if any(cell.nbgrader.get(flag) for flag in ("grade", "solution", "locked", "task")):
            row = built.pop(cell.grade_id, None)
            if row is None or (
                cell.nbgrader.get("grade")
                and cell.nbgrader.get("points") != points.get(cell.grade_id)
            ):
                raise stale
            generated = "AUTOTEST" in model  # nbgrader writes such tests as it builds
            cell.source = as_source(row["source"])
            is_as_built = generated or model in (cell.source, unfolded(cell.source))
            if row["locked"] and cell.kind == "code" and not is_as_built:
                raise stale
            cell.nbgrader.update(checksum=row["checksum"], cell_type=cell.kind)
        else:
            cell.metadata.pop("nbgrader", None)
        shown = regions.without_hidden_tests(course, cell.source)
        slots.append(Slot(cell, shown, model if cell.nbgrader.get("solution") else ""))
    if built:
        raise stale
    revised = db.execute(
        "SELECT cell FROM arena_revised_cell WHERE assignment = ? AND notebook = ?",
        (assignment, notebook["name"]),
    )
    return Template(
        notebook["name"], slots, content.get("metadata", {}), frozenset(cell for (cell,) in revised)
    )


def require_python(notebook: Mapping[str, Any], path: Path, advice: str) -> None:
    """Raise ArenaError, which ends in the advice, if the notebook is in another language."""
    language = str(notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python"))
    if not language.lower().startswith("python"):
        raise ArenaError(f"{path} is in {language}: {advice}")


def _read(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        iter(content["cells"])
    except (ValueError, KeyError, TypeError):
        raise ArenaError(f"{path} is not a readable notebook") from None
    return content
