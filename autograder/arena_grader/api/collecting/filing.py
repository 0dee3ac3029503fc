"""Put one student's chosen files in submitted/, and whatever they displace in attempts/."""

import shutil
from itertools import count
from pathlib import Path

from arena_grader.api.collecting.choosing import Choice
from arena_grader.course import TIME_FILE, Course, subfolders
from arena_grader.formats.files import Files, list_files, write_files
from lambda_arena.marking.finding import may_be_work, may_hide_a_notebook
from lambda_arena.marking.reading import is_notebook

ORDER_FILE = ".attempt"  # the system and its attempt, to tell a later one from an earlier
EXPLAINED = {
    "replaced": "this replaced earlier work, which is now in attempts/",
    "older": "submitted/ already holds newer work, so this is only in attempts/",
}


def file_away(
    course: Course, name: str, student: str, system: str, choice: Choice, retime: bool
) -> str:
    """Returns new, unchanged, replaced or older. With `retime`, the same attempt takes its new time."""
    folder, archive = course.submitted / student / name, course.root / "attempts" / student / name
    marker = folder / ORDER_FILE
    filed_by, _, filed_order = (
        marker.read_text().partition("\n") if marker.exists() else ("", "", "")
    )
    ordered = filed_by == system and bool(choice.order and filed_order)
    filed, files = _contents(folder), dict(choice.files)
    order = {ORDER_FILE: f"{system}\n{choice.order}".encode()}

    # A commit for another problem, or the same file sent again, must not make this work late.
    is_retimed = retime and ordered and choice.order == filed_order
    if TIME_FILE in filed and _code(filed) == _code(files) and not is_retimed:
        files[TIME_FILE] = filed[TIME_FILE]
    if filed == files:
        if not ordered or choice.order > filed_order:
            write_files(folder, order)
        return "unchanged"
    was_displaced = any(_contents(place) == files for place in subfolders(archive))
    if filed and (choice.order < filed_order if ordered else was_displaced):
        if not was_displaced:
            write_files(_next_slot(archive), files | order)
        return "older"

    # Built aside and renamed into place, so that a submission is never half there.
    draft = course.submitted / f".{student}-{name}"
    shutil.rmtree(draft, ignore_errors=True)
    write_files(draft, files | order)
    if folder.exists():
        shutil.move(folder, _next_slot(archive))
    folder.parent.mkdir(exist_ok=True)
    draft.rename(folder)
    return "replaced" if filed else "new"


def _contents(folder: Path) -> Files:
    return {name: path.read_bytes() for name, path in list_files(folder).items()}


def _code(files: Files) -> Files:
    return {
        name: content
        for name, content in files.items()
        if may_be_work(name) or (may_hide_a_notebook(name) and is_notebook(content))
    }


def _next_slot(archive: Path) -> Path:
    archive.mkdir(parents=True, exist_ok=True)
    return next(
        archive / str(number) for number in count(1) if not (archive / str(number)).exists()
    )
