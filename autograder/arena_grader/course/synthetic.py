"""A synthetic class, put together from the model-written answers in catalogue/."""

import json
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from arena_grader.course import Course
from arena_grader.course.catalogue import Answer as Answer
from arena_grader.course.catalogue import catalogue_path, fill, read_catalogue
from arena_grader.course.kit import KIT


def catalogue(assignment: str) -> list[Answer]:
    """The right and wrong answers that come with one of our own problems."""
    return read_catalogue(catalogue_path(KIT, assignment)).answers


def unfinished(target: str) -> Answer:
    """The answer of a student who left this function as it came."""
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
