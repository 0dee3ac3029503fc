"""`check`: run one check against the student's code, and raise if it fails."""

import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, nullcontext
from time import process_time
from types import FrameType

from lambda_arena.checks import tally, verdicts
from lambda_arena.checks.asserts import counts_on_asserts
from lambda_arena.checks.borrowing import is_borrowed
from lambda_arena.checks.cells import is_watching, left_behind, set_up_not_run
from lambda_arena.checks.explaining import ERROR_HINTS as ERROR_HINTS
from lambda_arena.checks.explaining import ErrorHints, Explainer, line_of
from lambda_arena.checks.failure import (
    REPORT_MIME,
    CellNotRun,
    CheckFailed,
    FaultyCheck,
    NotRunYet,
    Report,
)
from lambda_arena.checks.handout import owner
from lambda_arena.checks.logbook import logbook
from lambda_arena.checks.shortcuts import LOOPS, Shortcuts, name_of, refuse_idle
from lambda_arena.checks.test import Test, is_exception
from lambda_arena.diagnosis import Trail
from lambda_arena.diagnosis.steps import Recorder, is_given_method
from lambda_arena.guard.grading import under_grading
from lambda_arena.guard.patching import profiled
from lambda_arena.guard.supervision import supervised

CheckFunction = Callable[[Test], object]

SHOWN_PRINTED_LINES = 12
SHOWN_PRINTED_CHARACTERS = 2000
MOST_TRACED_EVENTS = 20_000  # tracing is slow, and must not use up the time of right work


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
    if logbook.is_building and not all(map(is_exception, errors or {})):
        raise FaultyCheck("the keys of errors are exceptions, such as KeyError, with no quotes")
    logbook.offer(*(errors or {}).values())

    def run(function: CheckFunction) -> None:
        if forbidden and logbook.is_building:
            refuse_idle(shortcuts, target, function.__globals__)
        use_stand_ins = function.__name__ not in logbook.without_stand_ins
        attempt = Attempt(target, function, errors or {}, seconds, use_stand_ins, forbidden)
        if attempt.failure and attempt.used_stand_ins:
            unaided = Attempt(target, function, errors or {}, seconds, False, forbidden)
            attempt = attempt if unaided.failure else unaided
        _announce(target, function, attempt)
        if attempt.failure:
            raise attempt.failure from None

    return run


