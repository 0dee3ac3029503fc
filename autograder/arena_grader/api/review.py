"""What a graded notebook shows, method by method, with hidden tests kept hidden.

Values and lines are taken only from a process that never held a hidden test. From any other, as
when stock nbgrader did the grading, all that passes is the author's hint and the kind of error.
"""

import ast
import builtins
import json
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena_grader.course import regions
from arena_grader.gradebook.freshness import notebooks_digest
from arena_grader.gradebook.standings import Standing
from lambda_arena.checks import REPORT_MIME
from lambda_arena.checks.failure import hint_text
from lambda_arena.guard.outputs import CURVES_MIME, data_of, error_of
from lambda_arena.marking import notes
from lambda_arena.marking.reading import Cell, cell_from
from lambda_arena.marking.sealed.comparisons import parse_cell, written_hints
from lambda_arena.marking.statements import statements
from lambda_arena.marking.template import Slot, Template
from lambda_arena.text import Text
from lambda_arena.text.mistakes import MISTAKES


@dataclass
class Failure:
    hidden: bool
    hint: Text | None = None
    error: str = ""
    line: str = ""
    details: dict[str, str] = field(default_factory=dict)  # claim, call, checked, expected, actual
    test: str = ""  # its source, if the instructor asked for that
    note: Text | None = None  # the hint, in words that fit this one student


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
        self,
        template: Template,
        points: dict[tuple[str, str], float],
        show_hidden: bool = False,
        sealed: Container[str] = (),
    ) -> None:
        """`sealed` is `freshness.sealed_notebooks`."""
        self._sealed = sealed
        self._template, self._points, self._show_hidden = template, points, show_hidden
        self._graded = [s for s in template.slots if (template.name, s.name) in points]
        self._visible = {
            s: {name for name, _ in regions.functions(s.shown)} for s in template.tests
        }
        self._given = {slot.cell.source for slot in template.slots if not slot.is_answer} | {""}
        locked = [slot for slot in template.slots if slot.is_locked and slot.cell.kind == "code"]
        self._authors_words = {text for slot in locked for text in _strings(slot.cell.source)}
        # Any string of a hidden test could be passed off as a hint, by a process that has read it.
        self._shown_words = {text for slot in locked for text in _strings(slot.shown)}
        trees = filter(None, (parse_cell(slot.cell.source, "") for slot in locked))
        self._written_hints = [hint for tree in trees for hint in written_hints(tree)]

    def review(self, folder: Path, standing: Standing) -> Review:
        """Read one student's folder in autograded/."""
        name = self._template.name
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
            earned, possible = (
                standing.cells.get((name, slot.name), 0),
                self._points[name, slot.name],
            )
            method.earned += earned
            method.possible += possible
            method.waiting |= slot.name in standing.unmarked
            if slot.is_test and earned < possible:
                failure = self._failure(slot, outputs.get(slot.name, []), is_sealed)
                said = [each.hint for each in method.failures if not each.test]
                if failure and (failure.hint is None or failure.hint not in said):
                    method.failures.append(failure)
        comments = [
            (cell, text) for (notebook, cell), text in standing.comments.items() if notebook == name
        ]
        curves = [data for cell in raw for data in data_of(cell.get("outputs", []), CURVES_MIME)]
        return Review(
            list(methods.values()),
            code,
            comments,
            curves[-1].get("curves", []) if curves and is_sealed else [],
        )

    def _failure(self, slot: Slot, outputs: list[Any], is_sealed: bool) -> Failure | None:
        error = error_of(outputs)
        if error is None:
            return None  # partial credit, or a manual score
        report: dict[str, Any] = next(data_of(outputs, REPORT_MIME), {})
        is_visible = str(report.get("check")) in self._visible[slot] and not report.get("hidden")
        hidden = slot.has_hidden_part and not is_visible
        failure = Failure(
            hidden, self._hint(report.get("hint"), is_sealed) or notes.STOPS.get(error["ename"])
        )
        described = (
            str(report.get("error", "")) if report else f"{error['ename']}: {error['evalue']}"
        )
        if self._show_hidden or (is_sealed and report and not hidden):
            fields = ("claim", "call", "checked", "expected", "actual")
            failure.details = {key: str(report[key])[:300] for key in fields if report.get(key)}
            if isinstance(note := report.get("note"), list) and len(note) == 2:
                failure.note = Text(str(note[0])[:500], str(note[1])[:500])
            failure.error, failure.line = described, str(report.get("line", ""))[:300]
            failure.test = slot.cell.source if hidden else ""
        elif isinstance(getattr(builtins, kind := described.partition(":")[0], None), type):
            failure.error = kind  # its message may quote a hidden input
        return failure

    def _hint(self, hint: Any, is_sealed: bool) -> Text | None:
        words = tuple(map(str, hint)) if isinstance(hint, list) and len(hint) == 2 else str(hint)
        allowed = self._authors_words if is_sealed else self._shown_words
        is_authors = {*([words] if isinstance(words, str) else words)} <= allowed
        if hint and (words in MISTAKES or words in self._written_hints or is_authors):
            return hint_text(words)  # type: ignore[arg-type]
        return None


def _strings(source: str) -> Iterator[str]:
    for statement in statements(source):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
