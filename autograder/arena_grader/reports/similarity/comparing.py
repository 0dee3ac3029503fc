"""Read a class's work, find the similar pairs, and write the page that shows them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.formats.archives import Item, Unusable, open_download, with_zips_opened
from arena_grader.formats.files import list_files, write_file
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.connection import copy_in_memory
from arena_grader.gradebook.sharing import groups_of
from arena_grader.reports.pages.rendering import render
from arena_grader.reports.similarity.ranking import SimilarPair, most_sharers, similar_pairs
from arena_grader.reports.similarity.shapes import Starter, passages
from lambda_arena.engine import Template, Unreadable, Work, find_work, parse_work

MOST_SHOWN = 50  # pairs

Readers = Mapping[str, Callable[[], bytes]]  # one author's files, by path


@dataclass
class Similarity:
    """The pairs that are worth a look, and what was compared."""

    pairs: list[SimilarPair]  # the strongest first
    compared: int  # submissions, with a group's counted once
    outside: int  # how many more came from `against`
    unread: list[str]  # the students in whose files no work was found
    page: Path


def similar(course: Course, name: str, against: Path | str | None = None) -> Similarity:
    """Find the submissions that share rare code, and write reports/similar-<name>.html.

    `against` is more work to compare with, such as last year's: a course, or a folder or zip with a
    file or a folder for each author. No mark changes.
    """
    course.assignments(name)
    with copy_in_memory(course) as db:
        templates = load_assignment(course, db, name).templates
    starter = Starter([s.shown for t in templates for s in t.slots if s.cell.kind == "code"])
    code = {author: _code(templates, files) for author, files in _students(course, name)}
    work = {author: passages(cells, starter) for author, cells in code.items() if cells}
    if not work:
        raise ArenaError(f"{name} has no work to compare: run `arena collect {name} DOWNLOAD`")
    outsiders = {
        author: passages(cells, starter)
        for author, files in (_outsiders(course, Path(against)) if against else ())
        if (cells := _code(templates, files))
    }
    if against and not outsiders:
        raise ArenaError(f"{against} holds no work for {name}")
    pairs = similar_pairs(work | outsiders, outsiders)
    unread = [author for author in code if author not in work]
    page = course.root / "reports" / f"similar-{name}.html"
    found = Similarity(pairs, len(work), len(outsiders), unread, page)
    common = most_sharers(len(work) + len(outsiders))
    shown = pairs[:MOST_SHOWN]
    write_file(page, render("similar", assignment=name, found=found, pairs=shown, common=common))
    return found


def _students(course: Course, name: str) -> Iterator[tuple[str, Readers]]:
    """Yield each student's files, and a group's just once."""
    groups, members = groups_of(course, name), defaultdict[object, list[str]](list)
    for student in course.submitters(name):
        members[groups.get(student, student)].append(student)
    for students in members.values():
        paths = list_files(course.submitted / students[0] / name, skip=LIBRARY)
        yield "+".join(students), {file: path.read_bytes for file, path in paths.items()}


def _outsiders(course: Course, path: Path) -> Iterator[tuple[str, Readers]]:
    """Yield the files of each entry of a folder or zip, under a label that no student's id can be."""
    if not path.exists():
        raise ArenaError(f"there is no file or folder {path}")
    label = path.resolve().name
    path = path / "submitted" if (path / "submitted").is_dir() else path
    if path.resolve().is_relative_to(course.submitted):
        raise ArenaError(f"{path} is this class's own work: --against takes other work")
    if path.is_file() and path.suffix.lower() != ".zip":
        yield f"{path.resolve().parent.name}/{label}", {path.name: path.read_bytes}
        return
    items = [item for item in open_download(path) if not item.refusal]
    while len({item.parts[0] for item in items}) == 1 and all(item.parts[1:] for item in items):
        label += f"/{items[0].parts[0]}"
        items = [item.moved(*item.parts[1:]) for item in items]
    authors: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        authors[item.parts[0]].append(item)
    for author, own in authors.items():
        files = (item for item in with_zips_opened(own) if not item.refusal)
        yield f"{label}/{author}", {"/".join(item.parts): item.read for item in files}


def _code(templates: list[Template], files: Readers) -> list[str]:
    """Return the code cells of the files that grading would take."""
    cells = []
    for template in (each for each in templates if not each.asks_nothing):
        with suppress(Unreadable, Unusable, OSError):
            work = find_work(template, files, partial(_read, files)).work
            cells += [cell.source for cell in work.cells if cell.kind == "code"]
    return list(dict.fromkeys(cells))


def _read(files: Readers, name: str) -> Work:
    return parse_work(files[name](), name)
