"""A course folder: its settings, its layout and the files that it starts with."""

from arena_grader.course.folder import (
    LATE_MARK,
    REFUSALS_FILE,
    SECRET_FILE,
    TIME_FILE,
    TRAVELLING,
    Course,
    subfolders,
)
from arena_grader.course.settings import CONFIG_NAME
from arena_grader.formats.errors import ArenaError, printable
from arena_grader.formats.files import LIBRARY

__all__ = [
    "CONFIG_NAME",
    "LATE_MARK",
    "LIBRARY",
    "REFUSALS_FILE",
    "SECRET_FILE",
    "TIME_FILE",
    "TRAVELLING",
    "ArenaError",
    "Course",
    "printable",
    "subfolders",
]
