"""Read a graded notebook into what reports show: marks and failures for each method."""

import json
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena_grader.gradebook.freshness import notebooks_digest
from arena_grader.gradebook.standings import Standing
from arena_grader.grading.exploring import Findings
from arena_grader.reports.failures import Failure, FailureReader
from lambda_arena.checks.examples import Difference
from lambda_arena.engine import (
    Cell,
    Slot,
    Template,
    cell_from,
    cell_titles,
    unpacked,
)
from lambda_arena.guard.outputs import Output
from lambda_arena.text import Text


@dataclass
class Method:
    """The marks and failures of one graded function, or of a cell that tests none."""

    name: str
    earned: float = 0
    possible: float = 0
    waiting: bool = False  # for a manual grade
    failures: list[Failure] = field(default_factory=list)
    title: Text | None = None  # where the name is an id that nbgrader made up
    by_hand: bool = False  # a person marked a cell that no test had
    changed_by: float = 0  # what a person added to the tests' marks, or took from them
    is_changed: bool = False
    extra_credit: float = 0  # counted in `earned`
    has_partial_credit: bool = False  # from a test
    is_blank: bool = False  # a manual answer that scored 0 for being left as it came
    example: Difference | None = None  # the smallest on which it differs from the model answer


@dataclass
class Review:
    """One student's graded notebook, as feedback and reports need it."""

    methods: list[Method]
    code: list[Cell]  # the cells that differ from today's handout
    comments: list[tuple[str, str]]
    curves: list[Any]
    outputs: dict[Cell, list[Output]] = field(default_factory=dict)  # of manual answers in `code`
    is_sealed: bool = False  # our grader made it, so its shown outputs held no hidden test


class Reviewer:
    """Reviews each student's copy of one notebook.

    `points` are each cell's maximum. `sealed` holds the digests of the notebooks that our own
    grader wrote, from `freshness.sealed_notebooks`.
    """

    def __init__(
        self,
        template: Template,
        points: dict[tuple[str, str], float],
        show_hidden: bool = False,
        sealed: Container[str] = (),
    ) -> None:
        self._sealed = sealed
        self._template, self._points = template, points
        self.titles = cell_titles(template)
        self._graded = [s for s in template.slots if (template.name, s.name) in points]
        self._given = {slot.cell.source for slot in template.slots if not slot.is_answer} | {""}
        self._failures = FailureReader(template, show_hidden)

    def targets_that_lost(self, standing: Standing) -> list[str]:
        """The functions whose tests did not give this student all their points."""
        keys = {slot: (self._template.name, slot.name) for slot in self._template.tests}
        lost = [s.method for s, key in keys.items() if standing.cells.get(key, 0) < s.points]
        return [] if standing.was_ungradable else list(dict.fromkeys(lost))

    def review(self, folder: Path, standing: Standing, found: Findings | None = None) -> Review:
        """Read one student's folder in autograded/, and add what exploring their code has found."""
        name, found = self._template.name, found or Findings()
        notebooks = {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}
        content = notebooks.get(f"{name}.ipynb") if standing.score is not None else None
        raw = json.loads(content)["cells"] if content else []
        is_sealed = notebooks_digest(notebooks) in self._sealed
        cells = [cell_from(cell) for cell in raw]
        outputs = {
            cell.grade_id: each.get("outputs", []) for cell, each in zip(cells, raw, strict=True)
        }
        code = [
            cell
            for cell in cells
            if cell.source.strip()
            and cell.source not in self._given
            and not cell.nbgrader.get("locked")
            and (cell.nbgrader.get("solution") or not cell.nbgrader.get("grade"))
        ]

        methods: dict[str, Method] = {}
        for slot in self._graded:
            method = methods.setdefault(slot.method, Method(slot.method))
            method.title = self.titles.get(slot.method)
            method.example = found.examples.get(slot.method)
            has_lost_points = self._add_marks(method, slot, standing)
            if slot.is_test and has_lost_points:
                failure = self._failures.read(slot, outputs.get(slot.name, []), is_sealed)
                said = [each.hint for each in method.failures if not each.test]
                if failure and (failure.hint is None or failure.hint not in said):
                    method.failures.append(failure)
        comments = [
            (cell, text) for (notebook, cell), text in standing.comments.items() if notebook == name
        ]
        return Review(
            list(methods.values()),
            code,
            comments,
            found.curves,
            {
                cell: unpacked(each.get("outputs", []))
                for cell, each in zip(cells, raw, strict=True)
                if is_sealed and cell in code
            },
            is_sealed,
        )

    def _add_marks(self, method: Method, slot: Slot, standing: Standing) -> bool:
        """Add one graded cell's marks to its method. Returns whether the cell lost points."""
        name = self._template.name
        earned, possible = (
            standing.cells.get((name, slot.name), 0),
            self._points[name, slot.name],
        )
        method.earned += earned
        method.possible += possible
        method.waiting |= slot.name in standing.unmarked
        extra = standing.extra_credit.get((name, slot.name), 0)
        method.extra_credit += extra
        if (name, slot.name) not in standing.by_hand:
            method.has_partial_credit |= 0 < earned - extra < possible - 1e-9
            method.is_blank |= slot.is_answer and slot.name not in standing.unmarked
        elif (before := standing.by_hand[name, slot.name]) is None or not slot.is_test:
            method.by_hand = True
        elif change := round(earned - extra - before, 6):
            method.is_changed = True
            method.changed_by += change
        return earned - extra < possible
