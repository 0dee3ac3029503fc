"""Commands that put the course somewhere else."""

from pathlib import Path

from arena_grader import api
from arena_grader.commands.menu import Arguments, Command
from arena_grader.course import Course


def declare(command: Command) -> None:
    command(run_lectures)

    site = command(run_site)
    site.add_argument(
        "ids", nargs="*", metavar="ID", help="the assignments (default: all that give none away)"
    )
    site.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="where to write it (default: site/)"
    )
    site.add_argument("--serve", action="store_true", help="then show it on 127.0.0.1")
    site.add_argument("--port", type=int, help="for --serve (default: 8000, or any free one)")
    site.add_argument(
        "--runtime", type=Path, metavar="FILE", help="npm's pyodide package, if you have no npm"
    )

    command(run_gradescope, "ID")


def run_lectures(args: Arguments) -> None:
    """write the lectures as pages for students, without your Notes"""
    for page in api.write_lecture_pages(Course(args.course)):
        print(f"Wrote {page}")


def run_site(args: Arguments) -> None:
    """make a static site on which students work with nothing installed"""
    from arena_grader.commands import site

    folder = site.write(Course(args.course), args.ids, args.output, args.runtime)
    if args.serve:
        site.serve(folder, args.port)


def run_gradescope(args: Arguments) -> None:
    """make an autograder zip for Gradescope"""
    print(
        f"Wrote {api.write_bundle(Course(args.course), args.id)}. It holds the answers: keep it private."
    )
