"""`arena grade`: a progress bar, then the counts and who needs attention."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena_grader import api
from arena_grader.cli.options import add_assignment, add_flag, add_jobs
from arena_grader.course import Course, printable
from arena_grader.gradebook import Database
from arena_grader.gradebook.changes import Change, score_text
from arena_grader.gradebook.standings import Standing
from arena_grader.grading.batch import Summary, summary_of
from lambda_arena.engine import notes
from lambda_arena.text import listed

MOST_LINES = 25
SETTING_FOR = {"CpuLimit": "cpu_seconds", "WallLimit": "wall_seconds", "MemoryError": "memory_mb"}


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)
    add_flag(parser, "--force", "regrade unchanged submissions too")
    add_jobs(parser)
    add_flag(parser, "--kernel", "use a real Jupyter kernel for each")
    about = "only this one (repeat it for more)"
    parser.add_argument("--student", action="append", default=[], metavar="S", help=about)


def run(args: Namespace) -> None:
    """Grade as the flags say."""
    grade(Course(args.course), args.id, args.force, args.jobs, args.kernel, args.student)


def grade(
    course: Course,
    only: str | None = None,
    force: bool = False,
    jobs: int | None = None,
    use_kernel: bool = False,
    students: Sequence[str] = (),
) -> None:
    """Grade with a progress bar, and print a summary of each assignment."""
    bar: Any = None

    def advance(name: str, done: int, total: int) -> None:
        from tqdm import tqdm

        nonlocal bar
        if done == 1:
            bar = tqdm(desc=name, total=total, leave=False, unit=" submissions")
        bar.update()
        if done == total:
            bar.close()

    try:
        api.grade(
            *(course, only, force, jobs, use_kernel, students),
            on_progress=advance if sys.stderr.isatty() else None,
            on_warning=lambda warning: print(f"Warning: {warning}", file=sys.stderr),
            on_done=_show,
        )
    finally:
        if bar is not None:
            bar.close()


def summarise(
    db: Database, assignment: str, students: list[str], unchanged: int, seconds: float
) -> None:
    """Print the summary of grades that are in the gradebook already."""
    _show(summary_of(db, assignment, students, unchanged, seconds))


def _show(summary: Summary) -> None:
    rows = list(summary.standings)
    counts = Counter(row.status for row in rows)
    scores = [row.score for row in rows if row.score is not None]
    statuses = [status for status in ("graded", "repaired", "ungradable") if counts[status]]
    line = ", ".join(f"{counts[status]} {status}" for status in statuses) or "none graded"
    if summary.unchanged:
        line += f" ({summary.unchanged} unchanged)"
    line += f" in {summary.seconds:.1f} s"
    if scores:
        line += f"; mean {sum(scores) / len(scores):.1f} of {summary.maximum:g}"
    print(f"{summary.assignment}: {line}")
    groups = {
        "Late, with a penalty": [row.id for row in rows if row.penalty],
        "No longer in submitted/, but their grades stand": [row.id for row in summary.gone],
        "Dropped, so left out": summary.dropped,
        "Withdrawn, so left out": summary.withdrawn,
        "Withdrawn before, but their new work counts": summary.reinstated,
        "Marked by hand before this regrade, so look again": [r.id for r in rows if r.outdated],
        "A manual mark is above its cell's points, and still counts": summary.overmarked,
        "Removed cells, whose manual marks count again if you put them back": summary.shelved,
        "Not sealed, so a forger could claim their marks": summary.unsealed,
    }
    for stop, setting in SETTING_FOR.items():
        cause = notes.STOPS[stop].en
        stopped = [row.id for row in rows if any(cause in note.en for note in row.troubles)]
        groups[f"Stopped by c.Arena.{setting}; raise it if right work needs more"] = stopped
    for label, names in groups.items():
        if names:
            print(printable(f"  {label}: {listed(names)}"))
    if waiting := [row for row in rows + summary.gone if row.unmarked and row.score is not None]:
        cells = listed([cell for row in waiting for cell in row.unmarked])
        print(
            f"  Needs a manual grade: {len(waiting)} of {len(rows + summary.gone)}, in {cells}. "
            f"Use Formgrader or `arena marks {summary.assignment} -o FILE.xlsx`."
        )
    _show_changes(summary)
    rows = [_without_what_was_counted(row) for row in rows]
    rows.sort(key=lambda row: (not _must_be_named(row), not row.concerns))
    noted = [row for row in rows if row.notes]
    shown = max(MOST_LINES, sum(map(_must_be_named, noted)))
    for row in noted[:shown]:
        print(printable(f"  {row.id} ({row.status}): {' '.join(row.notes)}"))
    if len(noted) > shown:
        print(f"  ... and {len(noted) - shown} more: see the notes in `arena export`")


def _show_changes(summary: Summary) -> None:
    if summary.changes:
        print(f"  Scores that changed: {len(summary.changes)}")
    for change in summary.changes[:MOST_LINES]:
        print(printable(f"    {in_words(change)}"))
    if summary.changes_file:
        print(f"    All of them are in {summary.changes_file}")


def in_words(change: Change) -> str:
    """Describe a change of score, as in "ann: 50 -> 42 (-8)"."""
    difference = f" ({change.difference:+g})" if change.difference else ""
    return (
        f"{change.student}: {score_text(change.before)} -> {score_text(change.after)}{difference}"
    )


def _without_what_was_counted(row: Standing) -> Standing:
    """Drop the notes that the summary has already given as a count."""
    if row.score is None or row.was_ungradable:
        return row
    return replace(row, unmarked=[], outdated=row.outdated if row.is_resubmitted else [])


def _must_be_named(row: Standing) -> bool:
    """Whether this student's notes are printed even when the summary is cut short."""
    urgent = (notes.MEDDLED.en.partition("{")[0], notes.KILLED.en)
    return row.status == "ungradable" or any(note.en.startswith(urgent) for note in row.troubles)
