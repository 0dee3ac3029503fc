"""`arena collect`: file a download under submitted/, without ever destroying an earlier attempt."""

import shutil
import time
from collections import Counter
from functools import partial
from itertools import count
from pathlib import Path

from arena_grader.assignment import load_assignment
from arena_grader.collect.choosing import Choice, choose
from arena_grader.collect.systems import Download, sort_download
from arena_grader.collect.unpacking import LITTER, Item, open_download
from arena_grader.course import LIBRARY, ArenaError, Course, printable, subfolders
from arena_grader.files import list_files, write_file, write_files
from arena_grader.gradebook import connect
from arena_grader.people import Directory, Person, is_folder_name
from arena_grader.times import find_zone
from lambda_arena.handin.finding import may_be_work

ORDER_FILE = (
    ".attempt"  # which system's attempt a submission is, to tell a later one from an earlier
)
MOST_LINES = 30


def collect(
    course: Course, name: str, path: Path, timezone: str | None = None, add_unknown: bool = False
) -> None:
    course.assignments(name)
    if not path.exists():
        raise ArenaError(f"there is no file or folder {path}")
    if course.submitted.is_relative_to(path.resolve()) or path.resolve().is_relative_to(
        course.submitted
    ):
        raise ArenaError(
            f"{path} overlaps {course.submitted.name}/, which is where collected work goes"
        )
    timezone = timezone or course.setting("Arena", "timezone", None)
    zone = find_zone(timezone) if timezone else None
    with course.lock(), connect(course) as db:
        templates = load_assignment(course, db, name).templates
        directory = Directory(db)
        download = sort_download(
            open_download(path), path, zone, partial(_is_wrapper, course, directory)
        )
        if not download.senders:
            refused = [
                f" ({item.origin}: {item.refusal})"
                for item in download.strays
                if item.refusal != LITTER
            ]
            raise ArenaError(
                f"{path} holds no Canvas, Moodle or Blackboard download, "
                f"and no student's folder{''.join(refused[:1])}"
            )
        left, warnings, outcomes = list(download.strays), [], Counter[str]()
        with db:
            students = _identify(download, directory, add_unknown, left)
        for key, student in students.items():
            choice = choose(
                templates,
                list(download.senders.pop(key).attempts.values()),
                download.system == "Canvas",
            )
            outcomes[_file_away(course, name, student, download.system, choice)] += 1
            left += choice.left
            warnings += [f"{student}: {warning}" for warning in choice.warnings]

    counts = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.items())
    print(f"{name}, from {download.system}: {counts or 'nothing placed'}")
    if not directory.has_roster:
        print("There is no roster, so students' ids come from the download.")
    if download.system == "Blackboard" and not zone:
        print(f"Its times were read in this machine's zone, {time.strftime('%Z')}: see --timezone.")
    _list_leftovers(course, name, warnings, left)
    if not outcomes:
        raise ArenaError("nobody in the download matches the roster")


def _is_wrapper(course: Course, directory: Directory, items: list[Item]) -> bool:
    top = next(item.parts[0] for item in items if not item.refusal)
    below = {item.parts[1] for item in items if item.parts[0] == top and item.parts[1:]}

    def is_known(name: str) -> bool:
        return bool(directory.candidates(Person(name, [("login", name), ("name", name)])))

    if (
        is_known(top)
        or below & {".git", LIBRARY, *course.assignments()}
        or any(map(may_be_work, below))
    ):
        return False
    return len(below) > 1 or any(map(is_known, below))


def _identify(
    download: Download, directory: Directory, add_unknown: bool, left: list[Item]
) -> dict[str, str]:
    """Each sender's student id. The files of those who cannot be told go to `left`."""
    found = {key: directory.candidates(sender.person) for key, sender in download.senders.items()}
    claims = Counter(
        student for students in found.values() if len(students) == 1 for student in students
    )
    identified = {}
    for key, sender in download.senders.items():
        person, students = sender.person, sorted(found[key])
        problem = ""
        if len(students) > 1:
            problem = (
                f"{person.label} could be {' or '.join(students)}: import the LMS's own roster"
            )
        elif students and claims[students[0]] > 1 and students[0] != person.id:
            problem = f"more than one sender matches {students[0]}: import the LMS's own roster"
        elif not students and directory.has_roster and not add_unknown:
            problem = f"{person.label} is not on the roster: add them to it, or use --add-unknown"
        elif not is_folder_name(student := students[0] if students else person.id):
            problem = f"{student!r} cannot be a folder's name"
        if problem:
            left += [
                item.refused(item.refusal or problem)
                for each in sender.attempts.values()
                for item in each.items
            ]
        else:
            identified[key] = student
            directory.remember(
                student, [alias for alias in person.aliases if alias[0] in ("canvas", "moodle")]
            )
    return identified


def _file_away(course: Course, name: str, student: str, system: str, choice: Choice) -> str:
    folder, archive = course.submitted / student / name, course.root / "attempts" / student / name

    def holds_this(place: Path) -> bool:
        return {n: path.read_bytes() for n, path in list_files(place).items()} == choice.files

    def next_slot() -> Path:
        archive.mkdir(parents=True, exist_ok=True)
        return next(
            archive / str(number) for number in count(1) if not (archive / str(number)).exists()
        )

    marker = folder / ORDER_FILE
    filed_by, _, filed_order = (
        marker.read_text().partition("\n") if marker.exists() else ("", "", "")
    )
    order = {ORDER_FILE: f"{system}\n{choice.order}".encode()}
    if filed_by == system and choice.order and choice.order < filed_order:
        if not any(map(holds_this, subfolders(archive))):
            write_files(next_slot(), choice.files | order)
        return "older than what is filed (kept in attempts/)"
    if folder.exists() and holds_this(folder):
        write_files(folder, order)
        return "unchanged"
    # Built aside and renamed into place, so that a submission is never half there.
    draft = course.submitted / f".{student}-{name}"
    shutil.rmtree(draft, ignore_errors=True)
    write_files(draft, choice.files | order)
    replaced = folder.exists()
    if replaced:
        shutil.move(folder, next_slot())
    folder.parent.mkdir(exist_ok=True)
    draft.rename(folder)
    return "replaced (the earlier kept in attempts/)" if replaced else "new"


def _list_leftovers(course: Course, name: str, warnings: list[str], left: list[Item]) -> None:
    left.sort(
        key=lambda item: (
            "roster" not in item.refusal,
            item.refusal == LITTER or "receipt" in item.refusal,
        )
    )
    lines = ["Placed, but look at:", *(f"  {warning}" for warning in warnings)] * bool(warnings)
    lines += [
        f"Not placed ({len(left)}):",
        *(f"  {item.origin}: {item.refusal}" for item in left),
    ] * bool(left)
    lines = [printable(line) for line in lines]
    listing = course.root / "reports" / f"collect-{name}.txt"
    write_file(listing, "".join(f"{line}\n" for line in lines).encode())
    for line in lines[:MOST_LINES]:
        print(line)
    if len(lines) > MOST_LINES:
        print(
            f"  ... and {len(lines) - MOST_LINES} more, all in {listing.relative_to(course.root)}"
        )
