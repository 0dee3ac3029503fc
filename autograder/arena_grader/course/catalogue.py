"""A problem's right and wrong answers, in catalogue/<id>.toml, and how to put one into its cell."""

import textwrap
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TypeVar

from arena_grader.course import ArenaError, Course, regions
from lambda_arena.engine import Slot


@dataclass(frozen=True)
class Answer:
    """One way to write one function."""

    target: str
    body: str
    mistake: str = ""  # the hint that fits, or what is wrong in words; empty for a right answer
    init: str = ""  # more lines for the end of __init__
    above: str = ""  # more lines for the top of the cell
    only_if: str = ""  # a condition on the rules' numbers, without which it is left out


@dataclass(frozen=True)
class Equivalent:
    """A change to the model answer that no graded input can show."""

    target: str
    was: str
    now: str
    why: str = ""


@dataclass
class Catalogue:
    """The answers that an author has written to try a problem's checks on."""

    answers: list[Answer] = field(default_factory=list)
    equivalents: list[Equivalent] = field(default_factory=list)


Entry = TypeVar("Entry", Answer, Equivalent)


def catalogue_path(root: Path, assignment: str) -> Path:
    """Where an assignment's catalogue lies, in the course at `root`."""
    return root / "catalogue" / f"{assignment}.toml"


def read_catalogue(path: Path) -> Catalogue:
    """Read one. A missing file is an empty catalogue, and a malformed one raises ArenaError."""
    if not path.exists():
        return Catalogue()
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        answers = _entries(Answer, "answer", tables.pop("answer", []))
        equivalents = _entries(Equivalent, "equivalent", tables.pop("equivalent", []))
        if tables:
            raise ValueError(f"it takes [[answer]] and [[equivalent]], not {next(iter(tables))}")
    except ValueError as error:
        raise ArenaError(f"{path}: {error}") from None
    return Catalogue(answers, equivalents)


def _entries(kind: type[Entry], title: str, tables: object) -> list[Entry]:
    if not isinstance(tables, list):
        raise ValueError(f"start each {title} with [[{title}]], in double brackets")
    entries = []
    for number, table in enumerate(tables, 1):
        try:
            if not all(isinstance(value, str) for value in table.values()):
                raise TypeError
            entries.append(kind(**table))
        except (TypeError, AttributeError):
            names = [each.name for each in fields(kind) if each.default != ""]
            more = [each.name for each in fields(kind) if each.default == ""]
            raise ValueError(
                f"{title} {number} needs {', '.join(names)} and may have {', '.join(more)}, all in quotes"
            ) from None
    return entries


def judged_regions(course: Course, slot: Slot) -> list[regions.Region]:
    """What a student writes for the tests to judge. Outside a function, it has its cell's name."""
    if slot.cell.kind != "code" or slot.is_graded:
        return []
    whole = regions.Region(-1, slot.model.count("\n") + 1, slot.model, "")
    return [
        region._replace(owner=region.owner or slot.name)
        for region in regions.answers(course, slot.model) or [whole]
    ]


def written_in(course: Course, slot: Slot, answer: Answer) -> str:
    """The model answer's cell, with this answer in its place."""
    if not regions.answers(course, slot.model):
        return answer.body
    is_function = answer.target in dict(regions.functions(slot.model))
    return fill(course, slot.model, {answer.target if is_function else "": answer})


def fill(course: Course, model: str, chosen: dict[str, Answer]) -> str:
    """A model answer's cell, with the chosen answers in its regions."""
    lines = model.split("\n")
    used = []
    for region in reversed(regions.answers(course, model)):
        answer = chosen.get(region.owner) or Answer(region.owner, textwrap.dedent(region.text))
        indent = lines[region.first].partition("#")[0]
        lines[region.first : region.last + 1] = _indented(answer.body, indent)
        used.append(answer)
    for name, node in regions.functions("\n".join(lines)):
        if name.endswith(".__init__"):
            additions = [line for answer in used for line in _indented(answer.init, " " * 8)]
            lines[node.end_lineno : node.end_lineno] = additions
    return "\n".join([line for answer in used for line in _indented(answer.above, "")] + lines)


def _indented(code: str, indent: str) -> list[str]:
    return textwrap.indent(code, indent).splitlines()
