"""What late work loses, as the course's settings say."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from traitlets.config import Config

from arena_grader.course import CONFIG_NAME, ArenaError

Penalty = Callable[[str, float, float], float | None]
"""From a student, a score and the seconds late, the points to take off."""

OUR_PLUGIN = "arena_grader.stock.LatePolicy"


@dataclass(frozen=True)
class LatePolicy:
    grace_minutes: float = 0
    percent_per_day: float = 0

    def __call__(self, student: str, score: float, seconds_late: float) -> float | None:
        if seconds_late <= self.grace_minutes * 60 or not self.percent_per_day:
            return None
        return score * math.ceil(seconds_late / 86400) * self.percent_per_day / 100


def configured_penalty(config: Config) -> Penalty:
    if config.get("LateSubmissionPlugin", {}).get("penalty_method") == "zero":  # nbgrader's own
        return LatePolicy(percent_per_day=100)
    try:
        policy = LatePolicy(**config.get("Arena", {}).get("late_policy", {}))
        if policy.grace_minutes >= 0 and 0 <= policy.percent_per_day <= 100:
            return policy
    except TypeError:
        pass
    raise ArenaError(
        f"c.Arena.late_policy in {CONFIG_NAME} must look like "
        f'{{"grace_minutes": 15, "percent_per_day": 10}}'
    )
