"""Read why a test failed from its outputs, without giving away a hidden test.

Values and lines are taken only from a process that never held a hidden test. From any other, as
when stock nbgrader did the grading, all that passes is the author's hint, the kind of error,
and a message that stands in a visible assert.
"""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from arena_grader.course import regions
from arena_grader.grading.calls import given_variables, written_hints
from lambda_arena.checks import REPORT_MIME
from lambda_arena.checks.failure import hint_text
from lambda_arena.checks.plain import CHECK_NAME
from lambda_arena.engine import (
    Slot,
    Template,
    notes,
    parse_cell,
    statements,
    unpacked,
)
from lambda_arena.guard.outputs import Output, data_of, error_of
from lambda_arena.text import Text
from lambda_arena.text.mistakes import MISTAKES

_FRAME = re.compile(r"line \d+, in .*\n\s*(.+)")


@dataclass
class Failure:
    """What a student may be told about one failed test."""

    hidden: bool
    hint: Text | None = None
    error: str = ""
    line: str = ""
    details: dict[str, str] = field(default_factory=dict)  # claim, call, checked, expected, actual
    test: str = ""  # its source, if the instructor asked for that
    note: Text | None = None  # the hint, in words that fit this one student
    cell: str = ""  # the test's label
    check: str = ""  # the name of the function that failed, if that is a visible one


class FailureReader:
    """Reads the failures of one notebook's tests. `show_hidden` lifts the limits on what is shown."""

    def __init__(self, template: Template, show_hidden: bool) -> None:
        self._template, self._show_hidden = template, show_hidden
        self._public = {name for slot in template.slots if not slot.is_test for name in slot.binds}
        self._visible = {
            s: {name for name, _ in regions.functions(s.shown)} for s in template.tests
        }
        locked = [slot for slot in template.slots if slot.is_locked and slot.cell.kind == "code"]
        self._authors_words = {text for slot in locked for text in _strings(slot.cell.source)}
        # Any string of a hidden test could be passed off as a hint, by a process that has read it.
        self._shown_words = {text for slot in locked for text in _strings(slot.shown)}
        trees = filter(None, (parse_cell(slot.cell.source, "") for slot in locked))
        self._written_hints = [
            hint for tree in trees for hint in written_hints(tree, given_variables(template))
        ]

    def read(self, slot: Slot, outputs: list[Any], is_sealed: bool) -> Failure | None:
        """Return the failure in a test cell's outputs, or None if it raised no error.

        `is_sealed` says that our own grader wrote these outputs.
        """
        error = error_of(outputs)
        if error is None:
            return None  # partial credit, or a manual score
        report: dict[str, Any] = next(data_of(outputs, REPORT_MIME), {})
        if report.get("check") == CHECK_NAME and not is_sealed:
            report = {}
        visible = self._visible[slot] | {CHECK_NAME}
        is_visible = str(report.get("check")) in visible or not slot.has_hidden_part
        hidden = bool(report.get("hidden")) or not is_visible
        failure = Failure(
            hidden,
            self._hint(report.get("hint"), is_sealed and not hidden)
            or notes.STOPS.get(error["ename"]),
            cell=slot.name,
            check=str(report.get("check")) if str(report.get("check")) in visible else "",
        )
        if not report and (shown := _visible_error(slot, outputs, is_sealed)):
            failure.hidden = False
            failure.error, line = shown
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
        """The reported hint, if it is known to be the author's and not made up by student code."""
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
    """The asserts in the source whose message is this one."""
    for statement in statements(source):
        for node in ast.walk(statement.node):
            said = node.msg if isinstance(node, ast.Assert) else None
            if isinstance(said, ast.Constant) and said.value == message:
                yield ast.unparse(node)


def _strings(source: str) -> Iterator[str]:
    """Every string literal in the source."""
    for statement in statements(source):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
