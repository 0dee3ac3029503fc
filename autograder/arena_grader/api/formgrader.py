"""Make Formgrader's buttons, and the nbgrader commands behind them, do what `arena` does.

A course's config names these classes as the exporters of nbgrader's converters. nbgrader's own hooks
will not do: they run after it has deleted the old result, and it swallows their errors. It makes
its exporter before it touches anything, so each class does its work then, and leaves nbgrader none.
"""

import json
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbgrader.converters.base import NbGraderException

from arena_grader.authoring.building.build import build
from arena_grader.course import ArenaError, Course
from arena_grader.grading.batch import grade
from arena_grader.reports.feedback import write_feedback

Step = Callable[[Any, Course, str], None]  # takes nbgrader's converter, and an assignment's id


class Handouts(NotebookExporter):
    """As `c.GenerateAssignment.exporter_class`, makes Generate do what `arena build` does."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        _take_over(parent, _build)


class Grades(NotebookExporter):
    """As `c.Autograde.exporter_class`, makes Autograde do what `arena grade` does."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        _take_over(parent, _grade)


class FeedbackPages(HTMLExporter):
    """As `c.GenerateFeedback.exporter_class`, makes that step do what `arena feedback` does."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        _take_over(parent, _write_pages)


def _take_over(converter: Any, step: Step) -> None:
    """Run `step` on each of the converter's Python assignments. The others stay with nbgrader."""
    try:
        course = Course(converter.coursedir.root)
        names = {Path(folder).name for folder in converter.assignments}
        # The source decides, since a student can give their notebook any language.
        ours = [
            name for name in names if all(map(_is_python, (course.source / name).glob("*.ipynb")))
        ]
        for folder in [folder for folder in converter.assignments if Path(folder).name in ours]:
            del converter.assignments[folder]
        for name in sorted(ours):
            step(converter, course, name)
    except (ArenaError, OSError) as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from None


def _is_python(notebook: Path) -> bool:
    try:
        language = json.loads(notebook.read_bytes())["metadata"]["kernelspec"]["language"]
    except (ValueError, KeyError, TypeError):
        return True  # our step says what is wrong with it
    return bool(language == "python")


def _build(converter: Any, course: Course, assignment: str) -> None:
    if converter.no_database:
        raise ArenaError("this course's build registers the assignment: leave out --no-db")
    (built,) = build(course, assignment, converter.force)
    converter.set_permissions(assignment, ".")
    converter.log.info("The model answer gets full marks, the blank 0. Wrote %s", built.archive)
    if built.strays:
        converter.log.warning("Left in the release but not zipped: %s", ", ".join(built.strays))
    for other in built.only_after:
        converter.log.warning("Hand this out only after %s closes: it ships that answer.", other)
    if built.forgeable:
        cells = ", ".join(built.forgeable)
        converter.log.warning("Not sealed, so a forger could claim their marks: %s.", cells)


def _grade(converter: Any, course: Course, assignment: str) -> None:
    log, students = converter.log, _chosen_students(converter, course, assignment)
    (summary,) = grade(
        course, assignment, converter.force, students=students, on_warning=log.warning
    )
    for row in summary.standings:
        score = "no score" if row.score is None else f"{row.score:g} of {summary.maximum:g}"
        log.info("%s (%s): %s. %s", row.id, row.status, score, " ".join(row.notes))


def _write_pages(converter: Any, course: Course, assignment: str) -> None:
    # Others' pages must not appear, or the next Release Feedback would hand them out.
    students: list[str | None] = [*_chosen_students(converter, course, assignment)]
    for chosen in students or [None]:
        (written,) = write_feedback(course, assignment, student=chosen)
        for student, folder in written.folders.items():
            converter.set_permissions(assignment, student)
            converter.log.info("Wrote %s", folder)


def _chosen_students(converter: Any, course: Course, assignment: str) -> list[str]:
    """Those whom nbgrader's --student names, which may be a pattern. Empty means the whole class."""
    pattern = converter.coursedir.student_id
    excluded = set(converter.coursedir.student_id_exclude.split(","))
    everyone = course.submitters(assignment)
    chosen = [each for each in everyone if fnmatchcase(each, pattern) and each not in excluded]
    if not chosen:
        raise ArenaError(f"there is no work for {assignment} from {pattern}")
    return [] if pattern == "*" and chosen == everyone else chosen
