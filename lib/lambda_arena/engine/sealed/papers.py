"""A test cell as it is sent to a student's process, and the verdict on what comes back."""

import ast
import marshal
import re
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import CO_COROUTINE
from typing import Any

from lambda_arena.checks import REPORT_MIME, CheckFailed, Report
from lambda_arena.checks.claims import Claim
from lambda_arena.checks.failure import Hint
from lambda_arena.engine.run.running import Job
from lambda_arena.engine.sealed.foresight import Expectation
from lambda_arena.guard.outputs import RECORD_MIME, Output, data_of, error_of, raised
from lambda_arena.text import Text
from lambda_arena.text.mistakes import MISTAKES

# Beside the source notebook: the files that only hidden tests read. No handout holds them.
HIDDEN_FOLDER = "hidden/"
_ENDS_QUIETLY = re.compile(r";\s*(#.*\s*)*\Z")


def job_for(
    tree: ast.Module,
    name: str,
    source: str,
    spare_seconds: float = 0,
    with_source: bool = True,
    files: Mapping[str, bytes] | None = None,
) -> Job:
    """Compiled here, so that the student's process neither spends that time nor has a say."""
    body, last = tree.body, None
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    ast.fix_missing_locations(tree)
    if body and isinstance(final := body[-1], ast.Expr) and not _ENDS_QUIETLY.search(source):
        body, last = body[:-1], compile(ast.Expression(final.value), name, "eval", flags, True)
    code = compile(ast.Module(body, []), name, "exec", flags, True)
    waits = any(each.co_flags & CO_COROUTINE for each in filter(None, (code, last)))
    source = source if with_source else ""
    return Job(source, _packed((code, last, source, dict(files or {}))), waits, spare_seconds)


def _packed(parts: tuple[Any, ...]) -> bytes:
    """Back references would make the bytes differ from run to run. Version 2 has none."""
    try:
        return marshal.dumps(parts, 2)
    except ValueError:  # nor the slices that Python 3.14 compiles; a fresh copy shares nothing
        return marshal.dumps(marshal.loads(marshal.dumps(parts)))


@dataclass
class Record:
    """What a student's process said of one test cell."""

    checks: list[tuple[str, str, list[Claim]]]  # each one's target, name and claims
    error: Output | None
    result: str | None
    lent: bool
    slowest: float
    altered: bool
    hints: list[Any]  # all that were offered, if a build has asked

    @classmethod
    def among(cls, outputs: list[Output]) -> "Record | None":
        """None unless there is just one, of the right shape."""
        try:
            (raw,) = data_of(outputs, RECORD_MIME)
            checks = [
                (str(check["target"]), str(check["name"]), list(map(_claim, check["claims"])))
                for check in raw["checks"]
            ]
            return cls(
                checks,
                raw["error"] and _error(raw["error"]),
                None if raw["result"] is None else str(raw["result"]),
                any(check["lent"] for check in raw["checks"]),
                max((float(check["took"]) for check in raw["checks"]), default=0),
                bool(raw["altered"]),
                list(raw.get("hints", [])),
            )
        except (LookupError, TypeError, ValueError, OverflowError):
            return None


def _claim(raw: Any) -> Claim:
    site, kind, text, expected, *measure = raw
    return Claim(int(site), str(kind), str(text)[:1000], expected, "".join(measure))


def _error(raw: Any) -> Output:
    words = {"ename": str(raw["ename"]), "evalue": str(raw["evalue"])}
    return {"output_type": "error", **words, "traceback": list(map(str, raw["traceback"]))}


@dataclass
class Verdict:
    outputs: list[Output]  # as nbgrader would have them, so a failure is an error
    record: Record | None = None
    is_suspect: bool = False


