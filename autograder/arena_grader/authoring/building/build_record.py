"""Remember what a build wrote, so that the next one does not overwrite a person's edits."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import nbformat
from nbgrader.utils import compute_checksum, is_solution

from arena_grader.course import LIBRARY, Course
from arena_grader.course.edits import content_digest, released_digests
from arena_grader.formats.files import Files, read_files, write_file
from lambda_arena.handin.given import GIVEN_FILE, Given

# Made from the notebook by every release, and no use to edit.
_DERIVED = {f"{LIBRARY}/{GIVEN_FILE}", f"{LIBRARY}/handin/blanks.json"}


class BuildRecord:
    """The digest of each file that the last build of one assignment wrote."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._assignment = assignment
        self._staged = course.source / assignment / LIBRARY
        self._release = course.release / assignment
        self._path = course.private / "built" / f"{assignment}.json"
        self._record = json.loads(self._path.read_text()) if self._path.exists() else {}

    def record(self, handout: Files) -> None:
        """Store the digests of a handout that has just been written."""
        digests = {name: _digest(name, content) for name, content in handout.items()}
        write_file(self._path, json.dumps(digests).encode())

    def edits_to_library(self, fresh: Files) -> list[Path]:
        """List the edited files in the library's copy beside the source.

        `fresh` is the library that would replace that copy.
        """
        present = {f"{LIBRARY}/{n}": content for n, content in read_files(self._staged).items()}
        wanted = {f"{LIBRARY}/{name}": content for name, content in fresh.items()}
        return [self._staged.parent / name for name in self._edited(present, wanted)]

    def edits_to_release(self, handout: Files) -> list[Path]:
        """List the edited files in release/ that this handout would replace."""
        edited = self._edited(read_files(self._release), handout)
        return [self._release / n for n in edited if n in handout or n.startswith(f"{LIBRARY}/")]

    def leftovers(self, handout: Files) -> list[Path]:
        """List the unedited files that the last handout had and this one has not."""
        present = read_files(self._release, skip=LIBRARY)
        return [
            self._release / name
            for name, content in present.items()
            if name not in handout and self._record.get(name) == _digest(name, content)
        ]

    def _edited(self, present: Files, fresh: Files) -> list[str]:
        # The handout's own list travels with it, where .arena/ may have stayed behind.
        unchanged = set(_DERIVED)
        with suppress(KeyError, ValueError, TypeError):
            given = Given(**json.loads(present[f"{LIBRARY}/{GIVEN_FILE}"]))
            unchanged |= given.digests.keys() - given.changed(present)
        return [
            name
            for name, content in present.items()
            if name not in unchanged and not self._is_generated(name, content, fresh.get(name))
        ]

    def _is_generated(self, name: str, content: bytes, fresh: bytes | None) -> bool:
        """Whether the last build, this build or an earlier release wrote this content."""
        if _digest(name, content) in (self._record.get(name), fresh and _digest(name, fresh)):
            return True
        if name.endswith(".ipynb"):
            return name not in self._record and _is_unanswered(content)
        known = released_digests(name) | released_digests(f"release/{self._assignment}/{name}")
        return content_digest(content) in known


def _digest(name: str, content: bytes) -> str:
    """A digest that ignores a notebook's outputs and metadata, which running it changes."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, LookupError, TypeError):
            sources = ["".join(cell["source"]).strip() for cell in json.loads(content)["cells"]]
            return hashlib.sha256("".join(sources).encode()).hexdigest()
    return content_digest(content)


def _is_unanswered(notebook: bytes) -> bool:
    """Whether every answer cell still has nbgrader's checksum, which needs no record of ours."""
    try:
        cells = nbformat.reads(notebook.decode(), as_version=4).cells
    except (ValueError, KeyError):
        return False
    return not any(
        is_solution(cell) and cell.metadata.nbgrader.get("checksum") != compute_checksum(cell)
        for cell in cells
    )
