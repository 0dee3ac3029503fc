"""The `arena` command. Each step is imported only when it runs, to keep start-up quick."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from arena_grader.course import ArenaError, Course, printable

Arguments = argparse.Namespace


def _init(args: Arguments) -> None:
    """copy a writable course into a new folder"""
    from arena_grader.init import init

    print(f"Made a course in {init(args.folder).root}. Next, in that folder: arena build")


def _demo(args: Arguments) -> None:
    """make a course with a graded synthetic class, and open it in JupyterLab"""
    from arena_grader.demo import demo

    demo(args.folder, lab=not args.no_lab)


def _new(args: Arguments) -> None:
    """start another problem, from a small one that works"""
    from arena_grader.new import new_problem

    print(
        f"Wrote {new_problem(Course(args.course), args.id)}. Edit it, then: arena build {args.id}"
    )


def _build(args: Arguments) -> None:
    """make and prove the handouts, and register the assignments"""
    course = Course(args.course)
    course.assignments(args.id)
    from arena_grader.build import build, check_release

    if args.check:
        check_release(course, args.id)
    else:
        build(course, args.id, args.force)


def _roster(args: Arguments) -> None:
    """import students from a CSV or xlsx file, or from an LMS's export"""
    from arena_grader.roster import import_roster

    import_roster(Course(args.course), args.file, args.encoding)


def _due(args: Arguments) -> None:
    """set or show a deadline, or one student's extension"""
    from arena_grader.due import set_due

    set_due(Course(args.course), args.id, " ".join(args.when), args.student)


def _collect(args: Arguments) -> None:
    """file a Canvas, Moodle or Blackboard download, or a folder for each student, under submitted/"""
    from arena_grader.collect import collect

    collect(Course(args.course), args.id, args.path, args.timezone, args.add_unknown)


def _grade(args: Arguments) -> None:
    """grade submitted/ into autograded/ and the gradebook"""
    from arena_grader.grade import grade

    grade(Course(args.course), args.id, args.force, args.jobs, args.kernel)


def _feedback(args: Arguments) -> None:
    """write a page for each submission, in feedback/"""
    from arena_grader.feedback import write_feedback

    write_feedback(Course(args.course), args.id, args.show_hidden)


def _report(args: Arguments) -> None:
    """write a page on what the class should be taught again"""
    from arena_grader.report import write_report

    print(f"Wrote {write_report(Course(args.course), args.id)}")


def _export(args: Arguments) -> None:
    """write the grades"""
    from arena_grader.export import Request, export

    request = Request(
        args.format, args.output, args.by_method, args.template, args.column, args.force
    )
    export(Course(args.course), args.id, request)


def _gradescope(args: Arguments) -> None:
    """make an autograder zip for Gradescope"""
    from arena_grader.gradescope.bundle import write_bundle

    print(
        f"Wrote {write_bundle(Course(args.course), args.id)}. It holds the answers: keep it private."
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="arena", description="Build, grade and export a course.")
    course_help = "the course's folder (default: this one)"
    parser.add_argument("--course", type=Path, default=Path(), metavar="DIR", help=course_help)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Arguments], None], subject: str = "") -> argparse.ArgumentParser:
        sub = commands.add_parser(
            run.__name__.lstrip("_"), help=run.__doc__, description=run.__doc__
        )
        sub.set_defaults(run=run)
        if subject == "DIR":
            sub.add_argument("folder", type=Path, metavar="DIR")
            return sub
        sub.add_argument(
            "--course", type=Path, default=argparse.SUPPRESS, metavar="DIR", help=course_help
        )
        if subject == "ID":
            sub.add_argument("id", metavar="ID", help="the assignment")
        elif subject == "[ID]":
            sub.add_argument("id", nargs="?", metavar="ID", help="one assignment (default: all)")
        return sub

    command(_init, "DIR")

    sub = command(_demo, "DIR")
    sub.add_argument("--no-lab", action="store_true", help="do not start JupyterLab")

    command(_new, "ID")

    sub = command(_build, "[ID]")
    sub.add_argument("--check", action="store_true", help="only check that release/ is up to date")
    sub.add_argument("--force", action="store_true", help="overwrite edits made in release/")

    sub = command(_roster)
    sub.add_argument("file", type=Path, metavar="FILE")
    sub.add_argument("--encoding", help="for a file that is not Unicode, GBK or Windows-1252")

    sub = command(_due, "ID")
    sub.add_argument(
        "when", nargs="*", metavar="WHEN", help='such as "2026-10-24 23:59 Asia/Shanghai", or none'
    )
    sub.add_argument("--student", metavar="S", help="extend the deadline for this student alone")

    sub = command(_collect, "ID")
    sub.add_argument("path", type=Path, metavar="PATH", help="a zip or a folder")
    sub.add_argument("--timezone", metavar="ZONE", help="of the times in a Blackboard download")
    sub.add_argument(
        "--add-unknown", action="store_true", help="add students who are not on the roster"
    )

    sub = command(_grade, "[ID]")
    sub.add_argument("--force", action="store_true", help="regrade unchanged submissions too")
    sub.add_argument("--jobs", type=int, metavar="N", help="how many at once (default: every core)")
    sub.add_argument("--kernel", action="store_true", help="use a real Jupyter kernel for each")

    sub = command(_feedback, "[ID]")
    sub.add_argument("--show-hidden", action="store_true", help="show the hidden tests that failed")

    command(_report, "[ID]")

    sub = command(_export, "[ID]")
    formats = ["csv", "xlsx", "json", "canvas", "moodle"]
    sub.add_argument("--format", choices=formats, help="default: by FILE's ending, or else csv")
    sub.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    sub.add_argument("--by-method", action="store_true", help="add a column for each method")
    sub.add_argument(
        "--template",
        type=Path,
        metavar="FILE",
        help="Canvas's gradebook or Moodle's worksheet, to fill in",
    )
    sub.add_argument("--column", metavar="TITLE", help="the template's column for the grades")
    sub.add_argument("--force", action="store_true", help="overwrite the output file")

    command(_gradescope, "ID")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args.run(args)
    except ArenaError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        _fail("interrupted: run the command again to finish")
        return 130
    return 0


def _fail(message: str) -> int:
    print(f"arena: {printable(message)}", file=sys.stderr)
    return 1
