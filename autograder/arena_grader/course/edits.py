"""Tell a user's edits from what we wrote, and keep a copy of whatever is replaced."""

import hashlib
import json
import time
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from arena_grader.course import Course
from arena_grader.formats.files import write_file

# For each earlier release, the `content_digest` of every file that it put into a course.
RELEASED_FILE = Path(__file__).with_name("released.json")
_CELL_FLAGS = ("grade_id", "grade", "solution", "locked", "task", "points")


def content_digest(content: bytes) -> str:
    """Hash a file, blind to its line ends and to what running and saving a notebook changes."""
    try:
        cells = json.loads(content)["cells"]
        written = [
            (
                "".join(cell["source"]),
                cell["metadata"].get("slideshow", {}).get("slide_type"),
                [cell["metadata"].get("nbgrader", {}).get(flag) or 0 for flag in _CELL_FLAGS],
                sorted(cell["metadata"].get("tags", [])),
            )
            for cell in cells
            if "".join(cell["source"]).strip()  # Shift+Enter adds an empty one at the end
        ]
        content = json.dumps(written).encode()
    except (ValueError, LookupError, TypeError, AttributeError):
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()[:16]


def released_digests(name: str) -> set[str]:
    """Return a file's digest in each release. `name` is its path in a course or a handout."""
    return {files[name] for files in releases().values() if name in files}


@cache
def releases() -> dict[str, dict[str, str]]:
    """Return each earlier release's digests by path, the oldest release first."""
    return dict(json.loads(RELEASED_FILE.read_bytes()))


def keep_copies(course: Course, paths: Iterable[Path]) -> Path:
    """Copy files to a new folder in .arena/replaced/, and return that folder."""
    return keep_contents(course, {path: path.read_bytes() for path in paths})


def keep_contents(course: Course, contents: Mapping[Path, bytes]) -> Path:
    """As `keep_copies`, for what these files held before they were changed."""
    folder = stamp = course.private / "replaced" / time.strftime("%Y-%m-%d-%H%M%S")
    number = 1
    while folder.exists():
        number += 1
        folder = stamp.with_name(f"{stamp.name}-{number}")
    for path, content in contents.items():
        inside = path.is_relative_to(course.root)
        name = path.relative_to(course.root if inside else path.anchor)
        write_file(folder / name, content)
    return folder
