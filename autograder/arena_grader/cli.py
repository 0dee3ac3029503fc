"""The `arena` command."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from arena_grader import commands, lms
from arena_grader.commands.menu import Arguments, authoring, exchanging, marking, publishing
from arena_grader.commands.terminal import plain_output
from arena_grader.commands.version import ShowVersion
from arena_grader.course import ArenaError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="arena", description="Build, grade and export a course.")
    parser.add_argument("--version", action=ShowVersion, nargs=0, help="show the release's number")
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

    for group in (authoring, publishing, exchanging, marking):
        group.declare(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    with plain_output():
        return _run(_parser().parse_args(argv))


def _run(args: Arguments) -> int:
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
