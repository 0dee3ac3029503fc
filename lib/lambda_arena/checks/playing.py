"""Run a student's code in a game, and name the method at fault if it breaks the game's contract."""

import dis
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from reprlib import repr as brief
from types import FrameType
from typing import Any, TypeGuard

from lambda_arena.checks.cells import left_behind
from lambda_arena.diagnosis import Trail, diagnose
from lambda_arena.diagnosis.source import Place
from lambda_arena.diagnosis.trail import arguments_of
from lambda_arena.guard.capture import Printed
from lambda_arena.guard.clock import EndlessLoop
from lambda_arena.guard.grading import under_grading
from lambda_arena.guard.outputs import describe
from lambda_arena.guard.patching import profiled
from lambda_arena.guard.supervision import is_notebook_code, supervised
from lambda_arena.text import Text
from lambda_arena.text.labels import label

Audit = Callable[..., Callable[[Any], Text | None]]
"""Is given a call's arguments as it begins, and then its result. Says how the two disagree."""


@dataclass(frozen=True)
class Contract:
    """What a game needs of the student's functions and methods."""

    results: Mapping[str, str | None]  # the kind that each must return; None: anything will do
    kinds: Mapping[str, Callable[[Any], bool]]  # a test of each kind, by the name of its label
    invalid_attributes: Callable[[Any], Iterable[str]] = lambda _: ()  # of a method's objects
    takes: Mapping[str, str] = field(default_factory=dict)  # the kind of its first argument
    audits: Mapping[str, Audit] = field(default_factory=dict)  # by name, or as "Class.method"


def is_whole_number(value: object) -> TypeGuard[int]:
    """Whether this is an int of any class, such as an IntEnum member, other than True or False."""
    return isinstance(value, int) and not isinstance(value, bool)


class BrokenCode(BaseException):
    """The student's code cannot be played. As a BaseException, it passes their `except Exception`."""

    def __init__(self, reason: Text, place: Text | None = None, hint: Text | None = None) -> None:
        super().__init__(reason.en)
        self.reason = reason
        self.place = place
        self.hint = hint


@contextmanager
def playing(*contracts: Contract) -> Iterator[Printed]:
    """Supervise a block that calls student code, and yield what it prints.

    An error, an endless loop or a broken contract is raised as BrokenCode. With no contract given,
    every game's contract holds.
    """
    referee = _Referee(contracts or _every_contract())
    watch = None if under_grading() else referee.watch  # a grader wants only a replay's numbers
    try:
        with supervised(vars(sys.modules["__main__"])) as printed, profiled(watch):
            yield printed
    except KeyboardInterrupt:
        raise
    except BrokenCode as broken:
        referee.add_evidence(broken, None)
        raise
    except BaseException as error:
        raise referee.add_evidence(referee.blame(error), error) from error


def _every_contract() -> list[Contract]:
    games = [path.parent.name for path in Path(__file__).parents[1].glob("*/contract.py")]
    return [import_module(f"lambda_arena.{game}.contract").CONTRACT for game in games]


