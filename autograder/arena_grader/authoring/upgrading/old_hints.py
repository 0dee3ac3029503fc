"""Release 0.1.0 kept every hint in the library. An instructor's edits there move to hints.toml."""

import json
from pathlib import Path

from arena_grader.course import LIBRARY, Course
from arena_grader.course.edits import content_digest, released_digests
from lambda_arena.text.mistakes import HINTS_SOURCE, read_hints

OLD_HINTS = f"{LIBRARY}/text/mistakes.toml"


def moved_hints(course: Course, problem: str, ours: bytes) -> dict[Path, bytes]:
    """The files to write: our hints with theirs in place, and the library as it was released.

    There are none unless the handout's copy is unedited, and so tells which hints are theirs.
    """
    edited, released = (folder / problem / OLD_HINTS for folder in (course.source, course.release))
    home = course.source / problem / HINTS_SOURCE
    try:
        original, before, after = released.read_bytes(), read_hints(released), read_hints(edited)
    except (OSError, ValueError):
        return {}
    theirs = {name: hint for name, hint in after.items() if hint != before.get(name)}
    if not theirs or home.exists() or content_digest(original) not in released_digests(OLD_HINTS):
        return {}
    entries = {
        f"{name}.{key}": f"{name}.{key} = {json.dumps(words, ensure_ascii=False)}"
        for name, hint in theirs.items()
        for key, words in hint.items()
    }
    lines = [entries.pop(line.partition(" = ")[0], line) for line in ours.decode().splitlines()]
    return {home: "\n".join([*lines, *entries.values(), ""]).encode(), edited: original}
