"""Turn the error that ended a check into a report: the call, the student's line, and a hint."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from types import FrameType

from lambda_arena.checks import verdicts
from lambda_arena.checks.asserts import assert_report
from lambda_arena.checks.failure import CheckFailed, Hint, NotStarted, Report
from lambda_arena.checks.logbook import logbook
from lambda_arena.checks.showing import show
from lambda_arena.checks.test import Test
from lambda_arena.diagnosis import Trail, diagnose
from lambda_arena.diagnosis.source import Place
from lambda_arena.guard.clock import EndlessLoop
from lambda_arena.guard.outputs import describe
from lambda_arena.guard.supervision import InputAsked
from lambda_arena.text.mistakes import MISTAKES

ErrorHints = Mapping[type[BaseException], Hint]

# The first that fits is shown.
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
_TYPE_HINTS = ("float-result", "wrong-type", "missing-return")


@dataclass
class Explainer:
    """What is known of a check that has failed."""

    target: str
    namespace: Mapping[str, object]
    errors: ErrorHints  # the author's hints for particular exceptions
    test: Test
    trail: Trail

    def failure(self, error: BaseException, about: Report) -> CheckFailed:
        """The exception to show the student. `about` says which check this is."""
        frames = self.trail.frames_of(error)
        if isinstance(error, RecursionError):  # the last call may never have left its `def` line
            frames = [(f, n) for f, n in frames if n != f.f_code.co_firstlineno] or frames
        place = Place(frames[-1][0].f_code, frames[-1][1]) if frames else None

        if isinstance(error, NotImplementedError):
            return NotStarted(about | Report(hint="not-started") | line_of(place))
        if isinstance(error, SyntaxError) and not error.filename:  # a repair set the function aside
            return CheckFailed(about | self._crash(error, in_their_code=True))
        if isinstance(error, CheckFailed):
            report = error.report | about
            is_wrong_type = report.get("hint") in _TYPE_HINTS
            place = self.trail.origin(self.test.mismatch, report.get("checked", ""), is_wrong_type)
        elif isinstance(error, AssertionError) and not self._is_in_answer(frames):
            report, place = about | self._failed_assert(error, in_helper=bool(frames)), None
        else:
            report = about | self._crash(error, in_their_code=bool(frames)) | self.test.instead_of
            if self.test.instead_of and not isinstance(error, NameError | SyntaxError):
                report["hint"] = "other-exception"
            elif not frames and (hint := self._unusable_result(error)):
                report |= Report(hint=hint, actual=show(self.trail.last_result))
                place = self.trail.origin(self.trail.last_result, "", is_wrong_type=True)

        if logbook.explains and (finding := diagnose(self.trail, error)):
            report["hint"], report["note"], place = finding.hint, finding.words, finding.place
        if self.trail.outer_call:
            code, arguments = self.trail.outer_call
            report["call"] = f"{code.co_name}({', '.join(map(_brief, arguments))})"
            if report.get("checked", "").endswith(report["call"]):
                report["call"] = report.pop("checked")
        return CheckFailed(report | line_of(place))

    def _is_in_answer(self, frames: list[tuple[FrameType, int]]) -> bool:
        """An author's helper shares the student's globals, but fails outside the target."""
        answer = self.target.partition(".")[0]
        return any(frame.f_code.co_qualname.partition(".")[0] == answer for frame, _ in frames)

    def _failed_assert(self, error: AssertionError, in_helper: bool) -> Report:
        report = assert_report(error)
        if isinstance(words := report["hint"], str) and words not in MISTAKES:
            report["note"] = words, ""  # feedback shows only a hint that is spelt out
        call = self.trail.outer_call
        if not in_helper and call and report.get("checked", "").count(f"{call[0].co_name}(") == 1:
            report["actual"] = show(self.trail.last_result)
        return report

    def _unusable_result(self, error: BaseException) -> Hint | None:
        """A hint if the check itself stumbled over the result, as `f()[0]` does over None."""
        result, words = self.trail.last_result, str(error)
        if not self.trail.outer_call:
            return None
        if isinstance(error, TypeError) and f"'{type(result).__name__}'" in words:
            return "missing-return" if result is None else "wrong-type"
        return "wrong-type" if isinstance(error, ValueError) and "truth value" in words else None

    def _crash(self, error: BaseException, in_their_code: bool) -> Report:
        described = describe(error)[:300]
        is_target = getattr(error, "name", None) in self.target.split(".") and not in_their_code
        if isinstance(error, NameError | AttributeError) and is_target:
            if typed := self._misspelling(error):
                note = verdicts.MISSPELT.format(typed=typed, wanted=error.name)
                return Report(error=described, hint="misspelt-name", note=note)
            return Report(error=described, hint="not-defined")
        hints: list[Hint] = [*MISTAKES.explaining(described)]
        if in_their_code:
            hints += [hint for kind, hint in self.errors.items() if isinstance(error, kind)]
            if isinstance(error, LookupError | ValueError) and _was_raised_by_us(error):
                hints.append("bad-argument")
        hints += [hint for kind, hint in ERROR_HINTS.items() if isinstance(error, kind)]
        return Report(error=described, hint=hints[0])

    def _misspelling(self, error: NameError | AttributeError) -> str | None:
        """A name of the student's that differs from the missing one by capitals or underscores."""
        names = dir(error.obj) if isinstance(error, AttributeError) else self.namespace
        wanted = str(error.name).replace("_", "").lower()
        return next((name for name in names if name.replace("_", "").lower() == wanted), None)


def line_of(place: Place | None) -> Report:
    """The part of a report that quotes the student's line, if that is known."""
    return Report(line_number=place.number, line=place.line) if place and place.line else Report()


def _was_raised_by_us(error: BaseException) -> bool:
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    return str(frame.f_globals.get("__name__")).startswith("lambda_arena")


def _brief(value: object) -> str:
    name = getattr(value, "name", None)
    return f"<{name}>" if isinstance(name, str) else show(value)
