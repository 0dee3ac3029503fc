"""Commands that take files from an LMS, or write files for one."""

from pathlib import Path

from arena_grader import lms
from arena_grader.commands.menu import Arguments, Command
from arena_grader.course import ArenaError, Course


def declare(command: Command) -> None:
    sub = command(run_roster)
    sub.add_argument("file", type=Path, metavar="FILE")
    sub.add_argument("--encoding", help="for a file that is not Unicode, GBK or Windows-1252")

    sub = command(run_collect, "ID")
    # Not nargs="?", with which argparse misses a PATH that follows a flag.
    about = "a zip or a folder, or with --student any file; left out with --undo"
    sub.add_argument("path", type=Path, metavar="PATH", help=about).required = False
    sub.add_argument("--student", metavar="S", help="collect only this student's work")
    lists = "; ".join(f"{e.name}: {e.times_file}" for e in lms.systems() if e.times_file)
    sub.add_argument("--times", type=Path, metavar="FILE", help=f"when each handed in ({lists})")
    sub.add_argument("--groups", type=Path, metavar="FILE", help="who is in which group")
    sub.add_argument("--timezone", metavar="ZONE", help="of times that name none")
    sub.add_argument(
        "--add-unknown", action="store_true", help="add students who are not on the roster"
    )
    sub.add_argument("--dry-run", action="store_true", help="say what would happen, and stop")
    sub.add_argument("--undo", action="store_true", help="take back the last collection")
    about = "take work that seems to be for another problem, is older, or undoes a fix by hand"
    sub.add_argument("--force", action="store_true", help=about)

    sub = command(run_feedback, "[ID]")
    sub.add_argument("--show-hidden", action="store_true", help="show the hidden tests that failed")
    sub.add_argument("--student", metavar="S", help="write only this student's")
    about = "also write the zip that this LMS's bulk upload takes"
    sub.add_argument(
        "--for", dest="system", type=str.lower, choices=lms.feedback_formats(), help=about
    )
    sub.add_argument("-o", "--output", type=Path, metavar="FILE.zip", help="that zip")
    sub.add_argument("--force", action="store_true", help="overwrite the zip")

    sub = command(run_export, "[ID]")
    formats = lms.formats()
    sheets = lms.either(f"{each.name}'s {each.sheet}" for each in lms.upload_formats().values())
    sub.add_argument("--format", choices=formats, help="default: by FILE's ending, or else csv")
    sub.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    sub.add_argument("--by-method", action="store_true", help="add a column for each method")
    sub.add_argument(
        "--totals", action="store_true", help="a row for each student, with their total"
    )
    sub.add_argument("--template", type=Path, metavar="FILE", help=f"{sheets}, to fill in")
    sub.add_argument("--column", metavar="TITLE", help="the template's column for the grades")
    sub.add_argument("--force", action="store_true", help="overwrite the output file")


def run_roster(args: Arguments) -> None:
    """import students from a CSV or xlsx file, or from an LMS's export"""
    from arena_grader.commands.roster import import_roster

    import_roster(Course(args.course), args.file, args.encoding)


def run_collect(args: Arguments) -> None:
    """file a {any_system} download, or a folder for each student, under submitted/"""
    from arena_grader.commands.collect import collect, undo

    options = {name: getattr(args, name) for name in ("student", "times", "groups", "force")}
    if args.undo and (args.path or any(options.values())):
        raise ArenaError("--undo takes back all of the last collection: give it only the ID")
    if args.undo:
        undo(Course(args.course), args.id, args.dry_run)
    elif args.path:
        where = Course(args.course), args.id, args.path
        collect(*where, args.timezone, args.add_unknown, dry_run=args.dry_run, **options)
    else:
        raise ArenaError(f"say what to collect: arena collect {args.id} PATH")


def run_feedback(args: Arguments) -> None:
    """write a page for each submission, in feedback/"""
    from arena_grader.commands.feedback import write_feedback, write_zip

    if args.system and args.output and args.id:
        where = Course(args.course), args.id, args.system, args.output
        write_zip(*where, args.show_hidden, args.student, args.force)
    elif args.system or args.output:
        systems = "|".join(lms.feedback_formats())
        raise ArenaError(f"a zip needs all of: arena feedback ID --for {systems} -o FILE.zip")
    else:
        write_feedback(Course(args.course), args.id, args.show_hidden, args.student)


def run_export(args: Arguments) -> None:
    """write the grades"""
    from arena_grader.commands.export import Request, export

    request = Request(
        args.format,
        args.output,
        args.by_method,
        args.template,
        args.column,
        args.force,
        args.totals,
    )
    export(Course(args.course), args.id, request)
