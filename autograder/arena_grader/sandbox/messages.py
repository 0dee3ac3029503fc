"""What the grader sends to a warm process, and how it reads what comes back."""

import json
import marshal
import sys
from typing import Any, NamedTuple

from arena_grader.course import ArenaError
from arena_grader.sandbox.confinement import Policy
from lambda_arena.engine import Job, stopped_by
from lambda_arena.guard.outputs import LONGEST_RECORD, Output

LAUNCH = (sys.executable, "-P", "-m", "arena_grader.sandbox.warm_launcher")
NOT_LOADED = "the process that runs notebooks could not start: try --kernel"
NOT_CONFINED = "a confined process could not start, so nothing more was graded"
_SHAPES: dict[str, dict[str, Any]] = {
    "stream": {"name": str, "text": str},
    "display_data": {"data": dict, "metadata": dict},
    "execute_result": {"data": dict, "metadata": dict, "execution_count": type(None)},
    "error": {"ename": str, "evalue": str, "traceback": list},
}


class Setup(NamedTuple):
    """The first message: the rules, and what to load before there is work."""

    policy: Policy
    cells: list[str]  # given ones, to compile
    modules: list[str]  # of the handout
    well_known: list[str]  # libraries' modules

    def as_line(self) -> bytes:
        """As it is sent."""
        return json.dumps(self).encode() + b"\n"

    @property
    def longest_reply(self) -> int:
        """The most bytes that one cell's outputs can honestly take."""
        return int(self.policy["limits"]["output_kb"] * 1000) + LONGEST_RECORD


def request(jobs: list[Job], needs_loop: bool) -> bytes:
    """Asks for one run. `needs_loop` runs the cells inside an event loop."""
    content = marshal.dumps([(job.source, job.test, job.draws) for job in jobs], 2)
    return (b"L" if needs_loop else b"-") + len(content).to_bytes(4, "big") + content


def outputs_in(line: bytes | bytearray) -> list[Output]:
    """One cell's outputs. Student code may have written the line, so a wrong shape is a ValueError."""
    try:
        outputs = json.loads(line)
        for output in outputs:
            shape = _SHAPES[output["output_type"]]
            if len(output) != len(shape) + 1 or not all(
                isinstance(output[k], kind) for k, kind in shape.items()
            ):
                raise ValueError
    except (KeyError, TypeError, RecursionError):
        raise ValueError from None
    return list(outputs)


def failure_to_start(complaint: str, ended_by: int) -> Exception:
    """A process that was killed from outside may be tried again. Any other stops the grading."""
    stop = stopped_by(ended_by)
    return stop if str(stop) == "Killed" else ArenaError(complaint)
