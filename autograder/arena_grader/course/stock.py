"""Calls into nbgrader itself. Import this late: nbgrader takes seconds to load."""

import logging
import logging.handlers
import sys
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties, InstantiateTests, SaveCells

from arena_grader.course import ArenaError, Course
from arena_grader.course.folding import fold_checks
from arena_grader.course.late_policy import Penalty, configured_penalty
from lambda_arena.guard.patching import replaced_attributes


def generate(course: Course, assignment: str, release: Path, register: bool) -> dict[str, Any]:
    """Write the student's version under `release`, and maybe record its cells in the gradebook.

    Returns the instructor's notebooks by file name, with the tests that AUTOTEST lines stand for.
    """
    whole = {}

    def keep(notebook: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        whole[f"{resources['nbgrader']['notebook']}.ipynb"] = deepcopy(notebook)
        return notebook, resources

    config = deepcopy(course.config)
    config.CourseDirectory.update(
        root=str(course.root),
        release_directory=str(release),
        assignment_id=assignment,
        db_url=f"sqlite:///{course.gradebook}",
    )
    # The course's exporter would start our build, which is what calls this.
    config.GenerateAssignment.pop("exporter_class", None)
    complaints = logging.handlers.BufferingHandler(capacity=10_000)
    log = logging.Logger("generate", logging.ERROR)
    log.addHandler(complaints)
    converter = GenerateAssignment(
        CourseDirectory(config=config), config=config, log=log, force=True, no_database=not register
    )
    # Before the checksums, so that the handout and the gradebook agree on each cell's text.
    converter.preprocessors = [partial(fold_checks, course), *converter.preprocessors]
    if not register:
        converter.preprocessors = [
            step for step in converter.preprocessors if step is not SaveCells
        ]
    steps = list(converter.preprocessors)
    steps.insert(steps.index(InstantiateTests) + 1 if InstantiateTests in steps else 0, keep)
    converter.preprocessors = steps
    try:
        converter.start()
    except NbGraderException as error:
        messages = [record.getMessage().strip() for record in complaints.buffer]
        causes = [text.splitlines()[-1] for text in messages if text.startswith("Traceback")]
        cause = causes[0].split(": ", 1)[-1] if causes else " ".join(str(error).split())
        raise ArenaError(f"{assignment}: {cause}") from None
    return whole


class LatePolicy(LateSubmissionPlugin):  # type: ignore[misc]
    """Makes nbgrader obey `c.Arena.late_policy`."""

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        """Return the points to take off."""
        return configured_penalty(self.config)(student_id, score, total_seconds_late)


def late_plugin(course: Course) -> Penalty:
    """The late policy that the course has given nbgrader."""
    # nbgrader finds a plug-in that lies in the course's folder.
    with replaced_attributes(sys, path=[str(course.root), *sys.path]):
        assigner = AssignLatePenalties(
            config=course.config, log=logging.Logger("late", logging.ERROR)
        )
        assigner.init_plugin()
    penalty: Penalty = assigner.plugin_inst.late_submission_penalty
    return penalty
