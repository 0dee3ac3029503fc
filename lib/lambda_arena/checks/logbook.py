"""What a grader asks of the checks in this process, and what they note down for it.

In a student's own notebook there is no grader, and the defaults hold.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from lambda_arena.checks.failure import Hint


@dataclass
class Logbook:
    """`cell_runner` fills this in as a graded run begins, and reads it after each test cell."""

    explains: bool = True  # whether to trace the student's code, to say why a check failed
    replays: bool = False  # whether a game's replay is wanted, for a feedback page to draw
    without_stand_ins: Collection[str] = ()  # these checks use the student's own helpers
    is_repair: bool = False  # the cells were rearranged, which must not help a trick
    checks: list[dict[str, Any]] | None = None  # those that the current test cell has run
    hints: list[Hint] | None = None  # while a problem is being built: each that a check offers

    @property
    def is_building(self) -> bool:
        """Whether a build is running the model answer, so that whatever is amiss is the author's."""
        return self.hints is not None

    def offer(self, *hints: Hint | None) -> None:
        """Note these hints, for a build to see that they exist."""
        if self.hints is not None:
            self.hints += [hint for hint in hints if hint is not None and hint not in self.hints]


logbook = Logbook()
