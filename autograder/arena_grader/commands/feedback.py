"""`arena feedback`"""

from arena_grader import api
from arena_grader.course import Course
from lambda_arena.marking.layout import listed


def write_feedback(course: Course, only: str | None = None, show_hidden: bool = False) -> None:
    for name in api.graded_assignments(course, only):
        (done,) = api.write_feedback(course, name, show_hidden)
        pages, route = len(done.folders), "hand them back through your LMS"
        if done.from_exchange:
            route = "deliver them with `nbgrader release_feedback`"
        if 0 < done.from_exchange < pages:
            route += f", but {pages - done.from_exchange} did not come by the exchange"
        print(f"{name}: {pages} pages in {course.feedback.name}/; {route}")
        if done.without_details:
            print(
                f"  No values, lines or plots for {listed(done.without_details)}, whom nbgrader or "
                f"an earlier release graded: run `arena grade {name}`, then this again."
            )
