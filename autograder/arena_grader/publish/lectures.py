"""The course's lectures, and copies of them in its one language for a lecturer to teach from."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from arena_grader.authoring.building.translating import notebook_in
from arena_grader.course import ArenaError, Course
from arena_grader.course.edits import content_digest
from arena_grader.formats.files import read_files, write_file

OFF_THE_SLIDES = {"skip", "notes"}


@dataclass
class Lectures:
    """The folder of translated lectures, and what could not be brought up to date in it."""

    folder: Path
    edited: list[str] = field(default_factory=list)  # copies that were left as they are
    unsplit: list[str] = field(default_factory=list)  # cells that still hold the other language


def write_lectures(course: Course) -> Lectures | None:
    """Copy notebooks/ in the course's language. Returns None for a bilingual course.

    A copy that the lecturer has edited is never overwritten.
    """
    sources = course.root / "notebooks"
    if course.text_language == "both" or not sources.is_dir():
        return None
    # Beside notebooks/, so that relative links hold.
    lectures = Lectures(course.root / f"notebooks-{course.language}")
    record = course.private / "lectures" / f"{course.language}.json"
    written = json.loads(record.read_bytes()) if record.exists() else {}
    for name, content in read_files(sources).items():
        if name.endswith(".ipynb"):
            try:
                content, cells = notebook_in(content, course.language)
            except (ValueError, AttributeError):
                raise ArenaError(f"{sources / name} is not a readable notebook") from None
            lectures.unsplit += [f"notebooks/{name}, {cell}" for cell in cells]
        copy, fresh = lectures.folder / name, content_digest(content)
        present = content_digest(copy.read_bytes()) if copy.exists() else None
        if present not in (None, fresh, written.get(name)):
            lectures.edited.append(name)
            continue
        if present != fresh:
            write_file(copy, content)
        written[name] = fresh
    write_file(record, json.dumps(written).encode())
    return lectures


def lecture_paths(course: Course) -> list[Path]:
    """The notebooks that the lecturer teaches from. Raises ArenaError if there are none."""
    translated = write_lectures(course)
    folder = translated.folder if translated else course.root / "notebooks"
    if not (paths := sorted(folder.glob("lecture_*.ipynb"))):
        raise ArenaError(f"{folder} holds no lecture_*.ipynb")
    return paths


def read_lecture(path: Path) -> Any:
    """The notebook in this file. Raises ArenaError if it is damaged."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ArenaError(f"{path} is not a readable notebook") from None


def without_notes(notebook: Any, keep_code: bool = False) -> Any:
    """Take out what the room never sees. With `keep_code`, skipped code stays, to be run."""
    notebook.metadata.pop("widgets", None)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if cell.metadata.get("slideshow", {}).get("slide_type") not in OFF_THE_SLIDES
        or (keep_code and cell.cell_type == "code")
    ]
    return notebook
