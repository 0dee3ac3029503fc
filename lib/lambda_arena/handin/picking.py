"""Which of a student's saved files is the one that they are working in."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lambda_arena.engine import (
    Template,
    Unreadable,
    Work,
    is_notebook,
    may_be_work,
    may_hide_a_notebook,
    read_work,
)

MOST_FILES = 50


@dataclass
class OpenNotebook:
    """What a kernel knows of its notebook. The file's name is not known: Save As changes it."""

    history: list[str]  # the cells that were run, in order
    token: str  # is in the file, if that was saved while the button was showing

    def ran_something_else(self, template: Template, work: Work) -> bool:
        """Whether an answer, as it was last run, is missing from the saved work."""
        saved = {cell.source.strip() for cell in work.cells}
        for slot in template.answers:
            runs = [source for source in self.history if slot.is_defined_in(source)]
            if runs and runs[-1].replace("\r\n", "\n").strip() not in saved:
                return True
        return False


@dataclass
class SavedFile:
    """A file of the student's that belongs to this problem."""

    path: Path
    work: Work | None  # None if it cannot be read
    has_answers: bool


def saved_versions(template: Template, folders: Iterable[Path]) -> list[SavedFile]:
    """This problem's files in these folders and just below them, the newest first."""
    paths = {
        path
        for folder in folders
        for path in _files_in(folder.resolve(), depth=1)
        if may_be_work(path.name) or _is_renamed_notebook(template, path)
    }
    newest = sorted(
        paths, key=lambda path: (path.stat().st_mtime, path.suffix == ".ipynb", path), reverse=True
    )
    versions = []
    for path in newest[:MOST_FILES]:
        try:
            work = read_work(path)
        except (Unreadable, OSError):
            if template.name in path.name:
                versions.append(SavedFile(path, None, has_answers=True))
            continue
        if template.recognises(work):
            versions.append(SavedFile(path, work, has_answers=not template.is_untouched(work)))
    return versions


def pick_file(versions: list[SavedFile], notebook: OpenNotebook | None) -> Path | None:
    """Choose the open notebook's file or, in a terminal, the newest that has answers."""
    notebooks = [each for each in versions if ".ipynb" in each.path.name.lower()]
    if notebook:
        token = notebook.token.encode()
        likely = [each for each in notebooks if each.work and token in each.path.read_bytes()]
    else:
        likely = [each for each in versions if each.has_answers]
    return next((each.path for each in likely + notebooks), None)


def _is_renamed_notebook(template: Template, path: Path) -> bool:
    if template.name not in path.name or not may_hide_a_notebook(path.name):
        return False
    with path.open("rb") as file:
        return is_notebook(file.read(2**16))


def _files_in(folder: Path, depth: int) -> list[Path]:
    found = []
    with suppress(OSError):  # a folder that is not the student's to read
        for path in folder.iterdir():
            if path.name.startswith(".") or path.name == "lambda_arena":
                continue
            if depth and path.is_dir():
                found += _files_in(path, depth - 1)
            elif path.is_file():
                found.append(path)
    return found
