"""`arena collect`: file a download under submitted/, without ever destroying an earlier attempt."""

import time
from collections import Counter
from functools import partial
from pathlib import Path

from arena_grader.assignment import load_assignment
from arena_grader.collect.choosing import choose
from arena_grader.collect.filing import EXPLAINED, file_away
from arena_grader.collect.systems import FOLDERS, Download, sort_download
from arena_grader.collect.unpacking import LITTER, Item, open_download
from arena_grader.course import LIBRARY, ArenaError, Course, printable
from arena_grader.files import write_file
from arena_grader.gradebook import connect
from arena_grader.people import SENDER, Directory, Person, is_folder_name
from arena_grader.times import find_zone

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
        left, warnings = list(download.strays), list[str]()
        outcomes: Counter[str] = Counter()
        with db:
            students = _identify(download, directory, add_unknown, left, warnings)
        for key, student in students.items():
            attempts = list(download.senders.pop(key).attempts.values())
            choice = choose(templates, attempts, download.system == "Canvas")
            outcome = file_away(course, name, student, download.system, choice, retime=bool(zone))
            outcomes[outcome] += 1
            left += choice.left
            warnings += [f"{student}: {warning}" for warning in choice.warnings]
            warnings += [f"{student}: {EXPLAINED[outcome]}"] if outcome in EXPLAINED else []

    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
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
        kept = [alias for alias in person.aliases if alias[0] in ("canvas", "moodle")]
        kept += [(SENDER, name) for kind, name in person.aliases if kind == "name" and not students]
        directory.remember(student, kept)
    return identified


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
