"""Check that a handout holds neither its own answers nor its hidden tests."""

import json
import re
from collections.abc import Iterator
from typing import Any

from arena_grader.course import LIBRARY, ArenaError, Course, regions
from arena_grader.formats.files import Files

# Anything shorter, such as `return x`, turns up by chance.
SHORTEST_SECRET = 20

_OPENING_MARKER = re.compile(r"(?i)#+\s*begin[\s_-]*(hid\w*[\s_-]*tests?|solutions?)")


def refuse_leaks(course: Course, assignment: str, cells: list[Any], handout: Files) -> None:
    """Raise ArenaError if a file of the handout holds an answer or hidden test of these cells."""
    for leak in leaks(course, cells, handout):
        raise ArenaError(f"{assignment}, {leak}")
    refuse_misspelt_markers(assignment, cells, handout)


def leaks(course: Course, cells: list[Any], handout: Files) -> Iterator[str]:
    """Name each answer or hidden test of these cells that a file of the handout holds."""
    texts, shipped = _texts(handout), library_functions(handout)
    for cell in cells:
        for kind, secret in _secrets(course, cell.source):
            if name := _holder(secret, texts):
                yield f"cell {_label(cell)}: its {kind} is in the handout's {name}"
        for region in regions.answers(course, cell.source):
            if region.owner in shipped:
                yield (
                    f"cell {_label(cell)}: the handout's {shipped[region.owner]} defines "
                    f"{region.owner}, which is the answer; do not import it in this notebook"
                )


def refuse_misspelt_markers(assignment: str, cells: list[Any], handout: Files) -> None:
    """Raise ArenaError if nbgrader has passed a marker through, with what that was meant to hide."""
    texts = _texts({name: each for name, each in handout.items() if name.endswith(".ipynb")})
    for cell in cells:
        for line in cell.source.split("\n"):  # as nbgrader reads them, in Markdown too
            if not _OPENING_MARKER.fullmatch(line.strip()):
                continue
            if name := _holder(_without_spaces(cell.source[cell.source.index(line) :])[:60], texts):
                raise ArenaError(
                    f"{assignment}, cell {_label(cell)}: "
                    f"its region marked {line.strip()!r} is in the handout's {name}"
                )


def _label(cell: Any) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id"))


def _texts(handout: Files) -> dict[str, str]:
    return {name: _without_spaces(_text_of(name, content)) for name, content in handout.items()}


def _holder(secret: str, texts: dict[str, str]) -> str:
    is_long = len(secret) >= SHORTEST_SECRET
    return next((name for name, text in texts.items() if is_long and secret in text), "")


def library_functions(handout: Files) -> dict[str, str]:
    """Map each function and method of the handout's reference answers to its file."""
    return {
        function: name
        for name, content in handout.items()
        if name.startswith(f"{LIBRARY}/reference/") and name.endswith(".py")
        for function, _ in regions.functions(content.decode())
    }


def _secrets(course: Course, source: str) -> Iterator[tuple[str, str]]:
    """Yield the kind and text of each part of a source cell that students must not see."""
    for region in regions.answers(course, source):
        yield "answer", _without_spaces(region.text)
    lines = source.split("\n")
    for region in regions.hidden_tests(course, source):
        yield "hidden test", _without_spaces(region.text)
        for _, node in regions.functions(source):
            if region.first < node.lineno <= region.last:
                yield (
                    "hidden test",
                    _without_spaces("".join(lines[node.lineno - 1 : node.end_lineno])),
                )


def _text_of(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode(errors="replace")


def _without_spaces(text: str) -> str:
    return "".join(text.split())
