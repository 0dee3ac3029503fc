"""Match each sender in a download to a student, or to a group."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from arena_grader.course import ArenaError, Course
from arena_grader.course.receipts import read_receipt
from arena_grader.formats.archives import Item
from arena_grader.formats.names import portable
from arena_grader.gradebook.people import SENDER, Directory, Person, is_folder_name
from arena_grader.lms.adapter import Attempt, Download, Sender
from arena_grader.lms.downloads import FOLDERS, adapter_of
from arena_grader.lms.groups import Groups, read_members

_VERSION = re.compile(
    r"(?i)(?:[-_ .]*(?:v|ver|version|rev)[-_ .]?(\d{1,3})| ?[(（](\d{1,3})[)）]|[-_ ](\d{1,2})"
    r"|[-_ .(（]*(?:final|fixed|new|updated?|resubmi\w*|最终版?|最新版?|修改版?|新版?)[)）]?)$"
)


@dataclass
class Placing:
    """One sender's attempts, and the students who get them."""

    key: str  # its sender's
    students: list[str]
    attempts: list[Attempt]
    group: str = ""
    is_pieced: bool = False  # from several of the download's top files or folders


@dataclass
class Identifier:
    """Matches senders to students by the roster and the groups, and never guesses a namesake."""

    directory: Directory
    add_unknown: bool
    groups: Groups = field(default_factory=lambda: Groups({}))
    left: list[Item] = field(default_factory=list)  # the files of those who cannot be told
    warnings: list[str] = field(default_factory=list)

    def learn_groups(self, course: Course, name: str, path: Path | None) -> None:
        """Read the groups from a file, or else take the roster's.

        Without a file, work that is collected already stays with the group that sent it.
        """
        if path is None:
            of = dict(self.directory.groups)
            for student in course.submitters(name) if of else []:
                if group := read_receipt(course.submitted / student / name).group:
                    of[student] = group
            self.groups = Groups(of)
            return
        of = {}
        for person in read_members(path):
            found, group = self.directory.candidates(person), str(person.group)
            if not found and self._takes_strangers and is_folder_name(portable(person.id)):
                found = {portable(person.id)}
                self.directory.remember(portable(person.id), person.aliases)
            if len(found) != 1:
                self.warnings.append(f"{person.label}, of {group}, matches no one student")
            elif of.setdefault(student := found.pop(), group).casefold() != group.casefold():
                raise ArenaError(f"{path} puts {student} in both {of[student]} and {group}")
        if not of:
            raise ArenaError(f"nobody in {path} is on the roster: is it another course's?")
        self.groups = Groups(of, is_given=True)

    def note_groups(self, people: list[Person]) -> None:
        """Add the groups in a list of hand-in times. They weigh only as much as a roster's."""
        of = dict(self.groups.of)
        for person in people:
            if person.group and len(found := self.directory.candidates(person)) == 1:
                of[found.pop()] = person.group
        self.groups = Groups(of)

    @property
    def _takes_strangers(self) -> bool:
        return self.add_unknown or not self.directory.has_roster

    def familiarity(self, person: Person) -> int:
        """Rate how well the roster knows this person, from 0 for a stranger."""
        name, found = dict(person.aliases).get("name", ""), self.directory.candidates(person)
        fits = any(self.directory.may_be_called(student, name) for student in found)
        return bool(found) + fits + 2 * bool(self.groups.named(name))

    def identify(self, download: Download) -> list[Placing]:
        """Return where each sender's work goes. The files of the others are added to `left`."""
        found = {key: self.directory.candidates(s.person) for key, s in download.senders.items()}
        teams = self._teams(download, found)
        for key in teams:
            del found[key]
        pieced = self._piece_together(download, found)
        sure = set().union(*found.values())
        guessed = {key for key, students in found.items() if not students}
        for key in guessed:
            found[key] = self._guess(download.senders[key]) - sure
        claims = Counter(min(students) for students in found.values() if len(students) == 1)
        placings = []
        for key, students in found.items():
            sender = download.senders[key]
            student = min(students, default=portable(sender.person.id))
            if problem := self._obstacle(download, sender, sorted(students), claims[student]):
                self._refuse(sender, problem)
                continue
            if students and key in guessed:
                self.warnings.append(f"{student}: matched by a part of the name {key}")
            self._note_namesake(download, sender, student)
            self._remember(download, sender, student, is_new=not students)
            placings.append(Placing(key, [student], [*sender.attempts.values()], "", key in pieced))
        alone = {placing.students[0] for placing in placings}
        placings += self._place_teams(download, teams, alone)
        if teams:
            self._name_those_without_work(placings)
        return placings

    def _name_those_without_work(self, placings: list[Placing]) -> None:
        """A blank or misspelt group would otherwise look like work that was never handed in."""
        placed = {student for placing in placings for student in placing.students}
        by_group = defaultdict(list)
        for student in sorted(self.directory.ids - self.directory.dropped - placed):
            by_group[self.groups.of.get(student, "")].append(student)
        for group, students in sorted(by_group.items()):
            cause = f"it has nothing from their group, {group}" if group else "they are in no group"
            self.warnings.append(f"No work in this download for {', '.join(students)}: {cause}")

    def _guess(self, sender: Sender) -> set[str]:
        return self.directory.candidates(Person("", sender.guesses))

    def _obstacle(
        self, download: Download, sender: Sender, students: list[str], claims: int
    ) -> str:
        """Say why this sender's work cannot be placed, or "" if it can."""
        person, adapter = sender.person, adapter_of(download.system)
        advice = "rename it" if download.system == FOLDERS else "import the LMS's own roster"
        if adapter.has_passing_numbers:
            advice = f"collect again with --times and {adapter.times_file}, with its emails"
        if len(students) > 1:
            return f"on the roster, {person.label} could be {' or '.join(students)}: {advice}"
        if students and claims > 1 and students[0] != person.id:
            return f"more than one sender matches {students[0]} on the roster: {advice}"
        if students:
            return ""
        if sender.is_loose:
            return "it is in no student's folder, and is named after nobody on the roster"
        # Whoever the LMS hides is graded under the LMS's own pseudonym.
        if not self._takes_strangers and not sender.is_anonymous:
            advice = "add them to it, or use --add-unknown"
            if adapter.has_passing_numbers:
                advice += f" (for a group, use --groups and {adapter.times_file})"
            return f"{person.label} is not on the roster: {advice}"
        return (
            ""
            if is_folder_name(portable(person.id))
            else f"{person.id!r} cannot be a folder's name"
        )

    def _note_namesake(self, download: Download, sender: Sender, student: str) -> None:
        person, adapter = sender.person, adapter_of(download.system)
        names = [alias for alias in person.aliases if alias[0] == "name"]
        is_by_number = person.passing and person.aliases[0][0] == person.passing
        if is_by_number and len(self.directory.candidates(Person("", names))) > 1:
            self.warnings.append(
                f"{student}: told from a namesake only by a number that differs for each "
                "assignment. If the roster is not this one's, use --undo, then collect again "
                f"with --times and {adapter.times_file}"
            )

    def _remember(self, download: Download, sender: Sender, student: str, is_new: bool) -> None:
        adapter, aliases = adapter_of(download.system), sender.person.aliases
        kept = [alias for alias in aliases if alias[0] == adapter.key]
        if is_new:
            kept += [(SENDER, name) for kind, name in aliases if kind == "name"]
            if sender.person.id != student:
                kept.append(("login", sender.person.id))
        elif adapter.names_a_member and sender.name and not self._is_own_name(sender, {student}):
            self.warnings.append(
                f"{student}: their file is named {sender.name}. If that is a group, only they have "
                "its work: collect again with --groups FILE"
            )
        self.directory.remember(student, kept)

    def _is_own_name(self, sender: Sender, students: set[str]) -> bool:
        return any(self.directory.may_be_called(student, sender.name) for student in students)

    def _refuse(self, sender: Sender, problem: str) -> None:
        items = (item for attempt in sender.attempts.values() for item in attempt.items)
        self.left += [item.refused(item.refusal or problem) for item in items]

    def _teams(self, download: Download, found: dict[str, set[str]]) -> dict[str, set[str]]:
        """The groups that each sender may be, if it is any."""
        teams = {}
        for key, sender in download.senders.items():
            named = self.groups.named(sender.name)
            if not sender.name and self.groups.is_given:  # an anonymous file names no group
                named = {self.groups.of[each] for each in found[key] if each in self.groups.of}
            if named:
                teams[key] = named
        # A roster's groups may be tutorials, with a folder each, or be named after a member.
        is_plain = download.system == FOLDERS or all(
            any(self.directory.names.get(student) for student in found[key])
            and self._is_own_name(download.senders[key], found[key])
            for key in teams
        )
        if self.groups.is_given and not teams:
            self.warnings.append("nothing in the download is named after a group of --groups")
        return teams if self.groups.is_given or not is_plain else {}

    def _place_teams(
        self, download: Download, teams: dict[str, set[str]], alone: set[str]
    ) -> list[Placing]:
        placings: dict[str, Placing] = {}
        names_a_member = adapter_of(download.system).names_a_member
        for key, named in teams.items():
            sender = download.senders[key]
            member = self.directory.candidates(sender.person) if names_a_member else set()
            groups = named & set(map(self.groups.of.get, member)) if member else named
            if len(groups) != 1 or (min(groups) in placings and not names_a_member):
                problem = f"{min(member)} is not in" if member and not groups else "it may not be"
                advice = "give this assignment's groups with --groups"
                self._refuse(sender, f"{problem} {' or '.join(sorted(named))}: {advice}")
                continue
            members = self.groups.members(group := min(groups))
            self.warnings += [
                f"{student}: handed in alone, so does not get the work of {group}"
                for student in members
                if student in alone
            ]
            members = sorted(set(members) - alone, key=lambda each: (each not in member, each))
            placing = placings.setdefault(group, Placing(key, members, [], group))
            placing.attempts += sender.attempts.values()
        return [placing for placing in placings.values() if placing.students]

    def _piece_together(self, download: Download, found: dict[str, set[str]]) -> set[str]:
        """Make one sender of a student's loose files, and of the versions of their folder or zip."""
        pieces = defaultdict(list)
        for key, students in found.items() if download.system == FOLDERS else ():
            sender = download.senders[key]
            base = _VERSION.sub("", sender.name)
            kinds = [kind for kind, _ in sender.person.aliases]
            versioned = self.directory.candidates(Person("", [(kind, base) for kind in kinds]))
            if not (students or versioned) and (sender.is_loose or base != sender.name):
                versioned = self._guess(sender)
            if len(students or versioned) == 1:
                pieces[min(students or versioned)].append(key)
        pieced = set()
        for student, keys in pieces.items():
            if len(keys) == 1 and not _VERSION.search(download.senders[keys[0]].name):
                continue
            if sum(bool(found[key]) and not download.senders[key].is_loose for key in keys) > 1:
                continue  # perhaps namesakes
            keys.sort(key=lambda key: _version(download.senders[key], bool(found[key])))
            if len(keys) > 1 or not found[keys[-1]]:
                self.warnings.append(f"{student}: sent {', then '.join(keys)}")
            attempts = [each for key in keys for each in download.senders[key].attempts.values()]
            for place, attempt in enumerate(attempts):
                attempt.order = f"{place:04}"
            for key in keys[:-1]:
                del found[key]
            found[keys[-1]] = {student}
            download.senders[keys[-1]].attempts = {each.order: each for each in attempts}
            pieced.add(keys[-1])
        return pieced


def _version(sender: Sender, is_exact: bool) -> tuple[float, str, bool]:
    """By the number in the name, with "final" last, and then by date."""
    mark = None if is_exact else _VERSION.search(sender.name)
    number = float(next(filter(None, mark.groups()), "inf")) if mark else 0
    dates = (item.modified for attempt in sender.attempts.values() for item in attempt.items)
    return number, max(dates, default=""), is_exact
