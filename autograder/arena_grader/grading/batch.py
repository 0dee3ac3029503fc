"""Grade every submission at once, confined, into nbgrader's own gradebook."""

import threading
import time
import warnings
from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from arena_grader.course import LIBRARY, ArenaError, Course, subfolders
from arena_grader.formats.files import (
    Files,
    digest_of,
    folder_digest,
    read_files,
    write_file,
    write_files,
)
from arena_grader.formats.tables import csv_text, for_excel
from arena_grader.gradebook import Database, connect
from arena_grader.gradebook.assignment import Assignment, load_assignment
from arena_grader.gradebook.changes import Change, changes_since, earlier_scores
from arena_grader.gradebook.exclusions import (
    dropped_students,
    reinstate,
    students_to_grade,
    withdrawals,
)
from arena_grader.gradebook.freshness import fingerprints, grader_digest, notebooks_digest
from arena_grader.gradebook.lateness import apply_penalties, home_zones
from arena_grader.gradebook.lookup import find_student
from arena_grader.gradebook.marks import shelved_cells
from arena_grader.gradebook.recording import Recorder, Result
from arena_grader.gradebook.standings import Standing, cell_points, standings
from arena_grader.grading.planning import unsealed_cells
from arena_grader.grading.submission import DiskFull, confirmed_plans, grade_submission
from arena_grader.sandbox.runner import Runner, workers
from arena_grader.sandbox.settings import limits_of, shortfall
from lambda_arena.engine import Template, TestPlan, notes

SECONDS_BETWEEN_COMMITS = 0.5
# As when a student has a folder where the instructor has a file.
_NAME_CLASHES = FileExistsError | IsADirectoryError | NotADirectoryError

Graded = tuple[str, Result | None, str]  # the student, None if unchanged, and the fingerprint
Progress = Callable[[str, int, int], object]  # the assignment, how many are done, and of how many


@dataclass
class Summary:
    """What one run of `grade` did to one assignment."""

    assignment: str
    standings: list[Standing]  # of those with work in submitted/
    gone: list[Standing]  # no longer there, but their grades stand
    maximum: float
    unchanged: int
    seconds: float
    dropped: list[str] = field(default_factory=list)  # with work in submitted/, as are the next
    withdrawn: list[str] = field(default_factory=list)
    overmarked: list[str] = field(default_factory=list)  # with a mark above its cell's points
    reinstated: list[str] = field(default_factory=list)  # withdrawn, until this new work came
    changes: list[Change] = field(default_factory=list)  # of scores that there were before
    changes_file: Path | None = None
    shelved: list[str] = field(default_factory=list)  # removed cells that had manual marks
    unsealed: list[str] = field(default_factory=list)  # cells whose marks a forger could claim


def grade(
    course: Course,
    only: str | None = None,
    force: bool = False,
    jobs: int | None = None,
    use_kernel: bool = False,
    students: Sequence[str] | str = (),
    *,
    on_progress: Progress | None = None,
    on_warning: Callable[[str], object] = warnings.warn,
    on_done: Callable[[Summary], object] | None = None,
) -> list[Summary]:
    """Grade what is new or changed in submitted/, or with `force` all of it; maybe only for `students`."""
    names = [name for name in course.assignments(only) if course.submitters(name)]
    if not names:
        raise ArenaError(
            f"there is nothing to grade in {course.submitted / '<student>' / (only or '<ID>')}"
        )
    jobs = workers(jobs)
    with course.lock(), connect(course) as db:
        typed = [students] if isinstance(students, str) else students
        chosen = {find_student(course, db, each) for each in typed}
        if chosen:
            names = _with_work_from(course, db, names, chosen)
        assignments = [load_assignment(course, db, name) for name in names]
        for folder in subfolders(course.submitted):
            if not folder.name.isprintable():
                on_warning(f"{folder.name!a} is not graded: rename it in UTF-8.")
        if warning := shortfall(course):
            on_warning(warning)
        summaries = []
        for assignment in assignments:
            batch = Batch(course, db, assignment, force, chosen)
            summaries.append(run_batch(course, db, batch, jobs, use_kernel, on_progress))
            if on_done:
                on_done(summaries[-1])
    return summaries


