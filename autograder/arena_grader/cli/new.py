"""`arena new`: start another problem."""

from argparse import ArgumentParser, Namespace

from arena_grader import api
from arena_grader.cli.build import show_failed_checks
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.cli.rules import add_values, show_change, values_in
from arena_grader.course import ArenaError, Course


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser)
    add_flag(parser, "--example", "start from the author guide's example")
    parser.add_argument("--from", dest="original", metavar="ID", help="make a variant of this one")
    add_values(parser)


def run(args: Namespace) -> None:
    """Write the new source notebook, and say what to do next."""
    course = Course(args.course)
    if args.original and args.example:
        raise ArenaError("choose one of --from and --example")
    if args.values and not args.original:
        raise ArenaError(f"{args.values[0]} needs --from, to name the problem whose rule it is")
    if args.original:
        with show_failed_checks():
            done = api.new_variant(course, args.id, args.original, values_in(args.values))
        print(f"{args.id} is a variant of {args.original}, in {course.source / args.id}")
        show_change(course, done)
        if not done.new:
            print(f"Its numbers are the same so far. Next: arena rules {args.id}")
        return
    path = api.new_problem(course, args.id, args.example)
    print(f"Wrote {path}. Edit it, then: arena build {args.id}")
