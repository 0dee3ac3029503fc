"""The commands. Only this package prints."""

import sys

from arena_grader.course import printable


def complain(message: str) -> int:
    """Returns the exit status."""
    print(f"arena: {printable(message)}", file=sys.stderr)
    return 1
