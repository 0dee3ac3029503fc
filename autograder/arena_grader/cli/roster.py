"""`arena roster`: import students."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena_grader import api
from arena_grader.course import Course, printable


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--encoding", help="for a file that is not Unicode, GBK or Windows-1252")


def run(args: Namespace) -> None:
    """Import the file."""
    import_roster(Course(args.course), args.file, args.encoding)


def import_roster(course: Course, path: Path, encoding: str | None = None) -> None:
    """Import a roster, and print enough of it to show that it was read rightly."""
    roster = api.import_roster(course, path, encoding)
    for student, was in roster.renamed.items():
        print(printable(f"Renamed {student} from {was} to {roster.students[student].label}."))
    new, read_as = len(roster.new), roster.encoding
    print(f"Students: {new} new, {len(roster.students) - new} already known.")
    if roster.dropped:
        print(f"Still dropped, until `arena drop S --undo`: {', '.join(roster.dropped)}")
    # A guessed encoding shows in a name, so show one that could have gone wrong.
    student, person = max(roster.students.items(), key=lambda entry: not entry[1].label.isascii())
    if person.label != student:
        print(printable(f"For example, {student} is {person.label}."))
    if groups := {each.group for each in roster.students.values() if each.group}:
        print(f"Groups: {len(groups)}, for any download that is named after them.")
    if read_as and not read_as.lower().startswith("utf"):
        print(
            f"The file was read as {read_as}. If names look wrong, import it again with --encoding."
        )
