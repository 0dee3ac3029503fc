"""`arena feedback`: a page for each submission."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena_grader import api, lms
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import ArenaError, Course
from arena_grader.reports.feedback import Feedback
from lambda_arena.text import listed


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)
    add_flag(parser, "--show-hidden", "show the hidden tests that failed")
    parser.add_argument("--student", metavar="S", help="write only this student's")
    about = "also write the zip that this LMS's bulk upload takes"
    parser.add_argument(
        "--for", dest="system", type=str.lower, choices=lms.feedback_formats(), help=about
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.zip", help="that zip")
    add_flag(parser, "--force", "overwrite the zip")


def run(args: Namespace) -> None:
    """Write the pages, and an LMS's zip of them if asked."""
    if args.system and args.output and args.id:
        _write_zip(Course(args.course), args)
    elif args.system or args.output:
        systems = "|".join(lms.feedback_formats())
        raise ArenaError(f"a zip needs all of: arena feedback ID --for {systems} -o FILE.zip")
    else:
        write_feedback(Course(args.course), args.id, args.show_hidden, args.student)


def write_feedback(
    course: Course, only: str | None = None, show_hidden: bool = False, student: str | None = None
) -> None:
    """Write the feedback pages, and print how to hand them back."""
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


def _write_zip(course: Course, args: Namespace) -> None:
    name, output = args.id, args.output
    done = api.write_feedback_zip(
        course, name, args.system, output, args.show_hidden, args.student, args.force
    )
    adapter = lms.feedback_formats()[args.system]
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
