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
    texts = {name: _without_spaces(_text_of(name, content)) for name, content in handout.items()}
    shipped = library_functions(handout)
    for cell in cells:
        label = cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id")
        where = f"{assignment}, cell {label}"
        for kind, secret in _secrets(course, cell.source):
            for name, text in texts.items():
                if len(secret) >= SHORTEST_SECRET and secret in text:
                    raise ArenaError(f"{where}: its {kind} is in the handout's {name}")
        for region in regions.answers(course, cell.source):
            if region.owner in shipped:
                raise ArenaError(
                    f"{where}: the handout's {shipped[region.owner]} defines {region.owner}, "
                    "which is the answer; do not import it in this notebook"
                )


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
    # nbgrader finds markers line by line, in Markdown too. It passes a misspelt one through,
    # and with it what that was meant to hide.
    for line in lines:
        if _OPENING_MARKER.fullmatch(line.strip()):
            yield (
                f"region marked {line.strip()!r}",
                _without_spaces(source[source.index(line) :])[:60],
            )


def _text_of(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode(errors="replace")


def _without_spaces(text: str) -> str:
    return "".join(text.split())
