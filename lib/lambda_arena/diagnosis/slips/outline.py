"""Find the classes and functions in code with syntax errors, which `ast` and `tokenize` reject."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import Literal

from lambda_arena.diagnosis.slips.compiling import FILENAME, error_in

LONGEST_HEAD = 300
MOST_TRIES = 60  # at closing a string or a bracket whose lines run on at the margin

_DEF = re.compile(r"(async +)?def\b")
_CLASS = re.compile(r"class +\w")
_METHOD = re.compile(r".*\(\W*self\b(?!\.\w)")
_DECORATOR = re.compile(r"@\w")
# The last is a stray character in the indentation.
_BELONGS_INSIDE = re.compile(r"^return\b|\bself\.|\bsuper\(|^\S{1,3}  +\w")
_CARRIES_ON = re.compile(r"[)\]}]|(else|elif|except|finally)\b")


@dataclass
class Part:
    """A run of lines that is one statement or definition, with its syntax error if it has one."""

    kind: Literal["class", "function", "other"]  # of a class, only its first line
    start: int
    end: int
    indent: str = ""  # what it should have
    error: SyntaxError | None = None  # with lines counted from `start`
    head: int = 0  # the line of `def` or `class`


def as_it_looks(line: str) -> str:
    """The line without invisible characters, and with full-width ones made ASCII."""
    if not line.isascii() or "\0" in line:
        line = "".join(c for c in line if c.isprintable() or c.isspace())
        line = unicodedata.normalize("NFKC", line)
    return line.expandtabs().rstrip()


def block_error(lines: list[str], indent: str) -> SyntaxError | None:
    """The syntax error in these lines, if any, when they stand at this indentation."""
    if not indent:
        return error_in("\n".join(lines))
    error = error_in("\n".join(["class _:", f"{indent}pass", *lines]))
    if error:
        error.lineno = (error.lineno or 0) - 2
    elif not lines[0].startswith(indent):
        return IndentationError("", (FILENAME, 1, 0, ""))
    return error


class Outline:
    """Divides source into parts by indentation and keywords, and compiles each part alone."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        looks = [as_it_looks(line[:LONGEST_HEAD]) for line in lines]
        self._depth = [len(line) - len(line.lstrip()) for line in looks]
        self._code = [re.sub(r"(^|\s+)#[^'\"]*$|^#.*", "", line.lstrip()) for line in looks]

    def parts(self) -> Iterator[Part]:
        """The parts in order. Every line is in exactly one."""
        start, indent = 0, ""  # the indentation is that of the methods, while in a class
        while start < len(self._lines):
            part = self._part_at(start, indent)
            yield part
            start = part.end
            indent = self._method_indent(start) if part.kind == "class" else part.indent

    def _part_at(self, start: int, indent: str) -> Part:
        if not self._code[start]:
            return Part("other", start, start + 1, indent, error_in(self._lines[start]))
        head = start
        while _DECORATOR.match(self._code[head]) and (below := self._next_code(head + 1)):
            head = below
        if self._is_class(head) and not (indent and self._is_inner_class(head, indent)):
            return self._class(start, head)
        if not self._is_in_class(head, indent):
            indent = ""
        if self._is_function(head):
            return self._function(start, head, indent)
        return self._other(start, head, indent)

    def _class(self, start: int, head: int) -> Part:
        for end in range(head + 1, min(head + 8, len(self._lines)) + 1):
            text = "\n".join(self._lines[start:end])
            if not (error_in(f"{text}\n pass") and error_in(text)):
                return Part("class", start, end, head=head)
        error = error_in("\n".join([*self._lines[start : head + 1], " pass"]))
        return Part("class", start, head + 1, "", error, head)

    def _other(self, start: int, head: int, indent: str) -> Part:
        ends = list(islice(self._ends(head, indent), MOST_TRIES))
        end = self._first_sound(start, ends, indent)
        if end:
            return Part("other", start, end, indent)
        end = next(self._ends(head, indent, at_heads=True))
        return Part("other", start, end, indent, block_error(self._lines[start:end], indent))

    def _function(self, start: int, head: int, indent: str) -> Part:
        ends = list(islice(self._ends(head, indent, at_heads=True), MOST_TRIES))
        # A method that seems to be inside this one is so, if they compile together.
        end = self._first_sound(start, [next(self._ends(head, indent)), *ends], indent)
        if end and not self._has_slid_out(start, end, indent):
            return Part("function", start, end, indent, head=head)
        first_stray = self._next_code(end) if end else None
        rest = (each for each in ends if each > end and self._starts_afresh(each, indent))
        end = next(rest, ends[-1])
        error = block_error(self._lines[start:end], indent)
        if first_stray is not None and (error is None or isinstance(error, IndentationError)):
            error = IndentationError("", (FILENAME, first_stray - start + 1, 0, ""))
        return Part("function", start, end, indent, error, head)

    def _ends(self, head: int, indent: str, at_heads: bool = False) -> Iterator[int]:
        """Where a block could end: after its last code, before a line that is no deeper."""
        depth, end = len(indent.expandtabs()), head + 1
        for index in range(head + 1, len(self._lines)):
            if not self._code[index]:
                continue
            if self._depth[index] <= depth:
                if self._is_function(index) or not _CARRIES_ON.match(self._code[index]):
                    yield end
            elif at_heads and self._has_slid_in(index, head):
                yield end
            end = index + 1
        yield end

    def _first_sound(self, start: int, ends: list[int], indent: str) -> int:
        for place, end in enumerate(ends):
            error = block_error(self._lines[start:end], indent)
            if not error:
                return end
            if place and not re.search("never closed|triple|EOF", error.msg):
                break
        return 0

    def _has_slid_in(self, index: int, head: int) -> bool:
        """Whether this is the head of the next function, with too much indentation."""
        if self._is_method(index):
            return True
        if self._code[index - 1] or not self._is_function(index):
            return False
        outer_body, own_body = self._next_code(head + 1), self._next_code(index + 1)
        depth = self._depth[index]
        return depth < self._depth[outer_body or 0] or depth >= self._depth[own_body or 0]

    def _has_slid_out(self, start: int, end: int, indent: str) -> bool:
        """Whether what follows a sound function is more of it, with too little indentation."""
        stray = self._next_code(end)
        if stray is None or self._starts_afresh(end, indent):
            return False
        code = self._code[stray]
        if _BELONGS_INSIDE.search(code) or (stray == end and self._is_in_class(stray, indent)):
            return True
        rest = self._lines[stray + 1 : next(self._ends(stray, indent, at_heads=True))]
        depths = {self._depth[index] for index in range(start, end) if self._code[index]}
        return bool(rest) and any(
            not block_error([*self._lines[start:end], " " * depth + code, *rest], indent)
            for depth in depths
            if depth > self._depth[stray]
        )

    def _starts_afresh(self, end: int, indent: str) -> bool:
        """Whether the next line starts a definition, or a statement that stands on its own."""
        index = self._next_code(end)
        if index is None or self._is_function(index) or self._is_class(index):
            return True
        if _DECORATOR.match(self._code[index]):
            return True
        if indent and _BELONGS_INSIDE.search(self._code[index]):
            return False
        if not self._is_in_class(index, indent):
            indent = ""
        ends = list(islice(self._ends(index, indent), MOST_TRIES))
        return bool(self._first_sound(index, ends, indent))

    def _next_code(self, start: int) -> int | None:
        return next((index for index in range(start, len(self._lines)) if self._code[index]), None)

    def _is_in_class(self, index: int, indent: str) -> bool:
        """Whether this line belongs to the class. An unindented one does if more methods follow."""
        if not indent or self._depth[index]:
            return bool(indent)
        for each in range(index + 1, len(self._lines)):
            if self._depth[each] and self._is_method(each):
                return True
            is_at_margin = self._code[each] and not self._depth[each]
            if is_at_margin and (self._is_class(each) or self._is_function(each)):
                break
        return False

    def _method_indent(self, start: int) -> str:
        """The indentation that most of a class's methods have, if it is one that Python reads."""
        votes: Counter[str] = Counter()
        for index in range(start, len(self._lines)):
            code, line = self._code[index], self._lines[index]
            if self._depth[index] == 0 and _CLASS.match(code):
                break
            if code and (self._is_method(index) or not votes):
                votes[line.removesuffix(line.lstrip(" \t"))] += 1
        del votes[""]
        return max(votes, key=lambda indent: (votes[indent], indent == "    "), default="    ")

    def _is_function(self, index: int) -> bool:
        code = self._code[index]
        if _DEF.match(code):
            return True
        # The slip may be in the word `def` itself.
        first_word = re.split(r"\W", code)[0]
        is_other_block = keyword.iskeyword(first_word) or first_word in ("match", "case")
        return bool(re.fullmatch(r".+\(.*\)( *->.*)?:", code)) and not is_other_block

    def _is_method(self, index: int) -> bool:
        return bool(_METHOD.match(self._code[index])) and self._is_function(index)

    def _is_class(self, index: int) -> bool:
        code = self._code[index]
        if _CLASS.match(code):
            return True
        return code.endswith(":") and bool(get_close_matches(code[:6].lower(), ["class "], 1, 0.7))

    def _is_inner_class(self, index: int, indent: str) -> bool:
        body = self._next_code(index + 1) or index
        return len(indent.expandtabs()) <= self._depth[index] < self._depth[body]
