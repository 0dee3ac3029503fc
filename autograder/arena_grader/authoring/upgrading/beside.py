"""Where this release's version of an edited file goes, and how the two differ."""

import difflib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena_grader.course import Course


@dataclass
class KeptFile:
    """A file that the instructor has edited."""

    path: Path
    ours: Path  # this release's version, beside it
    diff: Path
    difference: list[str]  # from theirs to ours


def beside(course: Course, path: Path, theirs: bytes, ours: bytes) -> KeptFile:
    """Work out where our version of an edited file goes, and how it differs from theirs."""
    stem = path
    if path.is_relative_to(course.source):  # nbgrader hands out all that is in a problem's folder
        problem, *rest = path.relative_to(course.source).parts
        stem = course.source / ".".join(rest if path.stem == problem else [problem, *rest])
    new, diff = (stem.with_name(stem.name + ending) for ending in (".new", ".diff"))
    lines = difflib.unified_diff(
        _lines(theirs), _lines(ours), path.name, new.name, n=2, lineterm=""
    )
    return KeptFile(path, new, diff, list(lines))


def _lines(content: bytes) -> list[str]:
    """Split a file into lines to compare. A notebook gives those of its cells."""
    with suppress(ValueError, LookupError, TypeError):
        lines = []
        for cell in json.loads(content)["cells"]:
            points = cell["metadata"].get("nbgrader", {}).get("points")
            worth = f", {points} points" if points else ""
            lines += [f"[cell {cell.get('id', '')}{worth}]", *"".join(cell["source"]).splitlines()]
        return lines
    return content.decode(errors="replace").splitlines()