def _with_work_from(course: Course, db: Database, names: list[str], chosen: set[str]) -> list[str]:
    counting = {name: set(students_to_grade(course, db, name)) for name in names}
    for student in sorted(chosen - set().union(*counting.values())):
        refuse_if_left_out(db, names, student)
        where = course.submitted / student / (names[0] if len(names) == 1 else "<ID>")
        raise ArenaError(f"there is nothing to grade in {where}")
    return [name for name in names if counting[name] & chosen]


def refuse_if_left_out(db: Database, names: list[str], student: str) -> None:
    """Raise ArenaError if the student is dropped, or their grade for one of these is withdrawn."""
    if student in dropped_students(db):
        raise ArenaError(f"{student} is dropped: `arena drop {student} --undo` brings them back")
    for name in names:
        if student in withdrawals(db, name):
            raise ArenaError(
                f"{student}'s grade is withdrawn: "
                f"`arena withdraw {name} --student {student} --undo` brings it back"
            )


def run_batch(
    course: Course,
    db: Database,
    batch: "Batch",
    jobs: int,
    use_kernel: bool = False,
    on_progress: Progress | None = None,
) -> Summary:
    """Grade a batch, apply late penalties, and say which scores that changed."""
    name, started = batch.name, time.monotonic()
    apply_penalties(course, db, name)
    earlier = earlier_scores(db, name)
    reinstated = sorted(withdrawals(db, name).keys() & batch.students)
    with db:
        for student in reinstated:
            reinstate(db, name, student)
    unchanged = batch.run(jobs, use_kernel, on_progress)
    apply_penalties(course, db, name)
    summary = summary_of(db, name, course.submitters(name), unchanged, time.monotonic() - started)
    graded = set(batch.students)
    summary.standings = [row for row in summary.standings if row.id in graded]
    summary.reinstated, summary.unsealed = reinstated, batch.unsealed
    if batch.is_partial:
        summary.dropped, summary.withdrawn = [], []
    summary.changes = changes_since(db, name, earlier, summary.standings + summary.gone)
    if summary.changes:
        summary.shelved = shelved_cells(db, name)
    if len(summary.changes) > 1:  # one student's regrade must not replace the class's list
        summary.changes_file = course.root / "reports" / f"changes-{name}.csv"
        rows = [(*change, change.difference) for change in summary.changes]
        text = csv_text([("student_id", "before", "after", "change"), *rows])
        write_file(summary.changes_file, for_excel(text).encode())
    return summary


def summary_of(
    db: Database, name: str, students: list[str], unchanged: int, seconds: float
) -> Summary:
    """The summary of an assignment's grades as they stand, for these students who handed in."""
    submitted, everyone, points = set(students), standings(db, name), cell_points(db, name)
    here = [row for row in everyone if row.id in submitted]
    gone = [row for row in everyone if row.id not in submitted and row.score is not None]
    return Summary(
        *(name, here, gone, sum(points.values()), unchanged, seconds),
        dropped=sorted(dropped_students(db) & submitted),
        withdrawn=[row.id for row in here if row.is_withdrawn],
        overmarked=[
            row.id
            for row in here + gone
            if any(
                row.cells[cell] - row.extra_credit.get(cell, 0) > points[cell] + 1e-9
                for cell in row.by_hand
            )
        ],
    )


