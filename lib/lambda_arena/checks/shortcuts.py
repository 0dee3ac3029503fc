"""Notice a function that an exercise forbids, under whatever name the student's code gives it."""

import ast
import builtins
import difflib
import dis
import inspect
import keyword
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, FrameType, ModuleType
from typing import Any

from lambda_arena.checks.failure import FaultyCheck
from lambda_arena.diagnosis.source import Function, Place

LOOPS = ("for", "while")


class Shortcuts:
    """Watches one check for forbidden calls. Afterwards, `taken` is the first, with its line."""

    def __init__(
        self,
        names: Iterable[str],
        target: str,
        namespace: Mapping[str, object],
        is_students: Callable[[FrameType], bool],
    ) -> None:
        self._names = set(names)
        self._is_students = is_students
        self._read: set[CodeType] = set()
        self.taken: tuple[str, Place | None] | None = None
        name = target.partition(".")[0]
        self._answers = {name}
        if self._names:  # `my_sort = sorted`, or a lambda, has no frame of the target's name
            answer: Any = namespace.get(name)
            if code := getattr(inspect.unwrap(answer), "__code__", None):
                self._answers.add(code.co_qualname.partition(".")[0])
            if found := _names_of(answer) & self._names:
                self.taken = min(found), None

    def notice(self, frame: FrameType, event: str, called: object) -> None:
        """Look at one event of a profile hook."""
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
            for loop, line in _loops(frame):
                self._note({loop}, frame, line)
        self._note(names, caller, caller.f_lineno)

    def _note(self, names: set[str], frame: FrameType, line: int) -> None:
        if not self.taken and (found := names & self._names) and self._is_in_answer(frame):
            self.taken = min(found), Place(frame.f_code, line)

    def _is_in_answer(self, frame: FrameType) -> bool:
        """The student's own code, at work for the target. An author's helper may use anything."""
        outer = frame if self._is_students(frame) else None
        while outer and outer.f_code.co_qualname.partition(".")[0] not in self._answers:
            outer = outer.f_back
        return outer is not None


def name_of(forbidden: object) -> str:
    """The name by which to watch for it: `sort` for `list.sort`, and for `"np.sort"`."""
    name = forbidden if isinstance(forbidden, str) else getattr(forbidden, "__name__", "")
    last = name.rpartition(".")[2]
    if not last.isidentifier():
        raise FaultyCheck(f"forbid takes functions, modules or their names, not {forbidden!r}")
    return last


def refuse_idle(forbidden: Iterable[object], target: str, namespace: Mapping[str, object]) -> None:
    """Raise FaultyCheck if this `forbid` could never fire, as when a name is misspelt."""
    if not callable(namespace.get(target.partition(".")[0])):
        raise FaultyCheck(f"forbid needs the function's or method's name as target, not {target!r}")
    common = {*dir(builtins), *dir(list), *dir(str), *dir(dict), *sys.stdlib_module_names, *LOOPS}
    for name in {each for each in forbidden if isinstance(each, str) and "." not in each} - common:
        if keyword.iskeyword(name) or name in ("loop", "loops", "recursion"):
            raise FaultyCheck(f'forbid takes functions, modules, "for" and "while", not {name!r}')
        is_loaded = any(name in getattr(m, "__dict__", ()) for m in [*sys.modules.values()])
        if not is_loaded and (close := difflib.get_close_matches(name, common, 1, 0.85)):
            raise FaultyCheck(f"forbid knows no {name!r}: did you mean {close[0]!r}?")


def _loops(frame: FrameType) -> Iterator[tuple[str, int]]:
    """A comprehension is a `for` too."""
    for each in dis.get_instructions(frame.f_code):
        if each.opname == "FOR_ITER":
            yield "for", (each.positions and each.positions.lineno) or frame.f_lineno
    if function := Function.of(frame):
        yield from (("while", node.lineno) for node in function.nodes(ast.While))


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
