"""What a graded notebook shows, method by method, with hidden tests kept hidden.

Its outputs came from a process that ran student code beside the hidden tests. So where a hidden
test failed, only words that are known from elsewhere pass: ours, the author's and the student's.
"""

import ast
import builtins
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena_grader import regions
from arena_grader.standings import Standing
from lambda_arena.checks import REPORT_MIME
from lambda_arena.checks.failure import hint_text
from lambda_arena.handin.reading import Cell, cell_from
from lambda_arena.handin.running import data_of, error_of
from lambda_arena.handin.statements import statements
from lambda_arena.handin.template import Slot, Template
from lambda_arena.replay import CURVES_MIME
from lambda_arena.text import Text, notes
from lambda_arena.text.mistakes import MISTAKES


@dataclass
class Failure:
    hidden: bool
    hint: Text | None = None
    error: str = ""
    line: str = ""
    details: dict[str, str] = field(default_factory=dict)  # claim, call, checked, expected, actual
    test: str = ""  # its source, if the instructor asked for that


@dataclass
class Method:
    name: str
    earned: float = 0
    possible: float = 0
    waiting: bool = False  # for a manual grade
    failures: list[Failure] = field(default_factory=list)


@dataclass
class Review:
    methods: list[Method]
    code: list[Cell]  # all that the student wrote
    comments: list[tuple[str, str]]
    curves: list[Any]


class Reviewer:
    def __init__(
        self, template: Template, points: dict[tuple[str, str], float], show_hidden: bool = False
    ) -> None:
        self._template, self._points, self._show_hidden = template, points, show_hidden
        self._graded = [s for s in template.slots if (template.name, s.name) in points]
        self._visible = {
            s: {name for name, _ in regions.functions(s.shown)} for s in template.tests
        }
        self._given = {slot.cell.source for slot in template.slots if not slot.is_answer} | {""}
        locked = [slot for slot in template.slots if slot.is_locked and slot.cell.kind == "code"]
        self._authors_words = {text for slot in locked for text in _strings(slot.cell.source)}
        shown = "\n".join(slot.shown for slot in template.slots)
        self._secret_words = {text for text in self._authors_words if text not in shown}

    def review(self, folder: Path, standing: Standing) -> Review:
        name = self._template.name
        path = folder / f"{name}.ipynb"
        raw = (
            json.loads(path.read_bytes())["cells"]
            if path.exists() and standing.score is not None
            else []
        )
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
        own_lines = {line.strip() for cell in code for line in cell.source.split("\n")}

        methods: dict[str, Method] = {}
        for slot in self._graded:
            method = methods.setdefault(slot.method, Method(slot.method))
            earned, possible = (
                standing.cells.get((name, slot.name), 0),
                self._points[name, slot.name],
            )
            method.earned += earned
            method.possible += possible
            method.waiting |= slot.name in standing.unmarked
            if slot.is_test and earned < possible:
                failure = self._failure(slot, outputs.get(slot.name, []), own_lines)
                said = [each.hint for each in method.failures if not each.test]
                if failure and (failure.hint is None or failure.hint not in said):
                    method.failures.append(failure)
        comments = [
            (cell, text) for (notebook, cell), text in standing.comments.items() if notebook == name
        ]
        curves = [data for cell in raw for data in data_of(cell.get("outputs", []), CURVES_MIME)]
        return Review(
            list(methods.values()), code, comments, curves[-1].get("curves", []) if curves else []
        )

    def _failure(self, slot: Slot, outputs: list[Any], own_lines: set[str]) -> Failure | None:
        error = error_of(outputs)
        if error is None:
            return None  # partial credit, or a manual score
        report: dict[str, Any] = next(data_of(outputs, REPORT_MIME), {})
        hidden = (
            slot.shown != slot.cell.source and str(report.get("check")) not in self._visible[slot]
        )
        failure = Failure(hidden, self._hint(report.get("hint")) or notes.STOPS.get(error["ename"]))
        described = (
            str(report.get("error", "")) if report else f"{error['ename']}: {error['evalue']}"
        )
        kind = described.partition(":")[0]
        if self._show_hidden:
            failure.error, failure.test = described, slot.cell.source * hidden
        elif isinstance(getattr(builtins, kind, None), type):
            # A message may quote a hidden input, from this test or an earlier one.
            failure.error = kind
        if str(report.get("line")) in own_lines:
            failure.line = report["line"]
        if self._show_hidden or not hidden:
            fields = ("claim", "call", "checked", "expected", "actual")
            failure.details = {key: str(report[key])[:300] for key in fields if report.get(key)}
        # A list shared by mistake can carry a hidden test's values into a visible one.
        for key, value in list(failure.details.items()):
            if not self._show_hidden and any(word in value for word in self._secret_words):
                del failure.details[key]
        return failure

    def _hint(self, hint: object) -> Text | None:
        if isinstance(hint, str) and (hint in MISTAKES or hint in self._authors_words):
            return hint_text(hint)
        if isinstance(hint, list) and len(hint) == 2 and {*map(str, hint)} <= self._authors_words:
            return Text(*hint)
        return None


def _strings(source: str) -> Iterator[str]:
    for statement in statements(source):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
