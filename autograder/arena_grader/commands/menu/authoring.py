"""Commands that make a course and its problems."""

from arena_grader import api
from arena_grader.commands.menu import Arguments, Command
from arena_grader.course import Course


def declare(command: Command) -> None:
    command(run_init, "DIR")

    sub = command(run_demo, "DIR")
    sub.add_argument("--no-lab", action="store_true", help="do not start JupyterLab")

    sub = command(run_new, "ID")
    sub.add_argument("--example", action="store_true", help="start from the author guide's example")

    sub = command(run_build, "[ID]")
    sub.add_argument("--check", action="store_true", help="only check that release/ is up to date")
    sub.add_argument("--force", action="store_true", help="overwrite edits made to built files")

    sub = command(run_prove, "[ID]")
    sub.add_argument("--jobs", type=int, metavar="N", help="how many at once (default: every core)")

    sub = command(run_upgrade)
    sub.add_argument("--dry-run", action="store_true", help="only say what would change")


def run_init(args: Arguments) -> None:
    """copy a writable course into a new folder"""
    print(f"Made a course in {api.init(args.folder).root}. Next, in that folder: arena build")


def run_demo(args: Arguments) -> None:
    """make a course with a graded synthetic class, and open it in JupyterLab"""
    from arena_grader.commands.demo import demo

    demo(args.folder, lab=not args.no_lab)


def run_new(args: Arguments) -> None:
    """start another problem, from a small one that works"""
    path = api.new_problem(Course(args.course), args.id, args.example)
    print(f"Wrote {path}. Edit it, then: arena build {args.id}")


def run_build(args: Arguments) -> None:
    """make and prove the handouts, and register the assignments"""
    course = Course(args.course)
    course.assignments(args.id)
    from arena_grader.commands.build import build, check_release

    if args.check:
        check_release(course, args.id)
    else:
        build(course, args.id, args.force)


def run_prove(args: Arguments) -> None:
    """try the checks on mutants of the model answer, and on the answers in catalogue/"""
    from arena_grader.commands.prove import prove

    prove(Course(args.course), args.id, args.jobs)


def run_upgrade(args: Arguments) -> None:
    """take this release's library, checks and notebooks, wherever you have not edited them"""
    from arena_grader.commands.upgrade import upgrade

    upgrade(Course(args.course), args.dry_run)
