"""File a download under submitted/, without ever destroying an earlier attempt."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from arena_grader.collection.choosing import Choice, choose
from arena_grader.collection.filing import EXPLAINED, ONE_STUDENT, file_away
from arena_grader.collection.identifying import Identifier, Placing
from arena_grader.collection.journal import Journal
from arena_grader.collection.opening import open_senders
from arena_grader.collection.timing import HandInTimes, tell_apart, unmask
from arena_grader.collection.wrong_problem import SAMPLE, refuse_other_work
from arena_grader.course import LATE_MARK, TIME_FILE, ArenaError, Course, printable
from arena_grader.formats.archives import LITTER, Item
from arena_grader.formats.files import write_file
from arena_grader.formats.names import portable
from arena_grader.formats.times import find_zone
from arena_grader.gradebook import Database, connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.clearing import clear_grade
from arena_grader.gradebook.exclusions import dropped_students, students_to_grade, withdrawals
from arena_grader.gradebook.lookup import find_student
from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Download
from arena_grader.lms.columns import LmsDirectory
from arena_grader.lms.downloads import adapter_of
from arena_grader.lms.submissions import read_submissions
from lambda_arena.engine import Template


@dataclass
class Collected:
    """What a collection placed, and what it left out."""

    system: str
    outcomes: dict[str, str]  # new, unchanged, retimed, kept, replaced or older, by student
    warnings: list[str]
    left: list[Item]  # the files not placed, each with its refusal
    has_roster: bool
    is_zone_guessed: bool  # its times were read in this machine's zone
    listing: Path  # `lines`, as a text file. A dry run does not write it.
    groups: dict[str, list[str]] = field(default_factory=dict)  # with who got their work

    @property
    def lines(self) -> list[str]:
        """The warnings, the files that were not placed and the groups, as lines to print."""
        lines = []
        if self.warnings:
            lines += ["Placed, but look at:", *(f"  {warning}" for warning in self.warnings)]
        if self.left:
            lines.append(f"Not placed ({len(self.left)}):")
            lines += [
                f"  {item.origin}: {item.refusal}" for item in sorted(self.left, key=_urgency)
            ]
        if self.groups:
            lines.append(f"Groups ({len(self.groups)}):")
            lines += [f"  {group}: {', '.join(members)}" for group, members in self.groups.items()]
        return list(map(printable, lines))


def collect(
    course: Course,
    name: str,
    path: Path | str,
    timezone: str | None = None,
    add_unknown: bool = False,
    *,
    student: str | None = None,
    times: Path | str | None = None,
    groups: Path | str | None = None,
    dry_run: bool = False,
    force: bool = False,
) -> Collected:
    """Put each student's work from a download into submitted/.

    `path` is an LMS's download, a folder for each student, or with `student` one student's files.
    docs/files.md describes the other arguments.
    """
    course.assignments(name)
    path = Path(path)
    timezone = timezone or course.setting("Arena", "timezone", None)
    zone = find_zone(timezone) if timezone else None
    with course.lock(), connect(course) as db:
        templates = load_assignment(course, db, name).templates
        directory = LmsDirectory(db)
        identifier = Identifier(directory, add_unknown)
        identifier.learn_groups(course, name, Path(groups) if groups else None)
        student = None if student is None else _student(course, db, identifier, student)
        download = open_senders(course, path, zone, identifier, student)
        adapter = adapter_of(download.system)
        entries = read_submissions(Path(times), adapter, zone) if times else []
        if not groups:
            identifier.note_groups([entry.person for entry in entries])
        tell_apart(download, entries)
        pseudonyms = unmask(download, entries)
        placings = identifier.identify(download)
        done = Collected(
            *(download.system, {}, identifier.warnings, download.strays + identifier.left),
            has_roster=directory.has_roster,
            is_zone_guessed=not zone and (adapter.has_local_times or any(e.clock for e in entries)),
            listing=course.root / "reports" / f"collect-{name}.txt",
        )
        if student and download.system != ONE_STUDENT:
            placings = _only(student, placings, path, done)
        hand_in_times = HandInTimes(db, name, download.system, done.warnings)
        if times:
            hand_in_times.give_times(Path(times), entries, placings, directory)
        pseudonyms |= _revealed(download, placings, directory)
        _note_pseudonyms(download, placings, pseudonyms, directory, done)

        choices = _choices(templates, download, placings, path)
        sample = list(islice(choices, SAMPLE))
        if not force:
            refuse_other_work(course, db, name, templates, [choice for _, choice in sample])
        journal = Journal(course, name, str(path.resolve()), dry_run)
        journal.added = directory.added
        db.rollback() if dry_run else db.commit()
        for placing, choice in chain(sample, choices):
            done.left += choice.left
            done.warnings += [
                f"{placing.group or placing.students[0]}: {w}" for w in choice.warnings
            ]
            for member in placing.students:
                own = replace(choice, warnings=[])
                outcome = done.outcomes[member] = file_away(
                    course, name, member, done.system, own, bool(zone or times), force, journal
                )
                own.warnings += filter(None, [EXPLAINED.get(outcome)])
                done.warnings += [f"{member}: {warning}" for warning in own.warnings]
                folder = course.submitted / member / name
                held = choice.files if dry_run else {each.name for each in folder.iterdir()}
                # Where the LMS marks late work, the rest needs no time.
                if LATE_MARK in held or not (TIME_FILE in held or adapter.marks_late):
                    hand_in_times.note_untimed(member, LATE_MARK in held)
            if placing.group:
                done.groups[placing.group] = placing.students
            if (pseudonym := pseudonyms.get(placing.key)) and pseudonym not in placing.students:
                _retire(course, db, name, pseudonym, journal, done)
        hand_in_times.report()
        _note_exclusions(course, db, name, done, dry_run)
    if not dry_run:
        write_file(done.listing, "".join(f"{line}\n" for line in done.lines).encode())
    return done


def _student(course: Course, db: Database, identifier: Identifier, words: str) -> str:
    try:
        return find_student(course, db, words)
    except ArenaError as error:
        if (identifier.directory.has_roster and not identifier.add_unknown) or not words.strip():
            raise ArenaError(f"{error} (--add-unknown adds one)") from None
        return portable(words)


def _only(student: str, placings: list[Placing], path: Path, done: Collected) -> list[Placing]:
    own = [replace(each, students=[student]) for each in placings if student in each.students]
    if not own:
        raise ArenaError(f"{path} holds others' work, but none of {student}'s")
    done.left = []
    done.warnings[:] = [each for each in done.warnings if each.startswith(f"{student}: ")]
    return own


def _choices(
    templates: list[Template], download: Download, placings: list[Placing], path: Path
) -> Iterator[tuple[Placing, Choice]]:
    """Choose each sender's files, one sender at a time, so that no class is in memory at once."""
    one_file_each = adapter_of(download.system).one_file_each
    download.senders.clear()
    while placings:
        placing = placings.pop(0)
        choice = choose(
            templates, placing.attempts, one_file_each or placing.is_pieced, download.system
        )
        if placing.is_pieced:  # that order holds only within this download
            choice.order, choice.arrivals = "", {}
        choice.modified += f" {path.stat().st_mtime_ns:020}"
        choice.source, choice.group = str(path.resolve()), placing.group
        yield placing, choice


