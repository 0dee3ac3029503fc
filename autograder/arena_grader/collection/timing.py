"""Give attempts their times from the LMS's list, and warn where lateness is in doubt."""

import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from arena_grader.collection.filing import ONE_STUDENT
from arena_grader.collection.identifying import Placing
from arena_grader.course import TIME_FILE, ArenaError
from arena_grader.formats.tables import squashed
from arena_grader.formats.times import in_utc
from arena_grader.gradebook import Database
from arena_grader.gradebook.deadlines import deadlines
from arena_grader.gradebook.people import Directory
from arena_grader.lms.adapter import Download
from arena_grader.lms.downloads import adapter_of
from arena_grader.lms.submissions import ListedSubmission
from lambda_arena.text import listed

_UNPENALISED = "Marked LATE, but with no penalty, as"


def unmask(download: Download, entries: list[ListedSubmission]) -> dict[str, str]:
    """Name the anonymous senders that the list knows. Returns their pseudonyms, by key."""
    pseudonyms = {}
    for key, sender in download.senders.items():
        orders = {int(order) for order in sender.attempts if order.isdecimal()}
        for entry in entries if sender.is_anonymous else []:
            if (key in entry.keys or orders & entry.attachments) and entry.person.aliases:
                pseudonyms[key] = sender.person.id
                sender.person.aliases = entry.person.aliases
    return pseudonyms


def tell_apart(download: Download, entries: list[ListedSubmission]) -> None:
    """Add the ids in each named sender's row of the list to what is known of that sender.

    The number in a download is not enough, as it may be someone else's in another assignment.
    """
    kind = adapter_of(download.system).key
    for entry in entries:
        for key in entry.keys & download.senders.keys():
            person = download.senders[key].person
            # A group may have a participant's number, but not their name too.
            # A member's own folder may be called "Team A-Ada Lovelace".
            names = [
                person.label,
                *(person.label[c.end() :] for c in re.finditer("-", person.label)),
            ]
            if person.passing and squashed(entry.person.label) in map(squashed, names):
                ids = [each for each in entry.person.aliases if each[0] not in (kind, "name")]
                person.aliases = ids + person.aliases


class HandInTimes:
    """Sets the attempts' times, and gathers a warning for each kind of doubt about them."""

    def __init__(self, db: Database, name: str, system: str, warnings: list[str]) -> None:
        self._name, self._adapter, self._warnings = name, adapter_of(system), warnings
        self._system = system
        self._due, self._own = deadlines(db, name)
        self._doubts: dict[str, list[str]] = defaultdict(list)

    def give_times(
        self,
        path: Path,
        entries: list[ListedSubmission],
        placings: list[Placing],
        directory: Directory,
    ) -> None:
        """Give each sender's latest attempt its time from the list that was read from `path`."""
        by_student, by_key = defaultdict(list), defaultdict(list)
        for entry in entries:
            if len(found := directory.candidates(entry.person)) == 1:
                by_student[found.pop()].append(entry)
            for key in entry.keys:
                by_key[key].append(entry)
        alone = {placing.key for placing in placings if not placing.group}
        sent = {int(a.order) for each in placings for a in each.attempts if a.order.isdecimal()}
        attached = set().union(*(entry.attachments for entry in entries))
        if (alone and by_key and not alone & by_key.keys()) or (attached and not attached & sent):
            raise ArenaError(
                f"{path} is not of this download: their numbers have nothing in common"
            )
        matched = 0
        for placing in placings:
            own = [entry for student in placing.students for entry in by_student[student]]
            own = own or ([] if placing.group else by_key[placing.key])
            matched += bool(own)
            self._give_time(path, placing, [entry for entry in own if entry.time])
        if placings and not matched:
            raise ArenaError(f"{path} lists nobody who is in this download")

    def _give_time(self, path: Path, placing: Placing, entries: list[ListedSubmission]) -> None:
        latest = max(placing.attempts, key=lambda attempt: attempt.order)
        if latest.order.isdecimal():  # the list may be of an earlier or a later attempt
            entries = [
                e for e in entries if not e.attachments or int(latest.order) in e.attachments
            ]
        handed_in = [(e.time, e) for e in entries if e.time and not e.is_draft]
        if not handed_in:
            drafts = "Only a draft, never submitted, so collected with no time or penalty"
            self._doubts[drafts if entries else f"No time in {path.name}"] += placing.students
            return
        time, entry = max(handed_in, key=lambda each: each[0])
        for attempt in placing.attempts if self._adapter.one_file_each else [latest]:
            attempt.time = time
        # The order must outlast a correction of the zone.
        latest.order = latest.order or entry.clock or in_utc(time).isoformat()
        if (called_late := latest.late or entry.late) is not None:
            self._compare(placing, called_late, time=in_utc(time))

    def _compare(self, placing: Placing, called_late: bool, time: datetime) -> None:
        lms, name = self._adapter.name, self._name
        for student in placing.students:
            due = self._own.get(student, self._due)
            if called_late and not due:
                doubt = f"{_UNPENALISED} there is no deadline (see `arena due {name}`)"
            elif called_late and due and time <= due:
                doubt = f"{_UNPENALISED} it was in time for the deadline here"
            elif not called_late and due and time > due:
                doubt = f"Late here, but not in {lms} (for an extension, see `arena due --student`)"
            else:
                continue
            self._doubts[doubt].append(student)

    def note_untimed(self, student: str, is_marked_late: bool) -> None:
        """Note that this student's work has no time, and so can get no late penalty."""
        source = self._adapter.times_file or "a table of id and submitted_at"
        advice = f"collect again with --times and {source}"
        if self._system == ONE_STUDENT:
            advice = (
                f"for one, write the time and zone in submitted/{student}/{self._name}/{TIME_FILE}"
            )
        if is_marked_late:
            self._doubts[f"{_UNPENALISED} there is no time ({advice})"].append(student)
        elif self._due and not any(student in each for each in self._doubts.values()):
            self._doubts[f"No time, so no late penalty ({advice})"].append(student)

    def report(self) -> None:
        """Put the doubts, each with its students, at the front of the warnings."""
        self._warnings[:0] = [
            f"{doubt}: {listed(students) if doubt.startswith('No time,') else ', '.join(students)}"
            for doubt, students in self._doubts.items()
        ]
