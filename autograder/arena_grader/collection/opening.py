"""Open what the instructor named: a class's download, or one student's own files."""

import zipfile
from datetime import tzinfo
from functools import partial
from pathlib import Path

from arena_grader.collection.filing import ONE_STUDENT
from arena_grader.collection.identifying import Identifier
from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.formats.archives import LITTER, Item, lone_file, open_download
from arena_grader.gradebook.people import Directory, Person
from arena_grader.lms import any_system
from arena_grader.lms.adapter import Download
from arena_grader.lms.downloads import FOLDERS, sort_download


def open_senders(
    course: Course, path: Path, zone: tzinfo | None, identifier: Identifier, student: str | None
) -> Download:
    """Open `path` and sort its files by who sent them.

    With `student`, a path that is no class's download is taken as that student's own files.
    """
    if not path.exists():
        raise ArenaError(f"there is no file or folder {path}")
    if course.submitted.is_relative_to(path.resolve()) or path.resolve().is_relative_to(
        course.submitted
    ):
        raise ArenaError(
            f"{path} overlaps {course.submitted.name}/, which is where collected work goes"
        )
    directory = identifier.directory
    if student and path.is_file() and path.suffix != ".zip" and not zipfile.is_zipfile(path):
        return _own(path, student, [lone_file(path)])
    items, is_wrapper = open_download(path), partial(_is_wrapper, course, directory)
    download = sort_download(items, path, zone, is_wrapper, identifier.familiarity)
    if student and download.system == FOLDERS:
        named = set().union(
            *(
                directory.candidates(sender.person)
                or directory.candidates(Person("", sender.guesses))
                or (identifier.groups.named(sender.name) if identifier.groups.is_given else set())
                for sender in download.senders.values()
            )
        )
        if named <= {student} and (not named or len(download.senders) == 1):
            return _own(path, student, items)
    if not download.senders:
        refused = [f" ({i.origin}: {i.refusal})" for i in download.strays if i.refusal != LITTER]
        raise ArenaError(
            f"{path} holds no {any_system()} download, "
            f"and no student's folder{''.join(refused[:1])}"
        )
    return download


def _own(path: Path, student: str, items: list[Item]) -> Download:
    if not any(item.may_hold_code for item in items):
        raise ArenaError(f"{path} holds no notebook or .py file")
    download = Download(ONE_STUDENT)
    download.attempt(student, Person(student, [("login", student)])).items += items
    return download


def _is_wrapper(course: Course, directory: Directory, items: list[Item]) -> bool:
    """Whether the one folder that holds all the files is the download's, and not a student's."""
    top = next(item.parts[0] for item in items if not item.refusal)
    below = {item.parts[1] for item in items if item.parts[0] == top and item.parts[1:]}

    def is_known(name: str) -> bool:
        return bool(directory.candidates(Person(name, [("login", name), ("name", name)])))

    loose = [item for item in items if item.parts[:-1] == (top,) and item.may_be_work]
    if is_known(top) or below & {".git", LIBRARY, *course.assignments()}:
        return False
    if loose:
        return sum(is_known(item.parts[-1].rpartition(".")[0]) for item in loose) > 1
    return len(below) > 1 or any(map(is_known, below))