class Attempt:
    """One run of a check. Afterwards, `failure` is what went wrong, or None."""

    def __init__(
        self,
        target: str,
        function: CheckFunction,
        errors: ErrorHints,
        seconds: float | None,
        use_stand_ins: bool,
        forbidden: Iterable[str] = (),
    ) -> None:
        self._target, self._function, self._errors = target, function, errors
        self._namespace = function.__globals__
        self._trail = Trail(self._is_students)
        self._events = 0
        self._shortcuts = None
        if forbidden:
            self._shortcuts = Shortcuts(forbidden, target, self._namespace, self._is_students)
        self._left_behind = left_behind(target)

        recorder = Recorder(self._is_students, is_given_method) if is_watching() else None

        error, started = None, process_time()
        with ExitStack() as undo, supervised(self._namespace, target, seconds) as printed:
            self.test = Test(self._namespace, undo, use_stand_ins)
            try:
                if self._left_behind:
                    pass
                elif logbook.explains or forbidden:
                    with recorder or nullcontext(), profiled(self._trace):
                        function(self.test)
                else:
                    function(self.test)
            except (KeyboardInterrupt, FaultyCheck):
                raise
            except BaseException as raised:
                error = raised
        self.seconds = process_time() - started
        self.printed = printed.text
        self.used_stand_ins = use_stand_ins and self.test.asked_for_stand_ins
        self.failure = self._failure(error)
        if recorder and error and type(self.failure) is CheckFailed:
            self._retell(self.failure, error, recorder)

    def _retell(self, failure: CheckFailed, error: BaseException, recorder: Recorder) -> None:
        """Add the session and the stepper. A grader needs neither, so it never imports them."""
        from lambda_arena.checks.session import session_of
        from lambda_arena.diagnosis.stepper import Stepper

        failure.session = session_of(self._function.__code__, error)
        failure.stepper, failure.printed = Stepper(recorder), self.printed

    def _is_students(self, frame: FrameType) -> bool:
        return (
            frame.f_globals is self._namespace
            and frame.f_code.co_qualname.partition(".")[0] != self._function.__name__
        )

    def _trace(self, frame: FrameType, event: str, value: object) -> None:
        """The profile hook: keep a trail of the student's calls, and watch for shortcuts."""
        if self._shortcuts:
            self._shortcuts.notice(frame, event, value)
        self._events += self._trail.is_inside
        if self._events > MOST_TRACED_EVENTS:
            self._trail.forget()  # half a trail would point at the wrong call
            if not self._shortcuts:
                sys.setprofile(None)
        elif event == "call" and self._trail.enter(frame):
            self._left_behind = self._left_behind or left_behind(frame.f_code.co_qualname)
        elif event == "return" and frame.f_globals is self._namespace:
            self._trail.leave(frame, value)

    def _is_too_early(self, error: NameError) -> bool:
        """Whether the name is missing for want of a given cell, and through no fault of the answer."""
        is_checks_own = not self._trail.frames_of(error) and error.name != owner(self._target)
        return bool(set_up_not_run()) or (is_checks_own and is_watching())

    def _failure(self, error: BaseException | None) -> CheckFailed | None:
        target, function = self._target, self._function
        if self._left_behind:
            return CellNotRun(Report(target=target, note=self._left_behind))
        about = Report(target=target, check=function.__name__, claim=function.__doc__ or "")
        if self._shortcuts and self._shortcuts.taken:
            name, place = self._shortcuts.taken
            words = verdicts.FORBIDDEN_LOOP if name in LOOPS else verdicts.FORBIDDEN
            forbidden = Report(hint="forbidden", note=words.format(name=name))
            return CheckFailed(about | forbidden | line_of(place))
        if is_borrowed(target, self._namespace):
            return CheckFailed(about | Report(hint="borrowed-answer"))
        if isinstance(error, NameError) and self._is_too_early(error):
            return NotRunYet(
                Report(target=target, note=verdicts.NEW_KERNEL.format(name=error.name))
            )
        if error is not None:
            explainer = Explainer(target, self._namespace, self._errors, self.test, self._trail)
            return explainer.failure(error, about)
        if self.test.has_compared or counts_on_asserts(function):
            return None
        if logbook.is_building:
            raise FaultyCheck(f"the check {function.__name__} compares nothing")
        return CheckFailed(about | Report(hint="nothing-compared"))


def _announce(target: str, function: CheckFunction, attempt: Attempt) -> None:
    """Tell the student, the progress table and any grader how the check went."""
    for line in attempt.printed[:SHOWN_PRINTED_CHARACTERS].splitlines()[:SHOWN_PRINTED_LINES]:
        print(f"  │ {line}")
    if logbook.explains:
        tally.record(target, function, attempt.failure)
    if logbook.checks is not None:
        logbook.checks.append(
            {
                "name": function.__name__,
                "claims": attempt.test.claims,
                "used_stand_ins": attempt.used_stand_ins,
                # Always of one length: see the grader's sandbox/addresses.py.
                "seconds": f"{attempt.seconds:09.4f}",
            }
        )
    if not attempt.failure:
        print(f"✓ {verdicts.PASSED} · {target}")
    elif under_grading() and "IPython" in sys.modules:
        from IPython.display import publish_display_data

        # Feedback reads this from the graded notebook, whichever grader made that.
        words = f"Failed: {function.__name__}"
        publish_display_data({REPORT_MIME: attempt.failure.report, "text/plain": words})
