"""`arena due`: deadlines and extensions."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.options import add_assignment
from arena_grader.course import Course
from arena_grader.course.late_policy import LatePolicy


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    about = 'such as "2026-10-24 23:59 Asia/Shanghai", or none'
    parser.add_argument("when", nargs="*", metavar="WHEN", help=about)
    parser.add_argument("--student", metavar="S", help="extend the deadline for this student alone")


def run(args: Namespace) -> None:
    """Set or show the deadline. Its words need no quotes."""
    set_due(Course(args.course), args.id, " ".join(args.when), args.student)


def set_due(course: Course, name: str, when: str, student: str | None = None) -> None:
    """Set a deadline unless `when` is empty, then print all the deadlines and the late policy."""
    now = api.set_due(course, name, when, student)
    for who, deadline in now.removed.items():
        print(f"Removed {who}'s extension, to {deadline} UTC: it no longer extends anything.")
    if now.understood:
        print(f"Understood: {now.understood:%A %Y-%m-%d %H:%M:%S %z}")
    print(
        f"{name} is due {now.due:%Y-%m-%d %H:%M:%S} UTC" if now.due else f"{name} has no deadline"
    )
    for who, deadline in now.extensions.items():
        print(f"  for {who}: {deadline} UTC")
    if isinstance(policy := now.policy, LatePolicy) and now.due:
        print(
            f"Late work loses {policy.percent_per_day:g}% a day, "
            f"after {policy.grace_minutes:g} minutes' grace."
            if policy.percent_per_day
            else "Late work loses nothing: see c.Arena.late_policy in nbgrader_config.py."
        )