class _Referee:
    """Holds each call to its contract as it returns, so that the first one at fault is blamed."""

    def __init__(self, contracts: Iterable[Contract]) -> None:
        self._contracts = {name: each for each in contracts for name in each.results}
        self._trail = Trail(is_notebook_code)
        self._audits: dict[FrameType, list[Callable[[Any], Text | None]]] = {}
        # A call that was handed something unfit. If it then fails, its caller is at fault.
        self._misled: dict[FrameType, BrokenCode] = {}

    def watch(self, frame: FrameType, event: str, value: object) -> None:
        if event == "call":
            is_theirs = is_notebook_code(frame) and self._trail.enter(frame)
            if is_theirs and (why := left_behind(frame.f_code.co_qualname)):
                raise BrokenCode(why)
            if contract := self._contracts.get(frame.f_code.co_name):
                self._begin(contract, frame, is_theirs)
        elif event == "return":
            self._trail.leave(frame, value)
            contract = self._contracts.get(frame.f_code.co_name)
            if contract and (is_notebook_code(frame) or frame in self._misled) and _returns(frame):
                self._end(contract, frame, value)

    def _begin(self, contract: Contract, frame: FrameType, is_theirs: bool) -> None:
        name = frame.f_code.co_name
        if kind := contract.takes.get(name):
            given, callers = arguments_of(frame)[:1], traceback.walk_stack(frame.f_back)
            if given and not contract.kinds[kind](given[0]):
                for caller, number in (each for each in callers if is_notebook_code(each[0])):
                    values = {"callee": name, "value": brief(given[0]), "wanted": label(kind)}
                    words = label("bad_argument", method=caller.f_code.co_qualname, **values)
                    self._misled[frame] = BrokenCode(
                        words, _words_for(Place(caller.f_code, number))
                    )
                    return
        for key in dict.fromkeys([name, frame.f_code.co_qualname]):
            if is_theirs and key in contract.audits:
                with suppress(Exception):  # the call is too odd to audit
                    audit = contract.audits[key](*_objects_of(frame))
                    self._audits.setdefault(frame, []).append(audit)

    def _end(self, contract: Contract, frame: FrameType, value: object) -> None:
        method, kind = frame.f_code.co_qualname, contract.results[frame.f_code.co_name]
        fault, place = None, None
        if kind and not contract.kinds[kind](value):
            fault = label("bad_result", method=method, value=brief(value), wanted=label(kind))
            place = Place(frame.f_code, frame.f_lineno)
        for owner in () if fault else _objects_of(frame):
            for attribute in contract.invalid_attributes(owner):
                left = brief(getattr(owner, attribute))
                fault = label("bad_state", method=method, attribute=attribute, value=left)
                place = self._trail.origin(None, f"self.{attribute}", False)
        for audit in self._audits.pop(frame, []):
            with suppress(Exception):  # as above
                if not fault and (disagreement := audit(value)):
                    fault = label("disagrees", method=method, how=disagreement)
        misled = self._misled.pop(frame, None)
        if fault:
            raise misled or BrokenCode(fault, _words_for(place))

    def blame(self, error: BaseException) -> BrokenCode:
        stack = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        theirs = self._trail.frames_of(error)
        if isinstance(error, AttributeError) and error.name in self._contracts and not theirs:
            return BrokenCode(label("unwritten", method=f"{type(error.obj).__name__}.{error.name}"))
        graded = [frame for frame, _ in theirs if frame.f_code.co_name in self._contracts]
        method = (graded or [frame for frame, _ in theirs] or stack)[-1].f_code.co_qualname
        if isinstance(error, NotImplementedError):
            return BrokenCode(label("unwritten", method=method))
        if misled := [self._misled[frame] for frame in stack if frame in self._misled]:
            return misled[0]
        place = _words_for(Place(theirs[-1][0].f_code, theirs[-1][1])) if theirs else None
        if isinstance(error, EndlessLoop | MemoryError):
            return BrokenCode(label("endless", method=method), place)
        return BrokenCode(label("raised", method=method, error=describe(error)[:200]), place)

    def add_evidence(self, broken: BrokenCode, error: BaseException | None) -> BrokenCode:
        """Add a hint if the diagnosis is about the blamed method, and not another one that ran."""
        finding = diagnose(self._trail, error)
        if finding and finding.place.code.co_name in (
            *re.findall(r"\w+", broken.reason.en),
            "__init__",
        ):
            broken.place, broken.hint = _words_for(finding.place), finding.words
        return broken


def _returns(frame: FrameType) -> bool:
    """Whether the frame really returns: a profile hook also gets "return" for an exception."""
    return dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


def _objects_of(frame: FrameType) -> list[Any]:
    """A call's arguments, `self` included."""
    code, values = frame.f_code, frame.f_locals
    return [values.get(name) for name in code.co_varnames[: code.co_argcount]]


def _words_for(place: Place | None) -> Text | None:
    return label("at_line", number=place.number, line=place.line) if place and place.line else None
