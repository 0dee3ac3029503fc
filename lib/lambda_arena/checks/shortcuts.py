"""Notice a function that an exercise forbids, under whatever name the student's code gives it."""

import dis
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FrameType, ModuleType

from lambda_arena.checks.failure import FaultyCheck
from lambda_arena.diagnosis.source import Place


class Shortcuts:
    """Feed it each event of a profile hook."""

    def __init__(
        self, names: Iterable[str], target: str, is_students: Callable[[FrameType], bool]
    ) -> None:
        self._names = set(names)
        self._answer, self._is_students = target.partition(".")[0], is_students
        self._read: set[CodeType] = set()
        self.taken: tuple[str, Place] | None = None

    def notice(self, frame: FrameType, event: str, called: object) -> None:
        caller, names = frame, set()
        if event == "c_call":
            names = _names_of(called)
        elif event == "call" and not self._is_students(frame) and frame.f_back:
            caller, module = frame.f_back, str(frame.f_globals.get("__name__"))
            names = {*frame.f_code.co_qualname.split("."), module.partition(".")[0]}
        elif event == "call" and frame.f_code not in self._read and self._is_in_answer(frame):
            # Calling a class or a numpy ufunc is no event, nor is handing a function to `map`.
            self._read.add(frame.f_code)
            for value, line in _globals_named(frame):
                self._note(_names_of(value), frame, line)
        self._note(names, caller, caller.f_lineno)

    def _note(self, names: set[str], frame: FrameType, line: int) -> None:
        if not self.taken and (found := names & self._names) and self._is_in_answer(frame):
            self.taken = min(found), Place(frame.f_code, line)

    def _is_in_answer(self, frame: FrameType) -> bool:
        """The student's own code, at work for the target. An author's helper may use anything."""
        outer = frame if self._is_students(frame) else None
        while outer and outer.f_code.co_qualname.partition(".")[0] != self._answer:
            outer = outer.f_back
        return outer is not None


def name_of(forbidden: object) -> str:
    """`sorted`, `list.sort` and `"np.sort"` go by their last part."""
    name = forbidden if isinstance(forbidden, str) else getattr(forbidden, "__name__", "")
    if not name.rpartition(".")[2].isidentifier():
        raise FaultyCheck(f"forbid takes functions, modules or their names, not {forbidden!r}")
    return name.rpartition(".")[2]


def _names_of(value: object) -> set[str]:
    """A function's name and its module's, unless the student wrote it."""
    module = str(getattr(value, "__module__", ""))
    if module == "__main__" or not (callable(value) or isinstance(value, ModuleType)):
        return set()
    return {str(getattr(value, "__name__", "")), module.partition(".")[0].lstrip("_")}


def _globals_named(frame: FrameType) -> Iterator[tuple[object, int]]:
    """Each global that the function reads, and each attribute of a module, with its line."""
    value: object = None
    for each in dis.get_instructions(frame.f_code):
        if each.opname == "LOAD_GLOBAL":
            value = frame.f_globals.get(each.argval, frame.f_builtins.get(each.argval))
        elif each.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = vars(value).get(each.argval)
        else:
            value = None
        yield value, (each.positions and each.positions.lineno) or frame.f_lineno
