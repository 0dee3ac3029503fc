"""`arena grade`: a progress bar, then the counts and who needs attention."""

import sys
from collections import Counter
from typing import Any

from arena_grader import api
from arena_grader.api.grading import Summary, summary_of
from arena_grader.course import Course, printable
from arena_grader.gradebook import Database
from arena_grader.gradebook.standings import Standing
from lambda_arena.marking import notes
from lambda_arena.marking.layout import listed

MOST_LINES = 25


def grade(
    course: Course,
    only: str | None = None,
    force: bool = False,
    jobs: int | None = None,
    use_kernel: bool = False,
) -> None:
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
            *(course, only, force, jobs, use_kernel),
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
    _show(summary_of(db, assignment, students, unchanged, seconds))


def _show(summary: Summary) -> None:
    rows = list(summary.standings)
    counts = Counter(row.status for row in rows)
    scores = [row.score for row in rows if row.score is not None]
    line = ", ".join(
        f"{counts[status]} {status}"
        for status in ("graded", "repaired", "ungradable")
        if counts[status]
    )
    if summary.unchanged:
        line += f" ({summary.unchanged} unchanged)"
    line += f" in {summary.seconds:.1f} s"
    if scores:
        line += f"; mean {sum(scores) / len(scores):.1f} of {summary.maximum:g}"
    print(f"{summary.assignment}: {line}")
    if late := [row.id for row in rows if row.penalty]:
        print(f"  Late, with a penalty: {listed(late)}")
    if gone := [row.id for row in summary.gone]:
        print(f"  No longer in submitted/, but their grades stand: {listed(gone)}")
    if again := [row.id for row in rows if row.outdated]:
        print(f"  Marked by hand before this regrade, so look again: {listed(again)}")
    rows.sort(key=lambda row: (not _must_be_named(row), not row.concerns))
    noted = [row for row in rows if row.notes]
    shown = max(MOST_LINES, sum(map(_must_be_named, noted)))
    for row in noted[:shown]:
        print(printable(f"  {row.id} ({row.status}): {' '.join(row.notes)}"))
    if len(noted) > shown:
        print(f"  ... and {len(noted) - shown} more: see the notes in `arena export`")


def _must_be_named(row: Standing) -> bool:
    """However long the summary grows."""
    urgent = (notes.MEDDLED.en.partition("{")[0], notes.KILLED.en)
    return row.status == "ungradable" or any(note.en.startswith(urgent) for note in row.troubles)
