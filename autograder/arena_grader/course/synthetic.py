"""A synthetic class, put together from the model-written answers in catalogue/."""

import json
import textwrap
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from arena_grader.course import Course, regions
from arena_grader.course.kit import KIT


@dataclass(frozen=True)
class Answer:
    """One way to write one function."""

    target: str
    body: str
    mistake: str = ""  # the hint that fits; empty for a right answer
    init: str = ""  # more lines for the end of __init__
    above: str = ""  # more lines for the top of the cell


def catalogue(assignment: str) -> list[Answer]:
    path = KIT / "catalogue" / f"{assignment}.toml"
    entries = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return [Answer(**entry) for entry in entries.get("answer", [])]


def unfinished(target: str) -> Answer:
    return Answer(target, "raise NotImplementedError", "not-started")


def solve(course: Course, assignment: str, answers: Iterable[Answer] = ()) -> dict[str, Any]:
    """The student's notebook with these answers in it, and the model's for the rest."""
    chosen = {answer.target: answer for answer in answers}
    name = f"{assignment}/{assignment}.ipynb"
    models = {
        cell["id"]: "".join(cell["source"])
        for cell in json.loads((course.source / name).read_bytes())["cells"]
        if cell["metadata"].get("nbgrader", {}).get("solution")
    }
    notebook: dict[str, Any] = json.loads((course.release / name).read_bytes())
    for cell in notebook["cells"]:
        model = models.get(cell["id"])
        cell["source"] = fill(course, model, chosen) if model else "".join(cell["source"])
    return notebook


def fill(course: Course, model: str, chosen: dict[str, Answer]) -> str:
    """A model answer's cell, with the chosen answers in its regions."""
    lines = model.split("\n")
    used = []
    for region in reversed(regions.answers(course, model)):
        answer = chosen.get(region.owner) or Answer(region.owner, textwrap.dedent(region.text))
        indent = lines[region.first].partition("#")[0]
        lines[region.first : region.last + 1] = _indented(answer.body, indent)
        used.append(answer)
    for name, node in regions.functions("\n".join(lines)):
        if name.endswith(".__init__"):
            additions = [line for answer in used for line in _indented(answer.init, " " * 8)]
            lines[node.end_lineno : node.end_lineno] = additions
    return "\n".join([line for answer in used for line in _indented(answer.above, "")] + lines)


def _indented(code: str, indent: str) -> list[str]:
    return textwrap.indent(code, indent).splitlines()


def synthetic_work(course: Course, assignment: str, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Different notebooks without end: right, then wrong in places, then unfinished, and so on."""
    rng = Random(f"{assignment} {seed}")
    options: dict[str, list[Answer]] = {}
    for answer in catalogue(assignment):
        if answer.mistake != "endless-loop":  # these would only time the limit
            options.setdefault(answer.target, []).append(answer)
    while True:
        for mistakes, blanks in ((0, 0), (1, 0), (2, 0), (1, 2), (0, 0), (3, 0)):
            answers = []
            for place, target in enumerate(rng.sample(list(options), len(options))):
                wrong = place < mistakes
                pool = [answer for answer in options[target] if bool(answer.mistake) == wrong]
                # The catalogue lists each function's commonest mistakes first.
                weights = [1 / (rank + 1) ** 1.5 if wrong else 1 for rank in range(len(pool))]
                started = place < len(options) - blanks
                answers.append(rng.choices(pool, weights)[0] if started else unfinished(target))
            yield solve(course, assignment, answers)
