"""Draw a problem's examples from its author's generators, and record the model answer's values."""

import json
import runpy
from pathlib import Path
from random import Random
from typing import Any

from arena_grader.formats.errors import ArenaError
from lambda_arena.checks.examples import GENERATORS_FILE, Example
from lambda_arena.engine import Job, Session, Template, run_to_end
from lambda_arena.guard.outputs import Output, data_of, error_of

DRAWS = 200  # for each target

_MIME = "application/json"
_CALL = """
from IPython.display import publish_display_data as _publish
from lambda_arena.checks.examples import {function} as _function
_publish({{{mime!r}: {{"result": _function(__import__("json").loads({examples!r}), globals())}}}})
"""


def drawn_examples(problem: Path) -> dict[str, list[list[str]]]:
    """For each target, its different examples as lines of code, the shortest first."""
    path = problem / GENERATORS_FILE
    if not path.exists():
        return {}
    try:
        drawn = {}
        for target, generate in runpy.run_path(str(path))["EXAMPLES"].items():
            rng = Random(target)
            texts = {generate(rng).strip() for _ in range(DRAWS)}
            split = [[line.strip() for line in text.split("\n") if line.strip()] for text in texts]
            drawn[target] = sorted(split, key=lambda lines: (len(lines), len(str(lines)), lines))
    except Exception as error:
        raise ArenaError(
            f"{path} must set EXAMPLES to a dict of functions that each take a Random and return "
            f"lines of code: {type(error).__name__}: {error}"
        ) from None
    return drawn


def recorded_examples(
    problem: Path, template: Template, session: Session
) -> dict[str, list[Example]]:
    """The examples of this notebook's targets, with the model answer's values."""
    targets = {slot.method for slot in template.tests}
    drawn = {target: each for target, each in drawn_examples(problem).items() if target in targets}
    code = [slot for slot in template.slots if slot.cell.kind == "code" and not slot.is_test]
    cells = [slot.model or slot.shown for slot in code]
    if not drawn:
        return {}
    jobs = [*map(Job, cells), *(job_calling("recorded", each) for each in drawn.values())]
    recorded = {}
    for target, outputs in zip(drawn, run_to_end(session, jobs)[len(cells) :], strict=True):
        if error := error_of(outputs):
            raise ArenaError(
                f"{problem / GENERATORS_FILE}: an example of {target} fails on the model answer: "
                f"{error['ename']}: {error['evalue']}"
            )
        recorded[target] = result_in(outputs)
    return recorded


def job_calling(function: str, examples: object) -> Job:
    """A cell that hands the examples to a function of `lambda_arena.checks.examples`."""
    return Job(_CALL.format(function=function, mime=_MIME, examples=json.dumps(examples)))


def result_in(outputs: list[Output]) -> Any:
    """What such a cell's function returned, or None."""
    return next(data_of(outputs, _MIME), {}).get("result")
