"""A test cell, compiled to be sent to a student's process, and the verdict on what comes back."""

import ast
import marshal
from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import CO_COROUTINE
from typing import Any, NamedTuple, Self

from lambda_arena.checks import REPORT_MIME, CheckFailed, Report
from lambda_arena.checks.plain import Advice
from lambda_arena.engine.read.plain_tests import watch_comparisons
from lambda_arena.engine.read.syntax import check_call, compile_cell, is_check
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.engine.run.running import Job
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import RECORD_MIME, Output, data_of, error_of, error_output, raised


class CheckRecord(NamedTuple):
    """What a student's process said of one check."""

    name: str
    claims: list[tuple[int, Any]]  # each sealed comparison's key, and the value that it met
    used_stand_ins: bool
    seconds: float


@dataclass
class Record:
    """What a student's process said of one test cell."""

    checks: list[CheckRecord]
    error: Output | None
    result: str | None  # the `repr` of the cell's last expression
    hints: list[Any]  # all that the checks offered, if a build has asked

    @classmethod
    def among(cls, outputs: list[Output]) -> Self | None:
        """Find it in a cell's outputs. None unless there is just one, of the right shape."""
        try:
            (raw,) = data_of(outputs, RECORD_MIME)
            return cls(
                list(map(_check_record, raw["checks"])),
                _error(raw["error"]) if raw["error"] else None,
                None if raw["result"] is None else str(raw["result"]),
                list(raw.get("hints", [])),
            )
        except (LookupError, TypeError, ValueError, OverflowError):
            return None


def _check_record(raw: Any) -> CheckRecord:
    claims = [(int(key), claim) for key, claim in raw["claims"]]
    used_stand_ins, seconds = bool(raw["used_stand_ins"]), float(raw["seconds"])
    return CheckRecord(str(raw["name"]), claims, used_stand_ins, seconds)


def _error(raw: Any) -> Output:
    return error_output(str(raw["ename"]), str(raw["evalue"]), list(map(str, raw["traceback"])))


@dataclass
class Verdict:
    """How one cell went."""

    outputs: list[Output]  # as nbgrader would have them, so a failure is an error
    record: Record | None = None
    is_silent: bool = False  # it did not report as it should, which honest work never causes
    failed_hidden_check: CheckRecord | None = None
    advice: Advice = field(default_factory=Advice)  # it stands only if the run was told this
    own_types: list[str] = field(
        default_factory=list
    )  # of objects that only the process could judge


@dataclass(eq=False)
class PreparedTest:
    """A test cell that is ready to run. The grader has a subclass for sealed ones."""

    slot: Slot
    job: Job
    checks: list[str] = field(default_factory=list)  # the names of those that must report
    leaves_nothing: bool = False  # it sets no variable, so no later cell can need it
    advice: Advice = field(default_factory=Advice)  # what its first run is told

    def judge(self, outputs: list[Output]) -> Verdict:
        """Turn what the cell sent back into what a notebook would show. Silence is a failure."""
        record = Record.among(outputs)
        # A result that the process displayed must not pass for partial credit.
        shown = [
            each
            for each in outputs
            if each["output_type"] != "execute_result" and RECORD_MIME not in each.get("data", {})
        ]
        if record and record.error:
            return Verdict([*shown, record.error], record)
        if error_of(shown):  # the process was stopped
            return Verdict(shown, record)
        if record is None or not {*self.checks} <= {check.name for check in record.checks}:
            return self.silence()
        if record.result is not None:
            result = {"data": {"text/plain": record.result}, "metadata": {}}
            shown.append({"output_type": "execute_result", "execution_count": None, **result})
        return Verdict(shown, record)

    def silence(self) -> Verdict:
        """The verdict on a cell that left out some of its record."""
        report = Report(target=self.slot.method, check="", hint="no-report")
        return Verdict([report_output(report), raised(CheckFailed(report))], is_silent=True)


def report_output(report: Report) -> Output:
    """A failed check's report, as an output that feedback can read from the graded notebook."""
    data = {REPORT_MIME: report, "text/plain": f"Failed: {report.get('check', '')}"}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def filename_of(slot: Slot) -> str:
    """What tracebacks call a test cell."""
    return f"<test {slot.name}>"


def job_for(
    template: Template,
    slot: Slot,
    tree: ast.Module,
    source: str,
    limits: Limits,
    hidden_files: Mapping[str, bytes] | None = None,
) -> Job:
    """Compile a test cell here, so that the student's process neither spends that time nor has a say.

    `source` is what tracebacks may quote.
    """
    watch_comparisons(tree, template.answer_names)
    try:
        parts = compile_cell(tree, filename_of(slot))
    except SyntaxError:  # such as a stray `return`: it fails, and Python says why
        return Job(source)
    waits = any(part.co_flags & CO_COROUTINE for part in parts)
    # Twice, as a check with stand-ins may be tried without them too.
    spare_seconds = sum(2 * _seconds_for(node, limits) for node in tree.body if is_check(node))
    has_checks = template.uses_library and any(map(is_check, tree.body))
    plain = ("", []) if has_checks else (slot.method, sorted(template.answer_names))
    payload = _packed((parts, source, dict(hidden_files or {}), *plain))
    return Job(source, payload, waits, spare_seconds)


def _seconds_for(check: ast.FunctionDef, limits: Limits) -> float:
    call = check_call(check)
    assert call
    match [each.value for each in call.keywords if each.arg == "seconds"] + call.args[2:3]:
        case []:
            return limits.check_seconds
        case [ast.Constant(int(seconds) | float(seconds))]:
            return seconds
    return limits.wall_seconds


def _packed(parts: tuple[Any, ...]) -> bytes:
    """Marshal them the same way every time: version 2 of the format has no back references."""
    try:
        return marshal.dumps(parts, 2)
    except ValueError:  # nor the slices that Python 3.14 compiles; a fresh copy shares nothing
        return marshal.dumps(marshal.loads(marshal.dumps(parts)))
