"""File a download under submitted/, without ever destroying an earlier attempt."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena_grader.api.collecting.choosing import choose
from arena_grader.api.collecting.filing import EXPLAINED, file_away
from arena_grader.course import LIBRARY, ArenaError, Course, printable
from arena_grader.formats.archives import LITTER, Item, open_download
from arena_grader.formats.files import write_file
from arena_grader.formats.times import find_zone
from arena_grader.gradebook import connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.people import SENDER, Directory, Person, is_folder_name
from arena_grader.lms import any_system
from arena_grader.lms.adapter import Download
from arena_grader.lms.columns import LmsDirectory
from arena_grader.lms.downloads import FOLDERS, adapter_of, sort_download


@dataclass
class Collected:
    system: str
    outcomes: dict[str, str]  # new, unchanged, replaced or older, for each student placed
    warnings: list[str]
    left: list[Item]  # the files not placed, each with its refusal
    has_roster: bool
    is_zone_guessed: bool  # its times were read in this machine's zone
    listing: Path  # the warnings and the files not placed, as text


def collect(
    course: Course,
    name: str,
    path: Path | str,
    timezone: str | None = None,
    add_unknown: bool = False,
) -> Collected:
    """From an LMS's download, or a folder for each student."""
    course.assignments(name)
    path = Path(path)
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
        directory = LmsDirectory(db)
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
                f"{path} holds no {any_system()} download, "
                f"and no student's folder{''.join(refused[:1])}"
            )
        left, warnings = list(download.strays), list[str]()
        adapter, outcomes = adapter_of(download.system), {}
        with db:
            students = _identify(download, directory, add_unknown, left, warnings)
        for key, student in students.items():
            attempts = list(download.senders.pop(key).attempts.values())
            choice = choose(templates, attempts, adapter.one_file_each, download.system)
            outcome = file_away(course, name, student, download.system, choice, retime=bool(zone))
            outcomes[student] = outcome
            left += choice.left
            warnings += [f"{student}: {warning}" for warning in choice.warnings]
            if outcome in EXPLAINED:
                warnings.append(f"{student}: {EXPLAINED[outcome]}")

    listing = _list_leftovers(course, name, warnings, left)
    is_guess = adapter.has_local_times and not zone
    return Collected(
        download.system, outcomes, warnings, left, directory.has_roster, is_guess, listing
    )


def _is_wrapper(course: Course, directory: Directory, items: list[Item]) -> bool:
    top = next(item.parts[0] for item in items if not item.refusal)
    below = {item.parts[1] for item in items if item.parts[0] == top and item.parts[1:]}

    def is_known(name: str) -> bool:
        return bool(directory.candidates(Person(name, [("login", name), ("name", name)])))

    if (
        is_known(top)
        or below & {".git", LIBRARY, *course.assignments()}
        or any(item.may_be_work for item in items if item.parts[:-1] == (top,))
    ):
        return False
    return len(below) > 1 or any(map(is_known, below))


def _identify(
    download: Download,
    directory: Directory,
    add_unknown: bool,
    left: list[Item],
    warnings: list[str],
) -> dict[str, str]:
    """Each sender's student id. The files of those who cannot be told go to `left`."""
    found = {key: directory.candidates(sender.person) for key, sender in download.senders.items()}
    sure = set().union(*found.values())
    guessed = {key for key, students in found.items() if not students}
    for key in guessed:
        found[key] = directory.candidates(Person(key, download.senders[key].guesses)) - sure
    claims = Counter(
        student for students in found.values() if len(students) == 1 for student in students
    )
    identified = {}
    for key, sender in download.senders.items():
        person, students = sender.person, sorted(found[key])
        student, problem = students[0] if students else person.id, ""
        advice = "rename it" if download.system == FOLDERS else "import the LMS's own roster"
        if len(students) > 1:
            problem = f"on the roster, {person.label} could be {' or '.join(students)}: {advice}"
        elif claims[student] > 1 and student != person.id:
            problem = f"more than one sender matches {student} on the roster: {advice}"
        elif not students and sender.is_loose:
            problem = "it is in no student's folder, and is named after nobody on the roster"
        elif not students and directory.has_roster and not add_unknown:
            problem = f"{person.label} is not on the roster: add them to it, or use --add-unknown"
        elif not is_folder_name(student):
            problem = f"{student!r} cannot be a folder's name"
        if problem:
            left += [
                item.refused(item.refusal or problem)
                for each in sender.attempts.values()
                for item in each.items
            ]
            continue
        identified[key] = student
        if students and key in guessed:
            warnings.append(f"{student}: matched by a part of the name {key}")
        kept = [alias for alias in person.aliases if alias[0] == adapter_of(download.system).key]
        kept += [(SENDER, name) for kind, name in person.aliases if kind == "name" and not students]
        directory.remember(student, kept)
    return identified


def _list_leftovers(course: Course, name: str, warnings: list[str], left: list[Item]) -> Path:
    left.sort(
        key=lambda item: (
            "roster" not in item.refusal,
            item.refusal == LITTER or "receipt" in item.refusal,
        )
    )
    lines = []
    if warnings:
        lines += ["Placed, but look at:", *(f"  {warning}" for warning in warnings)]
    if left:
        lines += [f"Not placed ({len(left)}):", *(f"  {i.origin}: {i.refusal}" for i in left)]
    listing = course.root / "reports" / f"collect-{name}.txt"
    write_file(listing, "".join(f"{printable(line)}\n" for line in lines).encode())
    return listing