def _revealed(
    download: Download, placings: list[Placing], directory: LmsDirectory
) -> dict[str, str]:
    """The pseudonyms, by key, of senders who were anonymous in an earlier download."""
    kind = adapter_of(download.system).key
    return {
        each.key: student
        for each in placings
        if not (each.group or download.senders[each.key].is_anonymous)
        for student in directory.candidates(Person("", [(kind, each.key)])) - set(each.students)
        if student.endswith(f"-{each.key}") and directory.is_nameless(student)
    }


def _note_pseudonyms(
    download: Download,
    placings: list[Placing],
    named: dict[str, str],
    directory: LmsDirectory,
    done: Collected,
) -> None:
    adapter = adapter_of(done.system)
    hidden = [p for p in placings if p.key not in named and download.senders[p.key].is_anonymous]
    advice = f"collect again with --times and {adapter.times_file}"
    matched = sum(bool(directory.names.get(each.students[0])) for each in hidden)
    if count := len(hidden) - matched:
        done.warnings.append(
            f"{count} are anonymous, and filed under pseudonyms. To name them, {advice}"
        )
    if matched and adapter.has_passing_numbers:
        done.warnings.append(
            f"{matched} are anonymous, and matched by a number that differs for each assignment. "
            f"If the roster is not this one's, use --undo, then {advice}"
        )


def _note_exclusions(
    course: Course, db: Database, name: str, done: Collected, is_dry: bool
) -> None:
    """Warn of dropped or withdrawn students. Their work is filed, in case they come back."""
    dropped = dropped_students(db) & done.outcomes.keys()
    for student in sorted(dropped):
        done.warnings.append(f"{student}: dropped, so not graded (see `arena drop --undo`)")
    withdrawn = (withdrawals(db, name).keys() & done.outcomes.keys()) - dropped
    counting = students_to_grade(course, db, name) if withdrawn else []
    for student in sorted(withdrawn):
        if student in counting or (is_dry and done.outcomes[student] in ("new", "replaced")):
            done.warnings.append(f"{student}: their grade was withdrawn, but this new work counts")
        else:
            done.warnings.append(
                f"{student}: this work stays withdrawn (see `arena withdraw --undo`)"
            )


def _retire(
    course: Course, db: Database, name: str, pseudonym: str, journal: Journal, done: Collected
) -> None:
    """Remove a pseudonym whose work now has its student, so that it is not graded twice."""
    if (course.submitted / pseudonym / name).is_dir() and not journal.is_dry:
        with db:
            if clear_grade(db, name, pseudonym):
                journal.set_aside(pseudonym)
                LmsDirectory(db).forget([("", "", pseudonym)])
            else:
                done.warnings.append(f"{pseudonym}: has manual marks, which stay under that name")


def _urgency(item: Item) -> tuple[bool, bool]:
    is_routine = item.refusal == LITTER or "receipt" in item.refusal
    return "roster" not in item.refusal and "--groups" not in item.refusal, is_routine
