"""Remember what a file was before `arena rules` rewrote it, so that an upgrade sees no edit."""

import json
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.course.edits import content_digest
from lambda_arena.text.setting import RULES_FOLDER


class Origins:
    """For each digest that new numbers gave a file, the digest that it had before any."""

    def __init__(self, course: Course) -> None:
        # Beside the rules, since .arena/ may stay behind when a course is copied.
        self._path = course.root / RULES_FOLDER / "origins.json"
        try:
            stored = self._path.read_bytes() if self._path.exists() else "{}"
            self._first: dict[str, str] = dict(json.loads(stored))
        except (ValueError, TypeError):
            raise ArenaError(f"{self._path} is damaged: restore it, or delete it") from None

    def digest(self, content: bytes) -> str:
        """The `content_digest` that a file would have, had its numbers never been changed."""
        present = content_digest(content)
        return self._first.get(present, present)

    def note(self, before: bytes, after: bytes) -> None:
        """Record that only new numbers made the one into the other."""
        if content_digest(before) != content_digest(after):
            self._first[content_digest(after)] = self.digest(before)

    def as_file(self) -> dict[Path, bytes]:
        """The record, ready to be written."""
        return {self._path: json.dumps(self._first, indent=0).encode()} if self._first else {}
