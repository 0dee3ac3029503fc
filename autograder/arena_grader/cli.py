"""The `arena` command's arguments."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from arena_grader import commands, lms
from arena_grader.course import ArenaError

Arguments = argparse.Namespace


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="arena", description="Build, grade and export a course.")
    course_help = "the course's folder (default: this one)"
    parser.add_argument("--course", type=Path, default=Path(), metavar="DIR", help=course_help)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Arguments], None], subject: str = "") -> argparse.ArgumentParser:
        about = str(run.__doc__).format(any_system=lms.any_system())
        sub = subparsers.add_parser(
            run.__name__.removeprefix("run_"), help=about, description=about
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

    command(commands.run_init, "DIR")

    sub = command(commands.run_demo, "DIR")
    sub.add_argument("--no-lab", action="store_true", help="do not start JupyterLab")

    command(commands.run_new, "ID")

    sub = command(commands.run_build, "[ID]")
    sub.add_argument("--check", action="store_true", help="only check that release/ is up to date")
    sub.add_argument("--force", action="store_true", help="overwrite edits made in release/")

    command(commands.run_lectures)

    sub = command(commands.run_roster)
    sub.add_argument("file", type=Path, metavar="FILE")
    sub.add_argument("--encoding", help="for a file that is not Unicode, GBK or Windows-1252")

    sub = command(commands.run_due, "ID")
    sub.add_argument(
        "when", nargs="*", metavar="WHEN", help='such as "2026-10-24 23:59 Asia/Shanghai", or none'
    )
    sub.add_argument("--student", metavar="S", help="extend the deadline for this student alone")

    sub = command(commands.run_collect, "ID")
    sub.add_argument("path", type=Path, metavar="PATH", help="a zip or a folder")
    local = lms.either(each.name for each in lms.systems() if each.has_local_times)
    sub.add_argument("--timezone", metavar="ZONE", help=f"of the times in a {local} download")
    sub.add_argument(
        "--add-unknown", action="store_true", help="add students who are not on the roster"
    )

    sub = command(commands.run_grade, "[ID]")
    sub.add_argument("--force", action="store_true", help="regrade unchanged submissions too")
    sub.add_argument("--jobs", type=int, metavar="N", help="how many at once (default: every core)")
    sub.add_argument("--kernel", action="store_true", help="use a real Jupyter kernel for each")

    sub = command(commands.run_feedback, "[ID]")
    sub.add_argument("--show-hidden", action="store_true", help="show the hidden tests that failed")

    command(commands.run_report, "[ID]")

    sub = command(commands.run_export, "[ID]")
    formats = lms.formats()
    sheets = lms.either(f"{each.name}'s {each.sheet}" for each in lms.upload_formats().values())
    sub.add_argument("--format", choices=formats, help="default: by FILE's ending, or else csv")
    sub.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    sub.add_argument("--by-method", action="store_true", help="add a column for each method")
    sub.add_argument("--template", type=Path, metavar="FILE", help=f"{sheets}, to fill in")
    sub.add_argument("--column", metavar="TITLE", help="the template's column for the grades")
    sub.add_argument("--force", action="store_true", help="overwrite the output file")

    command(commands.run_gradescope, "ID")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args.run(args)
    except ArenaError as error:
        return commands.complain(str(error))
    except OSError as error:
        return commands.complain(
            f"{error.filename}: {error.strerror}" if error.filename else str(error)
        )
    except KeyboardInterrupt:
        commands.complain("interrupted: run the command again to finish")
        return 130
    return 0
