"""Read the command line, run the command, and turn a failure into one line of text."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from arena_grader.cli.menu import COMMANDS, menu_text
from arena_grader.cli.terminal import plain_output
from arena_grader.formats.errors import ArenaError, printable

INTERRUPTED = 130  # the exit status that shells give to Ctrl-C


def main(argv: Sequence[str] | None = None) -> int:
    """Run `arena` with these words, or else the process's own. Returns the exit status."""
    # nbformat would load this optional package, which takes seconds, to check what no notebook has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    with plain_output():
        try:
            _run(argv)
        except ArenaError as error:
            return _complain(str(error))
        except BrokenPipeError:  # its reader, such as `head`, has seen enough
            return 1
        except OSError as error:
            return _complain(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            )
        except KeyboardInterrupt:
            _complain("interrupted: run the command again to finish")
            return INTERRUPTED
    return 0


def _run(argv: Sequence[str] | None) -> None:
    parser = _parser("arena", "Build, grade and export a course.", epilog=menu_text())
    parser.usage = "arena [--course DIR] COMMAND ..."
    parser.add_argument("--version", action="store_true", help="show the release's number")
    parser.add_argument("command", nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    chosen = parser.parse_args(argv)
    if chosen.version:
        from importlib.metadata import version  # slow to import

        print(f"arena {version('lambda-arena')}")
    elif chosen.command is None and (chosen.course / "source").is_dir():
        print("`arena status` shows where this course stands, and the next command to type.")
        print("`arena --help` lists the commands.")
    elif chosen.command is None:
        parser.print_help()
    elif chosen.command not in COMMANDS:
        parser.error(f"there is no command {chosen.command!r}: choose from {', '.join(COMMANDS)}")
    else:
        command = import_module(f"{__package__}.{chosen.command}")
        parser = _parser(f"arena {chosen.command}", COMMANDS[chosen.command])
        parser.set_defaults(course=chosen.course)
        command.add_arguments(parser)
        command.run(parser.parse_intermixed_args(chosen.rest))


def _parser(name: str, summary: str, epilog: str | None = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name, None, summary, epilog, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    about = "the course's folder (default: this one)"
    parser.add_argument("--course", type=Path, default=Path(), metavar="DIR", help=about)
    return parser


def _complain(message: str) -> int:
    print(f"arena: {printable(message)}", file=sys.stderr)
    return 1
