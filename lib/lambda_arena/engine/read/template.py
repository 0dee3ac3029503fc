"""The instructor's notebook, with which a student's is compared and completed."""

import ast
import hashlib
import re
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lambda_arena.checks.points import target_of
from lambda_arena.engine.read.reading import Cell, Unreadable, Work, parse_work
from lambda_arena.engine.read.statements import Definition, Function, statements
from lambda_arena.text import Text

# Beside the source notebook: the files that only hidden tests read. No handout holds them.
HIDDEN_FOLDER = "hidden/"


@dataclass(eq=False)
class Slot:
    """One cell of the instructor's notebook: a place that a student's cell may fill."""

    cell: Cell  # an answer's stub, or a test with its hidden part
    shown: str  # the source that students were given
    model: str = ""  # the model answer, where it is known; only its names are used

    @cached_property
    def name(self) -> str:
        """The label that nbgrader knows it by, or nothing."""
        return self.cell.grade_id

    @cached_property
    def is_answer(self) -> bool:
        """Whether the student is to write it."""
        return bool(self.cell.nbgrader.get("solution"))

    @cached_property
    def is_graded(self) -> bool:
        """Whether it has points: a test, or an answer that is marked by hand."""
        return bool(self.cell.nbgrader.get("grade"))

    @cached_property
    def is_test(self) -> bool:
        """Whether running it decides its points."""
        return self.is_graded and not self.is_answer and self.cell.kind == "code"

    @cached_property
    def is_locked(self) -> bool:
        """Whether grading restores it, whatever the student did to it."""
        return not self.is_answer and (self.is_graded or bool(self.cell.nbgrader.get("locked")))

    @cached_property
    def has_hidden_part(self) -> bool:
        """Whether it has hidden tests."""
        return self.shown != self.cell.source

    @cached_property
    def method(self) -> str:
        """What a graded cell is about: its checks' target, or else its own name."""
        return target_of(self.cell.source) or self.name

    @cached_property
    def names_stderr(self) -> bool:
        """Whether its code may write to stderr itself."""
        nodes = (node for each in statements(self.cell.source) for node in ast.walk(each.node))
        return any("stderr" in (getattr(n, "id", ""), getattr(n, "attr", "")) for n in nodes)

    @property
    def points(self) -> float:
        """What it is worth."""
        return float(self.cell.nbgrader.get("points", 0))

    @cached_property
    def binds(self) -> set[str]:
        """The global names that it sets. For an answer, those of the stub and of the model."""
        if self.cell.kind != "code":
            return set()
        both = statements(self.cell.source) + statements(self.model)
        return {
            name for each in both if not (self.is_answer and each.is_import) for name in each.binds
        }

    @cached_property
    def definitions(self) -> dict[str, list[str]]:
        """The functions and classes that this answer must define, each with its methods."""
        found: dict[str, list[str]] = {}
        if self.is_answer and self.cell.kind == "code":
            # Where there is a stub, the model's other definitions are only its helpers.
            for source in (self.cell.source, self.model):
                found = found or {
                    node.name: [part.name for part in node.body if isinstance(part, Function)]
                    for node in (each.node for each in statements(source))
                    if isinstance(node, Definition)
                }
        return found

    def is_defined_in(self, source: str) -> bool:
        """Whether this code defines what the answer must. It goes by lines, as the code may not parse."""
        return any(
            re.search(rf"(?m)^[ \t]*(?:(?:class|def|async +def)\s+{name}\b|{name}\s*=[^=])", source)
            for name in self.definitions or self.binds
        )

    def is_attempted_in(self, source: str) -> bool:
        """As `is_defined_in`, but allowing for other capitals or underscores, or a mistyped `def`."""
        for name, methods in self.definitions.items():
            keyword = r"cl?a?s{1,3}" if methods else r"(?:async +)?(?:de?f|class)"
            loosely = "_*".join(name.replace("_", ""))
            if re.search(rf"(?im)^[^\w\n#]*{keyword}[^\w\n]+_*{loosely}_*\b", source):
                return True
        return self.is_defined_in(source)


@dataclass(eq=False)
class Template:
    """One notebook of an assignment, as it was built."""

    name: str  # the notebook's, without .ipynb
    slots: list[Slot]
    metadata: dict[str, Any]
    # The labels of cells that were added, removed or given another role since the first build.
    revised: frozenset[str] = frozenset()
    hints: dict[str, Text] = field(default_factory=dict)  # the problem's own, by name
    hidden_files: dict[str, bytes] = field(default_factory=dict)  # for its hidden tests alone
    given_scripts: Container[str] = ()  # the text of the instructor's own .py files

    @cached_property
    def answers(self) -> list[Slot]:
        """The cells that students write."""
        return [slot for slot in self.slots if slot.is_answer]

    @cached_property
    def tests(self) -> list[Slot]:
        """The cells that give points by running."""
        return [slot for slot in self.slots if slot.is_test]

    @cached_property
    def asks_nothing(self) -> bool:
        """Whether it has neither answers nor points, as a library or a page of instructions."""
        return not any(slot.is_answer or slot.is_graded or slot.points for slot in self.slots)

    @cached_property
    def answer_names(self) -> set[str]:
        """The functions, classes or variables that students must define."""
        return {name for slot in self.answers for name in slot.definitions or slot.binds}

    @cached_property
    def imports(self) -> list[str]:
        """The dotted name of all that the instructor's cells import, other than in a function."""
        code = [s.cell.source for s in self.slots if s.cell.kind == "code"]
        found = [each for source in code if "import" in source for each in statements(source)]
        return list(dict.fromkeys(name for statement in found for name in statement.imports))

    @cached_property
    def uses_library(self) -> bool:
        """Whether the notebook imports `lambda_arena`."""
        return any(name.partition(".")[0] == "lambda_arena" for name in self.imports)

    def recognises(self, work: Work) -> bool:
        """Whether the work is meant for this notebook at all."""
        if work.is_script and work.cells[0].source in self.given_scripts:
            return False
        graded = self.answers + self.tests
        labels, texts = (
            {slot.name for slot in graded},
            {slot.shown for slot in self.tests if slot.shown},
        )
        return any(cell.grade_id in labels or cell.source in texts for cell in work.cells) or any(
            slot.is_attempted_in(cell.source) for slot in self.answers for cell in work.cells
        )

    def is_untouched(self, work: Work) -> bool:
        """Whether the work holds no answer, whatever else was tried in it."""
        if not all(slot.definitions for slot in self.answers):
            given = {slot.shown.strip() for slot in self.slots} | {""}
            return all(cell.source.strip() in given for cell in work.cells)
        rest = "\n".join(cell.source for cell in work.cells)
        for slot in self.answers:
            rest = rest.replace(slot.shown.strip(), "")
        return bool(self.answers) and not any(slot.is_attempted_in(rest) for slot in self.answers)


def scripts_among(files: Mapping[str, bytes]) -> set[str]:
    """The text of each .py file, as it would be read if a student handed it in."""
    texts = set()
    for name, content in files.items():
        with suppress(Unreadable):
            texts |= {parse_work(content, name).cells[0].source} if name.endswith(".py") else set()
    return texts


def checksum(slot: Slot, source: str) -> str:
    """nbgrader's checksum of this cell, were it to hold `source`."""
    parts = [source, slot.cell.kind, slot.is_graded, slot.is_answer, slot.is_locked, slot.name]
    parts += [slot.points] if slot.is_graded else []
    return hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()