class Batch:
    """One assignment's submissions. Threads grade them; only the calling thread writes."""

    def __init__(
        self,
        course: Course,
        db: Database,
        assignment: Assignment,
        force: bool,
        chosen: Container[str] = (),
    ) -> None:
        self._course, self._db, self._assignment = course, db, assignment
        self.name, self.is_partial = assignment.name, bool(chosen)
        everyone = students_to_grade(course, db, self.name)
        self.students = [student for student in everyone if not chosen or student in chosen]
        self._kept = course.setting("Autograde", "exclude_overwriting", {}).get(assignment.name, [])
        self._zones = home_zones(course)
        self._plans: dict[Template, TestPlan] = {}
        self._sealing = threading.Lock()
        self._known = {} if force else fingerprints(db, assignment.name)

    @property
    def unsealed(self) -> list[str]:
        """The test cells that are not sealed. Empty until some work has been run."""
        return [cell for each in self._plans.items() for cell in unsealed_cells(*each)]

    def run(self, jobs: int, use_kernel: bool = False, on_progress: Progress | None = None) -> int:
        """Grade each submission that is new or changed. Returns how many were unchanged."""
        assignment, unchanged, committed = self._assignment, 0, time.monotonic()
        shown = [slot.shown for template in assignment.templates for slot in template.tests]
        models = [slot.model for template in assignment.templates for slot in template.answers]
        basis = limits_of(self._course), self._kept, use_kernel, shown, models, grader_digest()
        self._basis = digest_of({"basis": repr((basis, self._zones)).encode()})
        recorder = Recorder(self._db, assignment.name)
        pending: list[tuple[str, Result, str]] = []
        # The runner closes first, which ends whatever the threads are waiting for.
        with (
            ThreadPoolExecutor(jobs) as pool,
            Runner(
                self._course,
                assignment.library,
                assignment.given_cells,
                use_kernel,
                sources=assignment.all_code,
            ) as runner,
        ):
            results = _as_finished(
                lambda student: pool.submit(self._grade, student, runner), self.students, 2 * jobs
            )
            for done, (student, result, fingerprint) in enumerate(results, 1):
                if on_progress:
                    on_progress(assignment.name, done, len(self.students))
                unchanged += result is None
                if result:
                    # Files first: a submission counts as graded only once its row is committed.
                    write_files(
                        self._course.autograded / student / assignment.name,
                        result.files,
                        prune=True,
                    )
                    result.files.clear()
                    pending.append((student, result, fingerprint))
                if time.monotonic() - committed > SECONDS_BETWEEN_COMMITS:
                    recorder.record_all(pending)
                    pending, committed = [], time.monotonic()
        recorder.record_all(pending)
        return unchanged

    def _grade(self, student: str, runner: Runner) -> Graded:
        folder = self._course.submitted / student / self._assignment.name
        try:
            work_and_tests = f"{folder_digest(folder, LIBRARY)} {self._assignment.digest}"
        except OSError as error:
            return student, Result(cause=notes.LOCKED.format(reason=error.strerror)), ""

        def fingerprint(autograded: Files) -> str:
            """Covers the graded notebooks too, in case they were deleted or stock nbgrader rewrote them."""
            return f"{work_and_tests} {self._basis} {notebooks_digest(autograded)}"

        earlier = self._course.autograded / student / self._assignment.name
        if student in self._known and self._known[student] == fingerprint(
            read_files(earlier, skip=LIBRARY)
        ):
            return student, None, ""
        runner.warm_up()
        with self._sealing:
            self._plans = self._plans or confirmed_plans(self._assignment, runner)
        try:
            result = grade_submission(
                self._assignment, folder, runner, self._kept, self._plans, self._zones
            )
        except DiskFull:  # this fingerprint matches none, so the work is graded again
            return student, Result(cause=notes.DISK_FULL), work_and_tests
        except Exception as error:
            if isinstance(error, ArenaError | OSError) and not isinstance(error, _NAME_CLASHES):
                raise  # the machine's fault, such as a full disk, and not this student's
            return (
                student,
                Result(cause=notes.DEFEATED.format(error=repr(error)[:200])),
                work_and_tests,
            )
        if notes.KILLED in result.troubles:  # it matches no fingerprint, so it is graded again
            return student, result, f"{work_and_tests} - {notebooks_digest(result.files)}"
        return student, result, fingerprint(result.files)


def _as_finished(
    start: Callable[[str], Future[Graded]], students: list[str], ahead: int
) -> Iterator[Graded]:
    """Keeps only a few results in memory, however large the class."""
    waiting = iter(students)
    running = set(map(start, islice(waiting, ahead)))
    while running:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        running.update(map(start, islice(waiting, len(done))))
        yield from (future.result() for future in done)
