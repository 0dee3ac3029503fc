"""Keep what a student's code prints, instead of showing it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lambda_arena.guard.patching import replaced_attributes

KEPT_CHARACTERS = 2000


class Printed:
    """What the code wrote to stdout and stderr, up to a limit."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) < KEPT_CHARACTERS:
            self.text = (self.text + text)[:KEPT_CHARACTERS]
        return len(text)


@contextmanager
def captured() -> Iterator[Printed]:
    """Take all that this block writes to stdout and stderr."""
    # Replacing `write`, not the stream, also reaches logging handlers made earlier.
    printed = Printed()
    with (
        replaced_attributes(sys.stdout, write=printed.write),
        replaced_attributes(sys.stderr, write=printed.write),
    ):
        yield printed
