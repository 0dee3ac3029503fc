"""Commands that take files from an LMS, or write files for one."""

from pathlib import Path

from arena_grader import lms
from arena_grader.commands.menu import Arguments, Command
from arena_grader.course import Course


def declare(command: Command) -> None:
    sub = command(run_roster)
    sub.add_argument("file", type=Path, metavar="FILE")
    sub.add_argument("--encoding", help="for a file that is not Unicode, GBK or Windows-1252")

    sub = command(run_collect, "ID")
    sub.add_argument("path", type=Path, metavar="PATH", help="a zip or a folder")
    local = lms.either(each.name for each in lms.systems() if each.has_local_times)
    sub.add_argument("--timezone", metavar="ZONE", help=f"of the times in a {local} download")
    sub.add_argument(
        "--add-unknown", action="store_true", help="add students who are not on the roster"
    )

    sub = command(run_feedback, "[ID]")
    sub.add_argument("--show-hidden", action="store_true", help="show the hidden tests that failed")

    sub = command(run_export, "[ID]")
    formats = lms.formats()
    sheets = lms.either(f"{each.name}'s {each.sheet}" for each in lms.upload_formats().values())
    sub.add_argument("--format", choices=formats, help="default: by FILE's ending, or else csv")
    sub.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    sub.add_argument("--by-method", action="store_true", help="add a column for each method")
    sub.add_argument("--template", type=Path, metavar="FILE", help=f"{sheets}, to fill in")
    sub.add_argument("--column", metavar="TITLE", help="the template's column for the grades")
    sub.add_argument("--force", action="store_true", help="overwrite the output file")


def run_roster(args: Arguments) -> None:
    """import students from a CSV or xlsx file, or from an LMS's export"""
    from arena_grader.commands.roster import import_roster

    import_roster(Course(args.course), args.file, args.encoding)


def run_collect(args: Arguments) -> None:
    """file a {any_system} download, or a folder for each student, under submitted/"""
    from arena_grader.commands.collect import collect

    collect(Course(args.course), args.id, args.path, args.timezone, args.add_unknown)


def run_feedback(args: Arguments) -> None:
    """write a page for each submission, in feedback/"""
    from arena_grader.commands.feedback import write_feedback

    write_feedback(Course(args.course), args.id, args.show_hidden)


def run_export(args: Arguments) -> None:
    """write the grades"""
    from arena_grader.commands.export import Request, export

    request = Request(
        args.format, args.output, args.by_method, args.template, args.column, args.force
    )
    export(Course(args.course), args.id, request)
