"""Commands that put the course somewhere else."""

from arena_grader import api
from arena_grader.commands.menu import Arguments, Command
from arena_grader.course import Course


def declare(command: Command) -> None:
    command(run_lectures)

    command(run_gradescope, "ID")


def run_lectures(args: Arguments) -> None:
    """write the lectures as pages for students, without your Notes"""
    for page in api.write_lecture_pages(Course(args.course)):
        print(f"Wrote {page}")


def run_gradescope(args: Arguments) -> None:
    """make an autograder zip for Gradescope"""
    print(
        f"Wrote {api.write_bundle(Course(args.course), args.id)}. It holds the answers: keep it private."
    )
