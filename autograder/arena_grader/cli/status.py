"""`arena status`: where each assignment stands, and the next command to type."""

from argparse import ArgumentParser, Namespace
from datetime import UTC, tzinfo

from arena_grader.cli.options import add_assignment
from arena_grader.course import Course, printable
from arena_grader.formats.times import find_zone
from arena_grader.gradebook.markers import MarkerProgress
from arena_grader.reports.status import AssignmentStatus, status

COUNTS = ("collected", "missing", "damaged", "stale", "unmarked")


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)


def run(args: Namespace) -> None:
    """Print a line for each assignment, the markers' progress, and what to do next."""
    course = Course(args.course)
    zone, rows = (
        find_zone(course.setting("Arena", "timezone", None) or "UTC"),
        status(course, args.id),
    )
    header = ["assignment", f"due ({zone})", *COUNTS, "feedback", "export"]
    table = [header, *(_cells(row, zone) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        columns = zip(header, cells, widths, strict=True)
        padded = (cell.rjust(n) if title in COUNTS else cell.ljust(n) for title, cell, n in columns)
        print("  ".join(padded).rstrip())
    notes = [line for row in rows for line in _notes(row, names_students=bool(args.id))]
    if notes:
        print("", *map(printable, notes), sep="\n")
    commands = dict.fromkeys(f"  {row.next_command}" for row in rows if row.next_command)
    print("\nNext:" if commands else "\nNothing to do.", *commands, sep="\n")


def _cells(row: AssignmentStatus, zone: tzinfo) -> list[str]:
    due = f"{row.due.replace(tzinfo=UTC).astimezone(zone):%Y-%m-%d %H:%M}" if row.due else "none"
    counts = [str(len(getattr(row, title))) for title in COUNTS]
    return [row.assignment, due, *counts, _age(row.old_feedback, row), _age(row.old_export, row)]


def _age(outdated: list[str] | None, row: AssignmentStatus) -> str:
    if outdated is None:
        return "not yet"
    behind = len({*outdated, *row.stale})
    return f"{behind} out of date" if behind else "up to date"


def _notes(row: AssignmentStatus, names_students: bool) -> list[str]:
    notes = [row.problem] if row.problem else []
    if row.markers:
        notes.append(f"Markers of {row.assignment}: {'; '.join(map(_progress, row.markers))}")
    if row.damaged and not names_students:
        notes.append(
            f"Damaged work has no grade: `arena status {row.assignment}` says whose it is."
        )
    if names_students:
        lists = {title.capitalize(): getattr(row, title) for title in COUNTS[1:]}
        lists |= {"Feedback out of date": row.old_feedback, "Export out of date": row.old_export}
        notes += [
            f"{title}: {', '.join(students)}" for title, students in lists.items() if students
        ]
    return notes


def _progress(marker: MarkerProgress) -> str:
    mean = "" if marker.mean is None else f", mean {marker.mean:.0%}"
    return f"{marker.marker} {marker.marked} of {marker.answers}{mean}"
