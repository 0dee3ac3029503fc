"""What a student can see: the visible checks, and the text of a handout or a lecture."""

import re

from arena_grader.course import regions
from helpers import answers_of, run_cell, source_notebook
from lambda_arena.checks import CheckFailed

# The ways to convert, draw and judge with the library's table of five weapons.
_RPSLS_ANSWERS = re.compile(
    r"\bWEAPONS\.index|\bWEAPONS\)*\[[a-z]|choices?\(WEAPONS|% (?:size|5|len\(WEAPONS\)) % 2"
)


def rpsls_answers_in(text):
    # The campaign's shop has WEAPONS too.
    return (
        _RPSLS_ANSWERS.findall(text)
        if re.search(r"lambda_arena\.(rpsls\.)?match|VERBS", text)
        else []
    )


def visible_failures_of(course, notebook, assignment, only=""):
    """The ids of the test cells that fail without their hidden checks."""
    namespace, failed = answers_of(notebook), set()
    for cell in source_notebook(assignment)["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade") and f'check("{only}' in cell["source"]:
            try:
                run_cell(regions.without_hidden_tests(course, cell["source"]), namespace)
            except CheckFailed:
                failed.add(cell["id"])
    return failed
