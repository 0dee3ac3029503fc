"""What a course's config names, so that nbgrader's Generate steps give our handout and pages.

nbgrader's hooks run only after it has deleted the old result, and it swallows their errors. It makes
its exporter before it touches anything, so these exporters do the work then, and leave it none.
"""

import json
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbgrader.converters.base import NbGraderException

from arena_grader.authoring.building.build import build
from arena_grader.course import ArenaError, Course
from arena_grader.formats.files import read_files, write_files
from arena_grader.reports.feedback import write_feedback

Step = Callable[[Any, str, list[Path]], None]  # nbgrader's converter, an assignment, its folders


class Handouts(NotebookExporter):
    """For `c.GenerateAssignment.exporter_class`."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        _take_over(parent, _build)


class FeedbackPages(HTMLExporter):
    """For `c.GenerateFeedback.exporter_class`."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        _take_over(parent, _write_pages)


def _take_over(converter: Any, step: Step) -> None:
    folders = defaultdict(list)
    for folder, notebooks in list(converter.assignments.items()):
        if all(map(_is_python, notebooks)):  # other languages stay with nbgrader
            folders[Path(folder).name].append(Path(folder))
            del converter.assignments[folder]
    try:
        for assignment in sorted(folders):
            step(converter, assignment, folders[assignment])
    except ArenaError as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from None


def _is_python(notebook: str) -> bool:
    try:
        language = json.loads(Path(notebook).read_bytes())["metadata"]["kernelspec"]["language"]
    except (ValueError, KeyError, TypeError):
        return True  # our step says what is wrong with it
    return bool(language == "python")


def _build(converter: Any, assignment: str, folders: list[Path]) -> None:
    if converter.no_database:
        raise ArenaError("this course's build registers the assignment: leave out --no-db")
    (built,) = build(Course(converter.coursedir.root), assignment, converter.force)
    converter.set_permissions(assignment, ".")
    converter.log.info("The model answer gets full marks, the blank 0. Wrote %s", built.archive)
    if built.strays:
        converter.log.warning("Left in the release but not zipped: %s", ", ".join(built.strays))
    for other in built.only_after:
        converter.log.warning("Hand this out only after %s closes: it ships that answer.", other)
    if built.forgeable:
        cells = ", ".join(built.forgeable)
        converter.log.warning("Not sealed, so a forger could claim their marks: %s.", cells)


def _write_pages(converter: Any, assignment: str, folders: list[Path]) -> None:
    course = Course(converter.coursedir.root)
    asked_for = {folder.parent.name for folder in folders}
    asked_for -= set(converter.coursedir.student_id_exclude.split(","))
    feedback = course.feedback
    # Others' pages must not appear, or the next Release Feedback would hand them out.
    with tempfile.TemporaryDirectory() as scratch:
        course.feedback = Path(scratch)
        (written,) = write_feedback(course, assignment)
        for student in sorted(asked_for & written.folders.keys()):
            write_files(feedback / student / assignment, read_files(written.folders[student]))
            converter.set_permissions(assignment, student)
            converter.log.info("Wrote %s", feedback / student / assignment)
