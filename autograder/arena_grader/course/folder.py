"""A course folder: its settings and where things are. Importing nbgrader is slow, so this does not."""

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from traitlets.config import Config

from arena_grader.course.settings import CONFIG_NAME, config_in, jupyters_config
from arena_grader.formats.errors import ArenaError

if TYPE_CHECKING:
    from lambda_arena.text import CourseLanguage

# What the exchange or `arena collect` puts beside a submission.
TIME_FILE, SECRET_FILE = "timestamp.txt", "submission_secret.txt"
TRAVELLING = (TIME_FILE, SECRET_FILE)
LATE_MARK = "marked_late.txt"
REFUSALS_FILE = "nothing_usable.txt"  # why a student's files were not collected


class Course:
    """An nbgrader course: its folders, its settings and its assignments."""

    def __init__(self, root: Path | str, standalone: bool = False) -> None:
        """Open the course in `root`. A `standalone` one ignores Jupyter's own config folders."""
        self.root = Path(root).resolve()
        if not self.root.is_dir():
            raise ArenaError(f"there is no folder {root}")
        self.config = Config() if standalone else jupyters_config()
        named = self.setting("CourseDirectory", "root", "")
        if named and Path(named).resolve() != self.root:
            if Path(root) == Path() and not self._looks_like_a_course():
                self.root = Path(named).resolve()
            else:  # that other course's gradebook is not this one's
                self.config.CourseDirectory.pop("db_url", None)
        self.config.merge(config_in(self.root))
        self.id: str = self.setting("CourseDirectory", "course_id", "") or "default_course"
        from lambda_arena.text.setting import checked_language  # not needed for `arena --help`

        try:
            # What the author's own text is reduced to. With no setting, it stays as it was written.
            self.text_language = checked_language(self.setting("Arena", "language", "both"))
        except ValueError as error:
            raise ArenaError(f"{CONFIG_NAME}: {error}") from None
        self.source = self._folder("source")
        self.release = self._folder("release")
        self.submitted = self._folder("submitted")
        self.autograded = self._folder("autograded")
        self.feedback = self._folder("feedback")
        self.private = self.root / ".arena"
        if not self.source.is_dir():
            raise ArenaError(
                f"{self.root} is not a course: it has no {self.source.name}/ folder "
                "(use --course DIR, or start one with `arena init DIR`)"
            )
        layout = "{nbgrader_step}/{student_id}/{assignment_id}"
        chosen = self.setting("CourseDirectory", "directory_structure", layout)
        if chosen.replace("\\", "/") != layout:
            raise ArenaError(f"only nbgrader's default directory_structure works, not {chosen}")
        url = self.setting("CourseDirectory", "db_url", "sqlite:///gradebook.db")
        if not url.startswith("sqlite:///"):
            raise ArenaError("only an SQLite gradebook works: see db_url in " + CONFIG_NAME)
        self.gradebook: Path = self.root / url.removeprefix("sqlite:///")

    @cached_property
    def language(self) -> "CourseLanguage":
        """What our pages speak. With no setting that is English, or both in a course of the kit's."""
        from arena_grader.course.kit import is_from_kit

        is_chosen = self.setting("Arena", "language", None) or is_from_kit(self)
        return self.text_language if is_chosen else "en"

    def setting(self, section: str, name: str, default: Any) -> Any:
        """The value of `c.<section>.<name>` in nbgrader_config.py."""
        return self.config.get(section, {}).get(name, default)

    def _looks_like_a_course(self) -> bool:
        return (self.root / CONFIG_NAME).is_file() or self._folder("source").is_dir()

    def _folder(self, step: str) -> Path:
        return self.root / str(self.setting("CourseDirectory", f"{step}_directory", step))

    def assignments(self, only: str | None = None) -> list[str]:
        """Every assignment's id, or just the one asked for once it is known to exist."""
        ids = [folder.name for folder in subfolders(self.source) if any(folder.glob("*.ipynb"))]
        if only is None and not ids:
            raise ArenaError(f"{self.source} holds no assignment")
        if only is None:
            return ids
        if only not in ids:
            close = difflib.get_close_matches(only, ids, n=1)
            advice = f"did you mean {close[0]}?" if close else f"the course has {', '.join(ids)}"
            raise ArenaError(f"there is no assignment {only!r}: {advice}")
        return [only]

    def submitters(self, assignment: str) -> list[str]:
        """The students with a folder for it in submitted/."""
        excluded = self.setting("CourseDirectory", "student_id_exclude", "").split(",")
        names = sorted(os.listdir(self.submitted)) if self.submitted.is_dir() else []
        return [
            student
            for student in names
            if student not in excluded
            and student.isprintable()
            and not student.startswith(".")
            and os.path.isdir(f"{self.submitted}/{student}/{assignment}")
        ]

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other commands from writing. The system frees the lock if this one is killed."""
        from filelock import FileLock, Timeout

        self.private.mkdir(exist_ok=True)
        try:
            held = FileLock(self.private / "lock").acquire(timeout=0)
        except Timeout:
            raise ArenaError("another arena command is writing to this course: try later") from None
        with held:
            yield


def subfolders(folder: Path) -> list[Path]:
    """List the folders in a folder, in order and without hidden ones."""
    children = sorted(folder.iterdir()) if folder.is_dir() else []
    return [child for child in children if child.is_dir() and not child.name.startswith(".")]
