"""Record a run line by line: each call, line, return and error, with the variables at that moment."""

import sys
from collections import deque
from collections.abc import Callable
from itertools import count
from time import perf_counter
from types import CodeType, FrameType
from typing import Any, NamedTuple, Self

from lambda_arena.diagnosis.snapshots import Ref, Snapshots, Values, is_data
from lambda_arena.diagnosis.source import Place
from lambda_arena.diagnosis.trail import arguments_of
from lambda_arena.guard.browser import SLOWNESS

MOST_STEPS = 300  # of one call, with all that it calls
MOST_CALLS = 4  # the latest are kept
# Recording counts towards a check's time, and must not use up that of right work.
MOST_SECONDS = 0.15 * SLOWNESS
SHOWN_SCOPES = 3

Tracer = Callable[[FrameType, str, Any], Any]


class Scope(NamedTuple):
    """The variables of one call that is under way. The globals have no title."""

    serial: int
    title: str
    variables: Values


class Step(NamedTuple):
    """One moment of a run."""

    event: str  # "call", "super", "line", "return" or "exception"
    code: CodeType
    depth: int  # how many recorded calls are under way
    place: Place | None  # the innermost line whose source may be shown
    detail: Any  # a call's arguments; the result, with its copy; or the error
    scopes: list[Scope]
    objects: dict[Ref, Values]


class Recorder:
    """Records the calls made in a `with` block. A long run is cut short, but goes on unrecorded.

    Frames that pass `has_lines` are followed line by line. Of those that pass `is_called`, only the
    call and its result are noted, so that their source stays out of sight. `begins` may narrow
    down which calls are worth recording, with all that they call.
    """

    def __init__(
        self,
        has_lines: Callable[[FrameType], bool],
        is_called: Callable[[FrameType], bool],
        begins: Callable[[FrameType], bool] = lambda _: True,
        most_calls: int | None = MOST_CALLS,
    ) -> None:
        self.calls: deque[list[Step]] = deque(maxlen=most_calls)
        self.is_cut = False
        self._has_lines, self._is_called, self._begins = has_lines, is_called, begins
        self._snapshots, self._serials = Snapshots(), count(1)
        self._open: dict[FrameType, tuple[int, Tracer | None]] = {}
        self._raising: FrameType | None = None
        self._seconds = 0.0

    def __enter__(self) -> Self:
        # The time guard may be tracing too, so it hears of every event that we do.
        self._earlier: Any = sys.gettrace()
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def follow(self, frame: FrameType) -> None:
        """Also record the lines of a frame that is running already."""
        self.calls.append([])
        self._open[frame] = next(self._serials), frame.f_trace
        frame.f_trace = self._on_event

    def _stop(self) -> None:
        if sys.gettrace() == self._on_call:
            sys.settrace(self._earlier)
        for frame, (_, theirs) in self._open.items():
            if frame.f_trace == self._on_event:
                frame.f_trace = theirs
        self._open.clear()

    def _on_call(self, frame: FrameType, event: str, value: object) -> Any:
        theirs = self._earlier and self._earlier(frame, event, value)
        is_followed = self._has_lines(frame) or self._is_called(frame)
        if self.is_cut or not is_followed or frame.f_code.co_name.startswith("<"):
            return theirs
        if not self._open:
            if not self._begins(frame):
                return theirs
            self.calls.append([])
        self._open[frame] = next(self._serials), theirs
        self._note("super" if _is_from_override(frame) else "call", frame, None)
        return theirs if self.is_cut else self._on_event

    def _on_event(self, frame: FrameType, event: str, value: Any) -> None:
        _, theirs = self._open.get(frame, (0, None))
        if event == "exception" and not issubclass(value[0], StopIteration):
            self._raising = frame
            if isinstance(value[1], Exception):  # the time guard's own is no step of theirs
                self._note(event, frame, value[1])
        elif event == "line":
            self._raising = None
            if self._has_lines(frame):
                self._note(event, frame, None)
        elif event == "return":
            if self._raising is not frame:
                self._note(event, frame, value)
            self._open.pop(frame, None)
        if theirs:
            theirs(frame, event, value)

    def _note(self, event: str, frame: FrameType, detail: object) -> None:
        if frame not in self._open:
            return
        if len(self.calls[-1]) >= MOST_STEPS or self._seconds > MOST_SECONDS:
            self.is_cut = True
            self._stop()
            return
        started, frames = perf_counter(), list(self._open)
        scopes = self._scopes(frames)
        values = [value for scope in reversed(scopes) for value in scope.variables.values()]
        if event in ("call", "super"):
            detail = arguments_of(frame)
        elif event == "return":
            detail = detail, self._snapshots.value(detail)
            values.append(detail[1])
        shown = next(filter(self._has_lines, reversed(frames)), None)
        place = Place(shown.f_code, shown.f_lineno) if shown else None
        objects = self._snapshots.objects(values)
        self.calls[-1].append(
            Step(event, frame.f_code, len(frames), place, detail, scopes, objects)
        )
        self._seconds += perf_counter() - started

    def _scopes(self, frames: list[FrameType]) -> list[Scope]:
        """The globals that the open calls name, and the variables of the innermost calls."""
        used = {
            name: frame.f_globals[name]
            for frame in filter(self._has_lines, frames[:1] + frames[-SHOWN_SCOPES:])
            for name in frame.f_code.co_names
            if name in frame.f_globals and is_data(frame.f_globals[name])
        }
        scopes = [Scope(0, "", self._snapshots.values(used))] if used else []
        for frame in frames[-SHOWN_SCOPES:]:
            code, local = frame.f_code, frame.f_locals
            if local is not frame.f_globals:
                names = local if self._has_lines(frame) else code.co_varnames[: code.co_argcount]
                variables = {n: local[n] for n in names if n in local and n != "__class__"}
                serial, _ = self._open[frame]
                scopes.append(Scope(serial, code.co_qualname, self._snapshots.values(variables)))
        return scopes


def is_given_method(frame: FrameType) -> bool:
    """Whether it runs a method that an object of the notebook's, or of the answers, has inherited."""
    code = frame.f_code
    if code.co_varnames[:1] != ("self",) or (code.co_name[0] == "_" and code.co_name != "__init__"):
        return False
    home = type(frame.f_locals.get("self")).__module__
    return home.startswith(("__main__", "lambda_arena.reference"))


def _is_from_override(frame: FrameType) -> bool:
    """Whether a method has called its parent's version on the same object, as `super()` does."""
    code, caller = frame.f_code, frame.f_back
    if not caller or caller.f_code is code or caller.f_code.co_name != code.co_name:
        return False
    return "self" in frame.f_locals and caller.f_locals.get("self") is frame.f_locals["self"]
