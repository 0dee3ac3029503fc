"""The course that comes with the package."""

from pathlib import Path

from arena_grader.course import CONFIG_NAME, LIBRARY, ArenaError, Course, subfolders
from arena_grader.course.catalogue import catalogue_path
from arena_grader.formats.files import Files, read_files, write_files
from lambda_arena.text.setting import rules_path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course as data; in a checkout, the course is the repository.
KIT = _PACKAGE / "kit" if (_PACKAGE / "kit").is_dir() else _PACKAGE.parents[1]


def kit_files() -> Files:
    """Return all the files that a new course starts with."""
    files = {CONFIG_NAME: (KIT / CONFIG_NAME).read_bytes()}
    for part in ("source", "notebooks", "sample"):
        files |= {f"{part}/{n}": c for n, c in read_files(KIT / part, skip=LIBRARY).items()}
    for problem in subfolders(KIT / "source"):
        for path in (catalogue_path(KIT, problem.name), rules_path(KIT, problem.name)):
            if path.exists():
                files[path.relative_to(KIT).as_posix()] = path.read_bytes()
    return files


def is_from_kit(course: Course) -> bool:
    """Whether the course still has one of the kit's problems or lectures."""
    return any(
        (folder / each.name).exists()
        for part, folder in (("source", course.source), ("notebooks", course.root / "notebooks"))
        for each in (KIT / part).glob("[!.]*")
    )


def init(folder: Path | str) -> Course:
    """Copy a writable course into a new folder."""
    folder = Path(folder)
    if folder.exists() and (
        not folder.is_dir() or any(each.name != ".git" for each in folder.iterdir())
    ):
        raise ArenaError(f"{folder} already exists and is not an empty folder: choose a new one")
    write_files(folder, kit_files())
    (folder / "exchange").mkdir()
    return Course(folder)