@dataclass(eq=False)
class Paper:
    job: Job
    is_hidden: bool = False
    checks: list[tuple[str, str]] = field(default_factory=list)  # must all report: target, name
    expectations: dict[int, list[Expectation]] = field(default_factory=dict)  # by site
    checked: dict[int, str] = field(default_factory=dict)  # each site's expression
    hints: list[Hint] = field(default_factory=list)  # all that the author gave here
    named: Mapping[str, Text] = field(default_factory=dict)  # the problem's own hints
    is_sealed: bool = False  # some expected value is hidden, and stays with the grader

    def judge(self, outputs: list[Output]) -> Verdict:
        record = Record.among(outputs)
        report = next(data_of(outputs, REPORT_MIME), {})
        # A result that the process displayed must not pass for partial credit.
        kept = [
            each
            for each in outputs
            if each["output_type"] != "execute_result" and RECORD_MIME not in each.get("data", {})
        ]
        if self.is_hidden:
            kept = without_our_data(kept) if not self.checks else [*filter(None, [error_of(kept)])]
        if record is None:
            stopped = error_of(kept)
            return Verdict(
                kept if stopped else self._failed(Report(hint="no-report")), None, not stopped
            )
        if failure := self._first_failure(record):
            return Verdict(
                self._failed(failure),
                record,
                not self.is_hidden or failure.get("hint") == "no-report",
            )
        if record.error and self.is_hidden and report:
            return Verdict(self._failed(self._vetted(report, record)), record)
        if record.error:
            return Verdict([*kept, record.error], record)
        if record.result is not None and not error_of(kept):
            kept.append(
                _data("execute_result", {"text/plain": record.result}) | {"execution_count": None}
            )
        return Verdict(kept, record)

    def _first_failure(self, record: Record) -> Report | None:
        waiting = {site: deque(runs) for site, runs in self.expectations.items()}
        for index, (*_, claims) in enumerate(record.checks):
            if not claims and not record.error:
                return Report(hint="no-report")
            for claim in claims:
                if claim.expected not in (None, claim.text) or waiting.get(claim.site) == deque():
                    return Report(hint="no-report")
                if claim.site in waiting and not (wanted := waiting[claim.site].popleft()).accepts(
                    claim
                ):
                    return self._mismatch(index, claim, wanted)
        reported = iter(name for _, name, _ in record.checks)
        is_complete = all(name in reported for _, name in self.checks) and not any(waiting.values())
        return None if is_complete or record.error else Report(hint="no-report")

    def _mismatch(self, index: int, claim: Claim, wanted: Expectation) -> Report:
        report = self._about(index) | Report(actual=claim.text, checked=self.checked[claim.site])
        report["expected"] = (
            wanted.value.text if wanted.value else " … ".join(map(str, wanted.bounds or ()))
        )
        if hint := wanted.hint_for(claim):
            report["hint"] = hint
        return report

    def _vetted(self, raw: dict[str, Any], record: Record) -> Report:
        """A report from a process that has held hidden text. Its hint must be one of the author's."""
        report = self._about(len(record.checks) - 1)
        for key in ("call", "checked", "expected", "actual", "error"):
            if key in raw:
                report[key] = str(raw[key])[:300]
        hint = tuple(raw["hint"]) if isinstance(raw.get("hint"), list) else raw.get("hint")
        if hint in self.hints or (
            isinstance(hint, str) and (hint in self.named or hint in MISTAKES)
        ):
            report["hint"] = hint
        return report

    def _about(self, index: int) -> Report:
        target, name = self.checks[min(index, len(self.checks) - 1)] if self.checks else ("", "")
        return Report(target=target, check=name)

    def _failed(self, report: Report) -> list[Output]:
        report = self._about(0) | report | Report(hidden=self.is_hidden)
        shown = _data(
            "display_data", {REPORT_MIME: report, "text/plain": f"Failed: {report['check']}"}
        )
        hint = report.get("hint")
        worded = (
            Report(hint=self.named[hint])
            if isinstance(hint, str) and hint in self.named
            else Report()
        )
        return [shown, raised(CheckFailed(report | worded))]


def without_our_data(outputs: list[Output]) -> list[Output]:
    """Pages show reports and curves, so none is taken from a process that has held hidden text."""
    return [o for o in outputs if not any("vnd.lambda-arena" in mime for mime in o.get("data", {}))]


def _data(kind: str, data: dict[str, Any]) -> Output:
    return {"output_type": kind, "data": data, "metadata": {}}
