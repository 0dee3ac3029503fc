"""`arena export`: write the grades."""

import os
import stat
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path

from arena_grader import api, lms
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import Course, printable
from arena_grader.formats.tables import for_excel
from arena_grader.reports.export import note_exported


@dataclass
class Request:
    """The options of `api.export`."""

    format: str | None = None
    output: Path | None = None
    by_method: bool = False
    template: Path | None = None
    column: str | None = None
    force: bool = False
    totals: bool = False


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)
    about = "default: by FILE's ending, or else csv"
    parser.add_argument("--format", choices=lms.formats(), help=about)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    add_flag(parser, "--by-method", "add a column for each method")
    add_flag(parser, "--totals", "a row for each student, with their total")
    sheets = lms.either(f"{each.name}'s {each.sheet}" for each in lms.upload_formats().values())
    parser.add_argument("--template", type=Path, metavar="FILE", help=f"{sheets}, to fill in")
    parser.add_argument("--column", metavar="TITLE", help="the template's column for the grades")
    add_flag(parser, "--force", "overwrite the output file")


def run(args: Namespace) -> None:
    """Export as the flags say."""
    options = {option.name: getattr(args, option.name) for option in fields(Request)}
    export(Course(args.course), args.id, Request(**options))


def export(course: Course, only: str | None, request: Request) -> None:
    """Write the grades to a file or to standard output, and remarks to standard error."""
    done = api.export(course, only, **vars(request))
    for remark in done.remarks:
        print(printable(remark), file=sys.stderr)
    text = done.text.replace("\r\n", "\n")
    if request.output:
        print(f"Wrote {request.output}")
    elif _stdout_is_a_file():
        sys.stdout.write(text if request.format == "json" else for_excel(text))
        note_exported(course, only)
    else:  # a program at the end of a pipe is better off without Excel's mark
        sys.stdout.write(text)


def _stdout_is_a_file() -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False
