"""Keep what a student's code prints, instead of showing it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lambda_arena.guard.patching import replaced_attributes

KEPT_CHARACTERS = 200_000


class Printed:
    """What the code wrote to stdout and stderr. Of a flood, the start and the end are kept."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0

    @property
    def text(self) -> str:
        """All that was kept."""
        whole, half = "".join(self._parts), KEPT_CHARACTERS // 2
        return whole if len(whole) <= KEPT_CHARACTERS else whole[:half] + whole[-half:]

    def write(self, text: str) -> int:
        """Take the place of a stream's `write`."""
        self._parts.append("" + text)  # anything but a str is refused here, as a stream would
        self._length += len(text)
        if self._length > 2 * KEPT_CHARACTERS:
            self._parts, self._length = [self.text], KEPT_CHARACTERS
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
