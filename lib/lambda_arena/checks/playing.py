"""Play a student's code, and name the method at fault when it cannot be played."""

import dis
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from reprlib import repr as brief
from types import FrameType
from typing import Any

from lambda_arena.checks.cells import left_behind
from lambda_arena.guard.capture import Printed
from lambda_arena.guard.clock import EndlessLoop
from lambda_arena.guard.patching import profiled
from lambda_arena.guard.supervision import is_notebook_code, supervised
from lambda_arena.text import Text
from lambda_arena.text.labels import label


@dataclass(frozen=True)
class Contract:
    """What a game needs of the student's functions and methods."""

    results: Mapping[str, str | None]  # the kind that each must return; None: anything will do
    kinds: Mapping[str, Callable[[Any], bool]]  # a test of each kind, by the name of its label
    spoilt_attributes: Callable[[Any], Iterable[str]] = lambda _: ()  # of a method's `self`


class BrokenCode(BaseException):
    """The student's code cannot be played. It passes through their `except Exception`."""

    def __init__(self, reason: Text, place: Text | None = None) -> None:
        super().__init__(reason.en)
        self.reason = reason
        self.place = place


@contextmanager
def playing(*contracts: Contract) -> Iterator[Printed]:
    """Raise whatever goes wrong here as BrokenCode. With no contract given, every game's holds."""
    by_method = {name: each for each in contracts or _every_contract() for name in each.results}
    hook = partial(_hold_to_contract, by_method)
    try:
        with supervised(vars(sys.modules["__main__"])) as printed, profiled(hook):
            yield printed
    except (BrokenCode, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise _blame(error, by_method) from error


def _every_contract() -> list[Contract]:
    games = [path.parent.name for path in Path(__file__).parents[1].glob("*/contract.py")]
    return [import_module(f"lambda_arena.{game}.contract").CONTRACT for game in games]


def _hold_to_contract(
    by_method: Mapping[str, Contract], frame: FrameType, event: str, value: object
) -> None:
    # Checked as each method returns, so that its caller is not blamed for its result.
    code = frame.f_code
    if event == "call" and is_notebook_code(frame) and (why := left_behind(code.co_qualname)):
        raise BrokenCode(why)
    if event != "return" or code.co_name not in by_method or not is_notebook_code(frame):
        return
    if not dis.opname[code.co_code[frame.f_lasti]].startswith("RETURN"):
        return  # an exception is on its way out
    method, place = code.co_qualname, _place(frame, frame.f_lineno)
    contract = by_method[code.co_name]
    kind = contract.results[code.co_name]
    if kind and not contract.kinds[kind](value):
        words = label("bad_result", method=method, value=brief(value), wanted=label(kind))
        raise BrokenCode(words, place)
    owner = frame.f_locals.get("self")
    for attribute in contract.spoilt_attributes(owner):
        left = brief(getattr(owner, attribute))
        raise BrokenCode(label("bad_state", method=method, attribute=attribute, value=left), place)


def _blame(error: BaseException, by_method: Mapping[str, Contract]) -> BrokenCode:
    stack = list(traceback.walk_tb(error.__traceback__))
    theirs = [(frame, line) for frame, line in stack if is_notebook_code(frame)]
    if isinstance(error, AttributeError) and error.name in by_method and not theirs:
        return BrokenCode(label("unwritten", method=f"{type(error.obj).__name__}.{error.name}"))
    graded = [frame for frame, _ in theirs if frame.f_code.co_name in by_method]
    method = (graded[-1] if graded else (theirs or stack)[-1][0]).f_code.co_qualname
    if isinstance(error, NotImplementedError):
        return BrokenCode(label("unwritten", method=method))
    place = _place(*theirs[-1]) if theirs else None
    if isinstance(error, EndlessLoop | MemoryError):
        return BrokenCode(label("endless", method=method), place)
    described = f"{type(error).__name__}: {error}"[:200]
    return BrokenCode(label("raised", method=method, error=described), place)


def _place(frame: FrameType, number: int | None) -> Text | None:
    line = linecache.getline(frame.f_code.co_filename, number or 0).strip()
    return label("at_line", number=number, line=line) if line else None
