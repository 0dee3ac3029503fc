"""Play a student's code, and name the method at fault when it cannot be played."""

import dis
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from reprlib import repr as brief
from types import FrameType
from typing import Any

from lambda_arena.guard.cells import left_behind
from lambda_arena.guard.clock import EndlessLoop
from lambda_arena.match import WEAPONS
from lambda_arena.patching import profiled
from lambda_arena.supervision import Printed, is_notebook_code, supervised
from lambda_arena.text import Text
from lambda_arena.text.labels import label

_KINDS: dict[str, Callable[[Any], bool]] = {
    "a_number": lambda value: type(value) is int and abs(value) < 10**9,
    "an_amount": lambda value: type(value) is int and 0 <= value < 10**9,
    "a_line": lambda value: isinstance(value, str),
    "a_line_or_none": lambda value: isinstance(value, str | None),
    "a_bool": lambda value: type(value) is bool,
    "a_weapon": lambda value: isinstance(value, str) and value in WEAPONS,
    "a_weapon_number": lambda value: type(value) is int and 0 <= value < len(WEAPONS),
}

# What each method must return. None: anything will do.
_RESULTS = {
    "get_attack": "a_number",
    "get_defense": "a_number",
    "take_damage": "an_amount",
    "heal": "an_amount",
    "update_buffs": None,
    "basic_attack": "a_line",
    "magic_attack": "a_line",
    "choose_action": "a_line",
    "use_potion": "a_line_or_none",
    "add_experience": "a_line_or_none",
    "is_alive": "a_bool",
    "spend_gold": "a_bool",
    "choice_to_number": "a_weapon_number",
    "number_to_choice": "a_weapon",
    "random_computer_choice": "a_weapon",
    "choice_result": None,
}


class BrokenCode(BaseException):
    """The student's code cannot be played. It passes through their `except Exception`."""

    def __init__(self, reason: Text, place: Text | None = None) -> None:
        super().__init__(reason.en)
        self.reason = reason
        self.place = place


@contextmanager
def playing() -> Iterator[Printed]:
    """Whatever goes wrong in this block is raised as BrokenCode."""
    try:
        with supervised(vars(sys.modules["__main__"])) as printed, profiled(_hold_to_contract):
            yield printed
    except (BrokenCode, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise _blame(error) from error


def _hold_to_contract(frame: FrameType, event: str, value: object) -> None:
    # Checked as each method returns, so that its caller is not blamed for its result.
    code = frame.f_code
    if event == "call" and is_notebook_code(frame) and (why := left_behind(code.co_qualname)):
        raise BrokenCode(why)
    if event != "return" or code.co_name not in _RESULTS or not is_notebook_code(frame):
        return
    if not dis.opname[code.co_code[frame.f_lasti]].startswith("RETURN"):
        return  # an exception is on its way out
    method, place = code.co_qualname, _place(frame, frame.f_lineno)
    kind = _RESULTS[code.co_name]
    if kind and not _KINDS[kind](value):
        words = label("bad_result", method=method, value=brief(value), wanted=label(kind))
        raise BrokenCode(words, place)
    fighter = frame.f_locals.get("self")
    for attribute in _spoilt_attributes(fighter):
        left = brief(getattr(fighter, attribute))
        raise BrokenCode(label("bad_state", method=method, attribute=attribute, value=left), place)


def _spoilt_attributes(fighter: Any) -> Iterator[str]:
    for name in ("max_hp", "current_hp", "gold", "potions", "level"):
        if not _KINDS["an_amount"](getattr(fighter, name, 0)):
            yield name
    if getattr(fighter, "current_hp", 0) > getattr(fighter, "max_hp", 0):
        yield "current_hp"
    buffs = getattr(fighter, "buffs", [])
    if not isinstance(buffs, list) or not all(hasattr(buff, "duration") for buff in buffs):
        yield "buffs"


def _blame(error: BaseException) -> BrokenCode:
    stack = list(traceback.walk_tb(error.__traceback__))
    theirs = [(frame, line) for frame, line in stack if is_notebook_code(frame)]
    if isinstance(error, AttributeError) and error.name in _RESULTS and not theirs:
        return BrokenCode(label("unwritten", method=f"{type(error.obj).__name__}.{error.name}"))
    graded = [frame for frame, _ in theirs if frame.f_code.co_name in _RESULTS]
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
