"""Run one check against the student's code, and turn whatever goes wrong into a report."""

import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from time import process_time
from types import FrameType

from lambda_arena.checks import tally, verdicts
from lambda_arena.checks.asserts import assert_report, has_assert
from lambda_arena.checks.cells import left_behind
from lambda_arena.checks.claims import NO_SITE, ledger
from lambda_arena.checks.failure import (
    REPORT_MIME,
    CellNotRun,
    CheckFailed,
    FaultyCheck,
    Hint,
    NotStarted,
    Report,
)
from lambda_arena.checks.shortcuts import LOOPS, Shortcuts, name_of, refuse_idle
from lambda_arena.checks.showing import show
from lambda_arena.checks.test import Test, is_exception
from lambda_arena.diagnosis import Trail, diagnose
from lambda_arena.diagnosis.source import Place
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
    RecursionError: "endless-calls",
    InputAsked: "asks-for-input",
    SystemExit: "exits",
    SyntaxError: "typing-slip",
    NameError: "unknown-name",
    AttributeError: "unknown-attribute",
    LookupError: "no-such-item",
    FileNotFoundError: "no-such-file",
    ZeroDivisionError: "divides-by-zero",
    TypeError: "wrong-kind-of-value",
    BaseException: "crash",
}


def check(
    target: str,
    errors: ErrorHints | None = None,
    seconds: float | None = None,
    forbid: Iterable[object] = (),
) -> Callable[[CheckFunction], None]:
    """Run the decorated function at once, as a check of `target`, such as "Character.heal".

    `errors` maps exceptions that this check provokes to their hints, and `seconds` is its CPU time.
    `forbid` lists functions or modules that the answer must do without.
    """
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise FaultyCheck(f"seconds must be a number above 0, not {seconds!r}")
    if not isinstance(target, str):
        raise FaultyCheck('write @check("name"), with the name of what it checks')
    shortcuts = forbid if isinstance(forbid, list | tuple | set) else [forbid]
    forbidden = [name_of(each) for each in shortcuts]
    if ledger.is_building and not all(map(is_exception, errors or {})):
        raise FaultyCheck("the keys of errors are exceptions, such as KeyError, with no quotes")
    ledger.offer(*(errors or {}).values())

    def run(function: CheckFunction) -> None:
        if forbidden and ledger.is_building:
            refuse_idle(shortcuts, target, function.__globals__)
        started = process_time()
        attempt = Attempt(target, function, errors or {}, seconds, ledger.lends, forbidden)
        lent = ledger.lends and attempt.test.asked_for_stand_ins
        if attempt.failure and lent:
            unaided = Attempt(target, function, errors or {}, seconds, False, forbidden)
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
    """One run of a check. It keeps a trail of the student's functions, to explain a failure."""

    def __init__(
        self,
        target: str,
        function: CheckFunction,
        errors: ErrorHints,
        seconds: float | None,
        use_stand_ins: bool,
        forbidden: Iterable[str] = (),
    ) -> None:
        self._target = target
        self._function = function
        self._errors = errors
        self._trail = Trail(self._is_students)
        self._shortcuts = Shortcuts(forbidden, target, function.__globals__, self._is_students)
        self._borrowed = False
        self._left_behind = left_behind(target)

        error = None
        with ExitStack() as undo, supervised(function.__globals__, target, seconds) as printed:
            self.test = Test(function.__globals__, undo, use_stand_ins)
            try:
                if not self._left_behind:
                    with profiled(self._trace_shortcuts if forbidden else self._trace):
                        function(self.test)
            except (KeyboardInterrupt, FaultyCheck):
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
            if self._trail.enter(frame):
                self._left_behind = self._left_behind or left_behind(frame.f_code.co_qualname)
            elif frame.f_code.co_qualname == self._target:
                self._borrowed |= str(frame.f_globals.get("__name__")).startswith("lambda_arena")
        elif event == "return" and frame.f_globals is self._function.__globals__:
            self._trail.leave(frame, value)

    def _trace_shortcuts(self, frame: FrameType, event: str, value: object) -> None:
        self._trace(frame, event, value)
        self._shortcuts.notice(frame, event, value)

    def _explain(self, error: BaseException | None) -> CheckFailed | None:
        if self._left_behind:
            return CellNotRun(Report(target=self._target, note=self._left_behind))
        if error is None and not self._borrowed and not self._shortcuts.taken:
            if not self.test.claims:
                if not has_assert(self._function.__code__, self._function.__globals__):
                    raise FaultyCheck(f"the check {self._function.__name__} compares nothing")
                self.test._claim(True, NO_SITE)
            return None
        report = Report(
            target=self._target, check=self._function.__name__, claim=self._function.__doc__ or ""
        )
        if self._shortcuts.taken:
            name, where = self._shortcuts.taken
            note = (verdicts.FORBIDDEN_LOOP if name in LOOPS else verdicts.FORBIDDEN).format(
                name=name
            )
            return CheckFailed(report | Report(hint="forbidden", note=note) | _line_of(where))
        if self._borrowed or error is None:
            return CheckFailed(report | {"hint": "borrowed-answer"})
        frames = self._trail.frames_of(error)
        if isinstance(error, RecursionError):  # the last call may never have left its `def` line
            frames = [(f, n) for f, n in frames if n != f.f_code.co_firstlineno] or frames
        place = Place(frames[-1][0].f_code, frames[-1][1]) if frames else None
        if isinstance(error, NotImplementedError):
            return NotStarted(report | {"hint": "not-started"} | _line_of(place))
        if isinstance(error, SyntaxError) and not error.filename:  # grading set this function aside
            return CheckFailed(report | self._crash_report(error, in_their_code=True))
        if isinstance(error, CheckFailed):
            report = error.report | report
            is_wrong_type = report.get("hint") in ("float-result", "wrong-type", "missing-return")
            place = self._trail.origin(self.test.mismatch, report.get("checked", ""), is_wrong_type)
        elif isinstance(error, AssertionError) and not self._is_in_answer(frames):
            report, place = report | assert_report(error), None
            if isinstance(words := report["hint"], str) and words not in MISTAKES:
                report["note"] = words, ""  # feedback shows only a hint that is spelt out
            call = self._trail.outer_call
            if not frames and call and report.get("checked", "").count(f"{call[0].co_name}(") == 1:
                report["actual"] = show(self._trail.last_result)
        else:
            report |= self._crash_report(error, in_their_code=bool(frames)) | self.test.instead_of
            if self.test.instead_of and not isinstance(error, NameError | SyntaxError):
                report["hint"] = "other-exception"
            elif not frames and (hint := self._unusable_result(error)):
                report |= Report(hint=hint, actual=show(self._trail.last_result))
                place = self._trail.origin(self._trail.last_result, "", is_wrong_type=True)
        if finding := diagnose(self._trail, error):
            report["hint"], report["note"], place = finding.hint, finding.words, finding.place
        if self._trail.outer_call:
            code, arguments = self._trail.outer_call
            report["call"] = f"{code.co_name}({', '.join(map(_brief, arguments))})"
            if report.get("checked", "").endswith(report["call"]):
                report["call"] = report.pop("checked")
        return CheckFailed(report | _line_of(place))

    def _unusable_result(self, error: BaseException) -> Hint | None:
        """The check itself stumbled over what the answer returned, as `f()[0]` does over None."""
        result, words = self._trail.last_result, str(error)
        if not self._trail.outer_call:
            return None
        if isinstance(error, TypeError) and f"'{type(result).__name__}'" in words:
            return "missing-return" if result is None else "wrong-type"
        return "wrong-type" if isinstance(error, ValueError) and "truth value" in words else None

    def _is_in_answer(self, frames: list[tuple[FrameType, int]]) -> bool:
        """An author's helper shares the student's globals, but fails outside the target."""
        answer = self._target.partition(".")[0]
        return any(frame.f_code.co_qualname.partition(".")[0] == answer for frame, _ in frames)

    def _crash_report(self, error: BaseException, in_their_code: bool) -> Report:
        described = describe(error)[:300]
        is_ours = getattr(error, "name", None) in self._target.split(".") and not in_their_code
        if isinstance(error, NameError | AttributeError) and is_ours:
            if typed := self._misspelling(error):
                note = verdicts.MISSPELT.format(typed=typed, wanted=error.name)
                return Report(error=described, hint="misspelt-name", note=note)
            return Report(error=described, hint="not-defined")
        hints: list[Hint] = [*MISTAKES.explaining(described)]
        if in_their_code:
            hints += [hint for kind, hint in self._errors.items() if isinstance(error, kind)]
            if isinstance(error, LookupError | ValueError) and _was_raised_by_us(error):
                hints.append("bad-argument")
        hints += [hint for kind, hint in ERROR_HINTS.items() if isinstance(error, kind)]
        return Report(error=described, hint=hints[0])

    def _misspelling(self, error: NameError | AttributeError) -> str | None:
        """A name of the student's that differs from the missing one by capitals or underscores."""
        names = dir(error.obj) if isinstance(error, AttributeError) else self._function.__globals__
        wanted = str(error.name).replace("_", "").lower()
        return next((name for name in names if name.replace("_", "").lower() == wanted), None)


def _was_raised_by_us(error: BaseException) -> bool:
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    return str(frame.f_globals.get("__name__")).startswith("lambda_arena")


def _line_of(place: Place | None) -> Report:
    return Report(line_number=place.number, line=place.line) if place and place.line else Report()


def _brief(value: object) -> str:
    name = getattr(value, "name", None)
    return f"<{name}>" if isinstance(name, str) else show(value)


def _tell_grader(report: Report) -> None:
    """Leave the report as data in the graded notebook, for feedback to read."""
    if under_grading() and "IPython" in sys.modules:
        from IPython.display import publish_display_data

        publish_display_data({REPORT_MIME: report, "text/plain": f"Failed: {report['check']}"})
