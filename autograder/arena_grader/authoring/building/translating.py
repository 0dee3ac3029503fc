"""Reduce bilingual notebooks and the students' guide to the course's one language."""

import re
from typing import Any

import nbformat
from nbgrader.utils import compute_checksum

from arena_grader.course.languages import cell_in
from lambda_arena.text import CourseLanguage


def notebook_in(content: bytes, language: CourseLanguage) -> tuple[bytes, list[str]]:
    """Return the notebook in this language, without outputs.

    The second result describes each cell from which the other language could not be removed.
    """
    if language == "both":
        return content, []
    notebook: Any = nbformat.reads(content.decode(), as_version=4)
    unsplit = []
    for number, cell in enumerate(notebook.cells, 1):
        cell.source, is_clean = cell_in(cell.cell_type, cell.source, language)
        if not is_clean:
            opening = cell.source.strip().partition("\n")[0][:40]
            unsplit.append(f"cell {number} ({opening!r})")
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if "checksum" in cell.metadata.get("nbgrader", {}):
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return (str(nbformat.writes(notebook)) + "\n").encode(), unsplit


def guide_in(guide: str, language: CourseLanguage) -> str:
    """Return the students' guide with only its title and this language's section."""
    if language == "both":
        return guide
    title, english, chinese = re.split(r"(?m)^## .*\n\n", guide)
    section = english if language == "en" else chinese
    return cell_in("markdown", title, language).source + section.rstrip() + "\n"
