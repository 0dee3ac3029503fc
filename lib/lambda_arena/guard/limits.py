"""The course's limits, which travel with a handout so that the screen and the grade agree."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

# `arena build` writes this into each handout.
HANDOUT_FILE = "guard/limits.json"


@dataclass(frozen=True)
class Limits:
    """What graded code may use. The course sets these as `c.Arena.<name>`."""

    cpu_seconds: float = 5  # for each cell
    wall_seconds: float = 30  # for each cell
    memory_mb: int = 400
    output_kb: int = 1000  # for each cell
    file_mb: int = 20
    check_seconds: float = 1  # of CPU time, for each check
    readable: Sequence[str] = ()  # files and folders outside its own, by their full paths
    confine: bool = True  # False lets it use the network and all of the machine's files

    def plus(self, seconds: float) -> "Limits":
        """The same, with this much more time for a cell."""
        cpu, wall = self.cpu_seconds + seconds, self.wall_seconds + seconds
        return replace(self, cpu_seconds=cpu, wall_seconds=wall)


@cache
def handout_limits() -> Limits:
    """The limits that came with this handout, or else the defaults."""
    path = Path(__file__).parents[1] / HANDOUT_FILE
    return Limits(**json.loads(path.read_bytes())) if path.exists() else Limits()
