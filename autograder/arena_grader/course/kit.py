"""The course that comes with the package."""

from pathlib import Path

from arena_grader.course import CONFIG_NAME, LIBRARY, ArenaError, Course, subfolders
from arena_grader.course.catalogue import catalogue_path
from arena_grader.formats.files import read_files, write_file, write_files

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course as data; in a checkout, the course is the repository.
KIT = _PACKAGE / "kit" if (_PACKAGE / "kit").is_dir() else _PACKAGE.parents[1]


def init(folder: Path | str) -> Course:
    """Copy a writable course into a new folder."""
    folder = Path(folder)
    if folder.exists() and (
        not folder.is_dir() or any(each.name != ".git" for each in folder.iterdir())
    ):
        raise ArenaError(f"{folder} already exists and is not an empty folder: choose a new one")
    for part in ("source", "notebooks", "sample"):
        write_files(folder / part, read_files(KIT / part, skip=LIBRARY))
    for problem in subfolders(KIT / "source"):
        answers = catalogue_path(KIT, problem.name).read_bytes()
        write_file(catalogue_path(folder, problem.name), answers)
    write_files(folder, {CONFIG_NAME: (KIT / CONFIG_NAME).read_bytes()})
    (folder / "exchange").mkdir()
    return Course(folder)
