"""Commands that make, change and sum up grades."""

from arena_grader import api
from arena_grader.commands.menu import Arguments, Command
from arena_grader.course import Course


def declare(command: Command) -> None:
    sub = command(run_due, "ID")
    sub.add_argument(
        "when", nargs="*", metavar="WHEN", help='such as "2026-10-24 23:59 Asia/Shanghai", or none'
    )
    sub.add_argument("--student", metavar="S", help="extend the deadline for this student alone")

    sub = command(run_grade, "[ID]")
    sub.add_argument("--force", action="store_true", help="regrade unchanged submissions too")
    sub.add_argument("--jobs", type=int, metavar="N", help="how many at once (default: every core)")
    sub.add_argument("--kernel", action="store_true", help="use a real Jupyter kernel for each")

    command(run_report, "[ID]")


def run_due(args: Arguments) -> None:
    """set or show a deadline, or one student's extension"""
    from arena_grader.commands.due import set_due

    set_due(Course(args.course), args.id, " ".join(args.when), args.student)


def run_grade(args: Arguments) -> None:
    """grade submitted/ into autograded/ and the gradebook"""
    from arena_grader.commands.grade import grade

    grade(Course(args.course), args.id, args.force, args.jobs, args.kernel)


def run_report(args: Arguments) -> None:
    """write a page on what the class should be taught again"""
    print(f"Wrote {api.write_report(Course(args.course), args.id)}")
