"""Proof that the model answer gets full marks and the blank gets none."""

import tempfile
from copy import deepcopy
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbgrader import utils

from arena_grader.build.handout import Handout
from arena_grader.course import ArenaError, Course
from arena_grader.files import write_files


def prove_marks(course: Course, handout: Handout) -> None:
    for name, source in handout.sources.items():
        stubs = {
            cell.id: cell.source for cell in nbformat.reads(handout.files[name].decode(), 4).cells
        }
        blank = deepcopy(source)
        for cell in filter(utils.is_solution, blank.cells):
            cell.source = stubs[cell.id]
        for who, notebook, share in (("model answer", deepcopy(source), 1), ("blank", blank, 0)):
            with tempfile.TemporaryDirectory() as folder:
                write_files(Path(folder), handout.files)
                NotebookClient(notebook, allow_errors=True).execute(cwd=folder)
            for cell in filter(utils.is_grade, notebook.cells):
                score, points = utils.determine_grade(cell)
                if not utils.is_solution(cell) and score != share * points:
                    where = f"{handout.assignment}, cell {cell.metadata.nbgrader.grade_id}"
                    raise ArenaError(f"{where}: the {who} gets {score:g} of {points:g}")
