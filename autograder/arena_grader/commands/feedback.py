"""`arena feedback`"""

from pathlib import Path

from arena_grader import api, lms
from arena_grader.course import Course
from arena_grader.reports.feedback import Feedback
from lambda_arena.text import listed


def write_feedback(
    course: Course, only: str | None = None, show_hidden: bool = False, student: str | None = None
) -> None:
    for name in [only] if student is not None else api.graded_assignments(course, only):
        for done in api.write_feedback(course, name, show_hidden, student):
            pages, route = len(done.folders), "hand them back through your LMS"
            if done.from_exchange:
                route = "deliver them with `nbgrader release_feedback`"
            if 0 < done.from_exchange < pages:
                route += f", but {pages - done.from_exchange} did not come by the exchange"
            if student is None:
                print(f"{done.assignment}: {pages} pages in {course.feedback.name}/; {route}")
            else:
                print(f"{done.assignment}: wrote {min(done.folders.values())}")
            _name_those_without_details(done)


def write_zip(
    course: Course,
    name: str,
    system: str,
    output: Path,
    show_hidden: bool,
    student: str | None,
    force: bool,
) -> None:
    done = api.write_feedback_zip(course, name, system, output, show_hidden, student, force)
    adapter = lms.feedback_formats()[system]
    print(
        f"{name}: wrote {output}, with feedback for {len(done.students)}. "
        f'In {adapter.name}, choose "{adapter.feedback_upload}".'
    )
    for reason, students in done.left_out.items():
        print(f"  Only in {course.feedback.name}/, as {reason}: {', '.join(students)}")
    if done.waiting:
        print(f"  {len(done.waiting)} still wait for a manual grade: {listed(done.waiting)}")
    if done.uneven:
        print(f"  A group gets one member's page, but scores differ in: {', '.join(done.uneven)}")
    _name_those_without_details(done.pages)


def _name_those_without_details(done: Feedback) -> None:
    if done.without_details:
        print(
            f"  No values, lines or plots for {listed(done.without_details)}, whom nbgrader or "
            f"an earlier release graded: run `arena grade {done.assignment}`, then this again."
        )
