"""Answer one student's request for a regrade."""

from datetime import date

from arena_grader.course import ArenaError, Course
from arena_grader.gradebook import connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.changes import Change, earlier_scores
from arena_grader.gradebook.lateness import apply_penalties
from arena_grader.gradebook.lookup import find_cell, find_student
from arena_grader.gradebook.marks import give_comment, give_mark, marks_of
from arena_grader.gradebook.requests import RegradeRequest, record_request
from arena_grader.grading.batch import Batch, refuse_if_left_out, run_batch
from arena_grader.manual.typed import read_comment, read_mark
from arena_grader.manual.withdrawals import standing_of


def regrade(
    course: Course,
    name: str,
    student: str,
    reason: str,
    cell: str | None = None,
    mark: str | float | None = None,
    comment: str | None = None,
) -> Change:
    """Run their work again, give `cell` a manual mark or a comment if asked, and keep the reason."""
    course.assignments(name)
    if not (reason := " ".join(reason.split())):
        raise ArenaError("--reason is empty: say why this grade is looked at again")
    if bool(cell) != (mark is not None or comment is not None):
        raise ArenaError("--cell goes with --mark or --comment, and they need it")
    with course.lock(), connect(course) as db:
        student = find_student(course, db, student)
        batch = Batch(course, db, load_assignment(course, db, name), True, {student})
        if not batch.students:
            refuse_if_left_out(db, [name], student)
        apply_penalties(course, db, name)
        if student not in (earlier := earlier_scores(db, name)):
            raise ArenaError(f"{student} has no grade in {name} yet: collect and grade their work")
        theirs = {at[1:]: each for at, each in marks_of(db, name).items() if at[0] == student}
        entry = theirs[find_cell(theirs, cell)] if cell else None
        score = read_mark(str(mark), entry) if entry and mark is not None else None
        words = read_comment(comment or "")

        if batch.students:  # or else the work has left submitted/, and its grade stands
            run_batch(course, db, batch, jobs=1)
        is_same_work = not standing_of(db, name, student).is_resubmitted
        with db:
            # Whoever answers a request is looking at this work, and needs no reminder to.
            for each in theirs.values():
                if is_same_work and each.manual is not None and not each.is_outdated:
                    give_mark(db, each, each.manual)
            if entry and mark is not None:
                give_mark(db, entry, score)
            if entry and comment is not None:
                give_comment(db, entry, words)
        apply_penalties(course, db, name)
        change = Change(student, earlier[student], standing_of(db, name, student).score)
        with db:
            request = RegradeRequest(reason, date.today().isoformat(), change.before, change.after)
            record_request(db, name, student, request)
    return change
