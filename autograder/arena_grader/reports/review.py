"""What a graded notebook shows, method by method, with hidden tests kept hidden.

Values and lines are taken only from a process that never held a hidden test. From any other, as
when stock nbgrader did the grading, all that passes is the author's hint, the kind of error,
and a message that stands in a visible assert.
"""

import ast
import builtins
import json
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena_grader.course import regions
from arena_grader.gradebook.freshness import notebooks_digest
from arena_grader.gradebook.standings import Standing
from arena_grader.grading.calls import given_variables, written_hints
from arena_grader.reports.titles import cell_titles
from lambda_arena.checks import REPORT_MIME
from lambda_arena.checks.failure import hint_text
from lambda_arena.engine import (
    Cell,
    Slot,
    Template,
    cell_from,
    notes,
    parse_cell,
    statements,
    unpacked,
)
from lambda_arena.guard.outputs import CURVES_MIME, Output, data_of, error_of
from lambda_arena.text import Text
from lambda_arena.text.mistakes import MISTAKES

_FRAME = re.compile(r"line \d+, in .*\n\s*(.+)")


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
    title: Text | None = None  # where the name is an id that nbgrader made up
    by_hand: bool = False  # a person marked a cell that no test had
    changed_by: float = 0  # what a person added to the tests' marks, or took from them
    is_changed: bool = False
    extra_credit: float = 0  # counted in `earned`
    has_partial_credit: bool = False  # from a test
    is_blank: bool = False  # a manual answer that scored 0 for being left as it came


@dataclass
class Review:
    methods: list[Method]
    code: list[Cell]  # all that the student wrote
    comments: list[tuple[str, str]]
    curves: list[Any]
    outputs: dict[Cell, list[Output]] = field(default_factory=dict)  # of manual answers in `code`
    is_sealed: bool = False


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
        self.titles = cell_titles(template)
        self._public = {name for slot in template.slots if not slot.is_test for name in slot.binds}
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
        self._written_hints = [
            hint for tree in trees for hint in written_hints(tree, given_variables(template))
        ]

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
            method.title = self.titles.get(slot.method)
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
            if slot.is_test and earned - extra < possible:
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
            {
                cell: unpacked(each.get("outputs", []))
                for cell, each in zip(cells, raw, strict=True)
                if is_sealed and cell in code
            },
            is_sealed,
        )

    def _failure(self, slot: Slot, outputs: list[Any], is_sealed: bool) -> Failure | None:
        error = error_of(outputs)
        if error is None:
            return None  # partial credit, or a manual score
        report: dict[str, Any] = next(data_of(outputs, REPORT_MIME), {})
        is_visible = str(report.get("check")) in self._visible[slot] or not slot.has_hidden_part
        hidden = bool(report.get("hidden")) or not is_visible
        failure = Failure(
            hidden,
            self._hint(report.get("hint"), is_sealed and not hidden)
            or notes.STOPS.get(error["ename"]),
        )
        if not report and (visible := _visible_error(slot, outputs, is_sealed)):
            failure.hidden = False
            failure.error, line = visible
            failure.details = {"checked": line} if line else {}
            return failure
        described = (
            str(report.get("error", "")) if report else f"{error['ename']}: {error['evalue']}"
        )
        if self._show_hidden or (is_sealed and report and not hidden):
            fields = ("claim", "call", "checked", "expected", "actual")
            failure.details = {key: str(report[key])[:300] for key in fields if report.get(key)}
            if not hidden and self._is_private(failure.details.get("checked", "")):
                del failure.details["checked"]
            if isinstance(note := report.get("note"), list) and len(note) == 2:
                failure.note = Text(str(note[0])[:500], str(note[1])[:500])
            failure.error, failure.line = described, str(report.get("line", ""))[:300]
            failure.test = slot.cell.source if hidden else ""
        elif isinstance(getattr(builtins, kind := described.partition(":")[0], None), type):
            failure.error = kind  # its message may quote a hidden input
        return failure

    def _is_private(self, checked: str) -> bool:
        """Whether it names only a check's own variables, which mean nothing away from the check."""
        nodes = [node for each in statements(checked) for node in ast.walk(each.node)]
        names = {node.id for node in nodes if isinstance(node, ast.Name)} - vars(builtins).keys()
        has_attribute = any(isinstance(node, ast.Attribute) for node in nodes)
        return bool(names) and not has_attribute and not names & self._public

    def _hint(self, hint: Any, is_sealed: bool) -> Text | None:
        words = tuple(map(str, hint)) if isinstance(hint, list) and len(hint) == 2 else str(hint)
        if isinstance(words, str) and words in self._template.hints:
            return self._template.hints[words]
        allowed = self._authors_words if is_sealed else self._shown_words
        is_authors = {*([words] if isinstance(words, str) else words)} <= allowed
        if hint and (words in MISTAKES or words in self._written_hints or is_authors):
            return hint_text(words)  # type: ignore[arg-type]
        return None


def _visible_error(slot: Slot, outputs: list[Output], is_sealed: bool) -> tuple[str, str] | None:
    """The error and the test's line, if a test with no report failed in its visible part."""
    error = error_of(outputs) or {}
    shown = error_of(unpacked(outputs)) if is_sealed else None
    # Another kind of error may only mean that the visible part cannot run by itself.
    if shown and shown.get("ename") == error["ename"]:
        frames = shown.get("traceback")
        quoted = _FRAME.findall("\n".join(map(str, frames))) if isinstance(frames, list) else []
        line = next((each for each in quoted if each in slot.shown), "")
        return f"{error['ename']}: {shown.get('evalue', '')}".strip(": ")[:1000], line[:300]
    # Otherwise the words must be the instructor's own, and not those of a hidden assert too.
    visible, every = (
        list(_asserts_saying(error["evalue"], source)) for source in (slot.shown, slot.cell.source)
    )
    if error["ename"] == "AssertionError" and visible and visible == every:
        return f"AssertionError: {error['evalue']}", visible[0] if len(visible) == 1 else ""
    return None


def _asserts_saying(message: str, source: str) -> Iterator[str]:
    for statement in statements(source):
        for node in ast.walk(statement.node):
            said = node.msg if isinstance(node, ast.Assert) else None
            if isinstance(said, ast.Constant) and said.value == message:
                yield ast.unparse(node)


def _strings(source: str) -> Iterator[str]:
    for statement in statements(source):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
