"""Commands that make, change and sum up grades."""

from pathlib import Path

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
    sub.add_argument(
        "--student",
        action="append",
        default=[],
        metavar="S",
        help="only this one (repeat it for more)",
    )

    sub = command(run_marks, "ID")
    sub.add_argument("sheets", nargs="*", type=Path, metavar="SHEET", help="filled in, to take in")
    sub.add_argument("-o", "--output", type=Path, metavar="FILE", help="write one: .xlsx or .csv")
    sub.add_argument("--all", action="store_true", help="with -o, a row for every test too")
    sub.add_argument(
        "--force",
        action="store_true",
        help="overwrite FILE, or marks that changed since it went out",
    )

    sub = command(run_regrade, "ID")
    sub.add_argument("--student", required=True, metavar="S", help="who asked")
    sub.add_argument(
        "--reason", required=True, metavar="TEXT", help="kept, and shown in the export"
    )
    sub.add_argument("--cell", metavar="CELL", help="the cell that --mark and --comment are for")
    sub.add_argument("--mark", metavar="N", help="its manual mark, or none to take that away")
    sub.add_argument("--comment", metavar="TEXT", help="shown on the student's feedback page")

    sub = command(run_withdraw, "ID")
    sub.add_argument("--student", required=True, metavar="S", help="whose grade")
    sub.add_argument("--undo", action="store_true", help="bring the grade back")

    sub = command(run_drop)
    sub.add_argument("students", nargs="*", metavar="S", help="with none, list who is dropped")
    sub.add_argument("--student", action="append", default=[], metavar="S", help="the same as S")
    sub.add_argument("--undo", action="store_true", help="bring them back, with their grades")

    choice = command(run_restore).add_mutually_exclusive_group()
    choice.add_argument("number", nargs="?", type=int, metavar="N", help="go back to this backup")
    choice.add_argument(
        "--empty", action="store_true", help="start afresh, if the gradebook is lost"
    )

    command(run_report, "[ID]")


def run_due(args: Arguments) -> None:
    """set or show a deadline, or one student's extension"""
    from arena_grader.commands.due import set_due

    set_due(Course(args.course), args.id, " ".join(args.when), args.student)


def run_grade(args: Arguments) -> None:
    """grade submitted/ into autograded/ and the gradebook"""
    from arena_grader.commands.grade import grade

    grade(Course(args.course), args.id, args.force, args.jobs, args.kernel, args.student)


def run_marks(args: Arguments) -> None:
    """send manual marks and comments out as a spreadsheet, or take markers' sheets in"""
    from arena_grader.commands.marks import marks

    marks(Course(args.course), args.id, args.sheets, args.output, args.all, args.force)


def run_regrade(args: Arguments) -> None:
    """answer a student's request: grade them again, maybe change a mark, and keep the reason"""
    from arena_grader.commands.amend import regrade

    regrade(
        Course(args.course), args.id, args.student, args.reason, args.cell, args.mark, args.comment
    )


def run_withdraw(args: Arguments) -> None:
    """take back one student's grade, until they hand in other work"""
    from arena_grader.commands.amend import withdraw

    withdraw(Course(args.course), args.id, args.student, args.undo)


def run_drop(args: Arguments) -> None:
    """leave students out of all grading, feedback and exports"""
    from arena_grader.commands.amend import drop

    drop(Course(args.course), args.students + args.student, args.undo)


def run_restore(args: Arguments) -> None:
    """bring back a lost or damaged gradebook, or list its backups and go back to one"""
    from arena_grader.commands.restore import restore

    restore(Course(args.course), args.number, args.empty)


def run_report(args: Arguments) -> None:
    """write a page on what the class should be taught again"""
    print(f"Wrote {api.write_report(Course(args.course), args.id)}")
