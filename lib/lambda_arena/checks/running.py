"""Run one check against the student's code, and turn whatever goes wrong into a report."""

import linecache
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from time import process_time
from types import CodeType, FrameType

from lambda_arena.checks import tally, verdicts
from lambda_arena.checks.cells import left_behind
from lambda_arena.checks.claims import ledger
from lambda_arena.checks.failure import (
    REPORT_MIME,
    CellNotRun,
    CheckFailed,
    Hint,
    NotStarted,
    Report,
)
from lambda_arena.checks.test import Test, show
from lambda_arena.guard.clock import EndlessLoop
from lambda_arena.guard.grading import under_grading
from lambda_arena.guard.outputs import describe
from lambda_arena.guard.patching import profiled
from lambda_arena.guard.supervision import InputAsked, supervised
from lambda_arena.text.mistakes import MISTAKES

CheckFunction = Callable[[Test], object]
ErrorHints = Mapping[type[BaseException], Hint]

SHOWN_PRINTED_LINES = 12

ERROR_HINTS: ErrorHints = {
    EndlessLoop: "endless-loop",
    MemoryError: "endless-loop",
    RecursionError: "calls-itself",
    InputAsked: "asks-for-input",
    SystemExit: "exits",
    SyntaxError: "typing-slip",
    UnboundLocalError: "missing-global",
    NameError: "unknown-name",
    AttributeError: "unknown-attribute",
    LookupError: "no-such-item",
    TypeError: "wrong-kind-of-value",
    BaseException: "crash",
}


def check(
    target: str, errors: ErrorHints | None = None, seconds: float | None = None
) -> Callable[[CheckFunction], None]:
    """Run the decorated function at once, as a check of `target`, such as "Character.heal".

    `errors` maps exceptions that this check provokes to their hints, and `seconds` is its CPU time.
    """
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise ValueError(f"seconds must be a number above 0, not {seconds!r}")

    def run(function: CheckFunction) -> None:
        started = process_time()
        attempt = Attempt(target, function, errors or {}, seconds, ledger.lends)
        lent = ledger.lends and attempt.test.asked_for_stand_ins
        if attempt.failure and lent:
            unaided = Attempt(target, function, errors or {}, seconds, use_stand_ins=False)
            attempt = attempt if unaided.failure else unaided
        for line in attempt.printed.splitlines()[:SHOWN_PRINTED_LINES]:
            print(f"  │ {line}")
        tally.record(target, function, attempt.failure)
        ledger.enter(target, function.__name__, attempt.test.claims, lent, process_time() - started)
        if attempt.failure:
            _tell_grader(attempt.failure.report)
            raise attempt.failure from None
        print(f"✓ {verdicts.PASSED} · {target}")

    return run


class Attempt:
    """One run of a check. It traces the student's functions, to show their last call and line."""

    def __init__(
        self,
        target: str,
        function: CheckFunction,
        errors: ErrorHints,
        seconds: float | None,
        use_stand_ins: bool,
    ) -> None:
        self._target = target
        self._function = function
        self._errors = errors
        self._depth = 0
        self._call: tuple[CodeType, dict[str, object]] | None = None
        self._line: tuple[str, int] | None = None
        self._borrowed = False
        self._left_behind = left_behind(target)

        error = None
        with ExitStack() as undo, supervised(function.__globals__, target, seconds) as printed:
            self.test = Test(function.__globals__, undo, use_stand_ins)
            try:
                if not self._left_behind:
                    with profiled(self._trace):
                        function(self.test)
            except KeyboardInterrupt:
                raise
            except BaseException as raised:
                error = raised
        self.printed = printed.text
        self.failure = self._explain(error)

    def _is_students(self, frame: FrameType) -> bool:
        return (
            frame.f_globals is self._function.__globals__
            and frame.f_code.co_qualname.partition(".")[0] != self._function.__name__
        )

    def _trace(self, frame: FrameType, event: str, value: object) -> None:
        if event == "call":
            if self._is_students(frame):
                self._depth += 1
                self._left_behind = self._left_behind or left_behind(frame.f_code.co_qualname)
                if self._depth == 1 and frame.f_code.co_name != "__init__":
                    self._call = (frame.f_code, dict(frame.f_locals))
            elif frame.f_code.co_qualname == self._target:
                self._borrowed |= str(frame.f_globals.get("__name__")).startswith("lambda_arena")
        elif event == "return" and self._is_students(frame):
            self._depth -= 1
            if self._call and self._call[0] is frame.f_code:
                self._line = (frame.f_code.co_filename, frame.f_lineno)

    def _explain(self, error: BaseException | None) -> CheckFailed | None:
        failure: CheckFailed
        if self._left_behind:
            return CellNotRun(Report(target=self._target, note=self._left_behind))
        if self._borrowed:
            failure = CheckFailed(Report(hint="borrowed-answer"))
        elif isinstance(error, CheckFailed):
            failure = CheckFailed(error.report)
        elif error is not None:
            failure = self._explain_crash(error)
        elif self.test.claims:
            return None
        else:
            raise ValueError(f"the check {self._function.__name__} compares nothing")
        report = failure.report
        report.update(
            {
                "target": self._target,
                "check": self._function.__name__,
                "claim": self._function.__doc__ or "",
            }
        )
        if self._call and not isinstance(failure, NotStarted):
            code, values = self._call
            names = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
            arguments = ", ".join(_brief(values.get(name)) for name in names)
            report["call"] = f"{code.co_name}({arguments})"
            if report.get("checked", "").endswith(report["call"]):
                report["call"] = report.pop("checked")
        if self._line and (line := linecache.getline(*self._line).strip()):
            report.update({"line_number": self._line[1], "line": line})
        return failure

    def _explain_crash(self, error: BaseException) -> CheckFailed:
        places = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if self._is_students(frame) and line
        ]
        self._line = places[-1] if places else None
        if isinstance(error, NotImplementedError):
            return NotStarted(Report(hint="not-started"))
        described = describe(error)
        if isinstance(error, SyntaxError) and not error.filename:  # grading set this function aside
            self._call = self._line = None
        hints = [
            hint
            for table in (self._errors if places else {}, ERROR_HINTS)
            for kind, hint in table.items()
            if isinstance(error, kind)
        ]
        report = Report(error=described[:300])
        if isinstance(error, NameError | AttributeError) and not places:
            if error.name in self._target.split("."):
                hints.insert(0, "not-defined")
                if typed := self._misspelling(error):
                    hints.insert(0, "misspelt-name")
                    report["note"] = verdicts.MISSPELT.format(typed=typed, wanted=error.name)
        else:
            hints[:0] = MISTAKES.explaining(described)
        return CheckFailed(report | {"hint": hints[0]})

    def _misspelling(self, error: NameError | AttributeError) -> str | None:
        """A name of the student's that differs from the missing one by capitals or underscores."""
        names = dir(error.obj) if isinstance(error, AttributeError) else self._function.__globals__
        wanted = str(error.name).replace("_", "").lower()
        return next((name for name in names if name.replace("_", "").lower() == wanted), None)


def _brief(value: object) -> str:
    name = getattr(value, "name", None)
    return f"<{name}>" if isinstance(name, str) else show(value)


def _tell_grader(report: Report) -> None:
    """Leave the report as data in the graded notebook, for feedback to read."""
    if under_grading() and "IPython" in sys.modules:
        from IPython.display import publish_display_data

        publish_display_data({REPORT_MIME: report, "text/plain": f"Failed: {report['check']}"})
