"""What a student's code did: which functions ran, and which line handed on which value."""

import ast
import re
import traceback
from collections import deque
from collections.abc import Callable
from types import CodeType, FrameType

from lambda_arena.diagnosis.source import Function, Place


class Trail:
    """The calls that a student's code made. A profile hook tells it of each call and return."""

    def __init__(self, is_students: Callable[[FrameType], bool]) -> None:
        self.is_students = is_students
        self.forget()

    def forget(self) -> None:
        """Drop all that has been noted."""
        self.outer_call: tuple[CodeType, list[object]] | None = None  # the last, with its arguments
        self._frames: dict[CodeType, FrameType] = {}
        self._handed: deque[tuple[Place, list[object]]] = deque(maxlen=50)
        self._returned: tuple[FrameType, int, object] | None = None
        self._depth = 0

    def enter(self, frame: FrameType) -> bool:
        """Note a call that has begun, and return whether the function is the student's."""
        code, caller = frame.f_code, frame.f_back
        if not self.is_students(frame):
            if self._depth and caller and self.is_students(caller):
                self._handed.append((Place(caller.f_code, caller.f_lineno), arguments_of(frame)))
            return False
        self._frames.pop(code, None)  # so that the latest comes last
        self._frames[code] = frame
        self._depth += 1
        if self._depth == 1 and code.co_name != "__init__":
            self.outer_call = code, arguments_of(frame)
        return True

    def leave(self, frame: FrameType, value: object) -> None:
        """Note a call that is returning this value."""
        if self._depth and self.is_students(frame):
            self._depth -= 1
            if not self._depth and frame.f_code.co_name != "__init__":
                self._returned = frame, frame.f_lineno, value

    @property
    def is_inside(self) -> bool:
        """Whether a function of the student's is running."""
        return self._depth > 0

    @property
    def last_result(self) -> object:
        """What the student's code last returned to the check."""
        return self._returned and self._returned[2]

    def functions(self) -> list[Function]:
        """The student's functions that ran, the latest first."""
        return list(filter(None, map(Function.of, reversed(self._frames.values()))))

    def frames_of(self, error: BaseException) -> list[tuple[FrameType, int]]:
        """The student's part of the traceback."""
        stack = traceback.walk_tb(error.__traceback__)
        return [(frame, number) for frame, number in stack if number and self.is_students(frame)]

    def origin(self, value: object, checked: str, is_wrong_type: bool) -> Place | None:
        """The line that a wrong value came from, unless that would be a guess."""
        if attribute := re.fullmatch(r"\w+\.(\w+)", checked):
            return self._only_assignment(self.functions(), "attr", attribute[1])
        if self._returned and self._returned[2] is value:
            frame, number, _ = self._returned
            function, place = Function.of(frame), Place(frame.f_code, number)
            name = re.fullmatch(r"return (\w+)", place.line)
            if is_wrong_type and function and name:
                return self._only_assignment([function], "id", name[1]) or place
            return place if place.line.startswith("return") else None
        if type(value) is list and value:  # as when a prop notes down what it is sent
            places = {place for place, sent in self._handed if any(s is value[-1] for s in sent)}
            return places.pop() if len(places) == 1 else None
        return None

    @staticmethod
    def _only_assignment(functions: list[Function], field: str, name: str) -> Place | None:
        places = [
            Place(function.frame.f_code, statement.lineno)
            for function in functions
            for target, statement in function.assignments()
            if getattr(target, field, None) == name and function.node.name != "__init__"
            if isinstance(target, ast.Attribute | ast.Name)
        ]
        return places[0] if len(places) == 1 else None


def arguments_of(frame: FrameType) -> list[object]:
    """The arguments of a call that has just begun, without `self`."""
    code, values = frame.f_code, frame.f_locals
    names = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
    return [*(values.get(name) for name in names), *_spread(values.get("args"))]


def _spread(arguments: object) -> tuple[object, ...]:
    return arguments if type(arguments) is tuple else ()
