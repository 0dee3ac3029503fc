"""Time `arena status` on a graded term, beside a bare `arena --help`: python benchmarks/status.py"""

import shutil
import tempfile
from pathlib import Path
from statistics import median

from grading import ARENA, timed

from arena_grader import api

STUDENTS, ASSIGNMENTS, ROUNDS = 300, 10, 5


def main() -> None:
    """Make the term from `arena new`'s problem, with feedback for all, and time both commands."""
    with tempfile.TemporaryDirectory() as scratch:
        course = api.init(Path(scratch, "course"))
        for name in (f"week{number}" for number in range(ASSIGNMENTS)):
            timed(course, *ARENA, "new", name)
            api.build(course, name)
            for student in range(STUDENTS):
                folder = course.submitted / f"s{student:03}" / name
                folder.mkdir(parents=True)
                shutil.copy(course.source / name / f"{name}.ipynb", folder)
        timed(course, *ARENA, "grade")
        timed(course, *ARENA, "feedback")
        for command in ("--help", "status"):
            seconds = median(timed(course, *ARENA, command).seconds for _ in range(ROUNDS))
            print(f"arena {command}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
