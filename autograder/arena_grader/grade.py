"""`arena grade`, by way of stock nbgrader."""

import subprocess
import sys

from arena_grader.course import ArenaError, Course


def grade(course: Course, only: str | None = None, force: bool = False) -> None:
    for assignment in filter(course.submitters, course.assignments(only)):
        command = [sys.executable, "-m", "nbgrader", "autograde", assignment, "--quiet"]
        if subprocess.run(command + ["--force"] * force, cwd=course.root).returncode:
            raise ArenaError(f"nbgrader could not grade all of {assignment}")
