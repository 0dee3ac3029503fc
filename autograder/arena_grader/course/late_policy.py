"""What late work loses, as the course's settings say."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from traitlets.config import Config

from arena_grader.course import CONFIG_NAME, ArenaError
from lambda_arena.text import Text

Penalty = Callable[[str, float, float], float | None]
"""From a student, a score and the seconds late, the points to take off."""

OUR_PLUGIN = "arena_grader.stock.LatePolicy"

_OWN_RULE = Text(
    "This course has its own late rule, which worked out the penalty. Your instructor can explain it.",
    "扣分按本课程自定的迟交规则计算，详情请询问老师。",
)
_ZERO = Text("Late work scores 0.", "迟交的作业记 0 分。")
_DAILY = Text(
    "Late work loses {percent:g}% of its points for each day or part of a day. "
    "Yours counts as {days}, so it loses {total:g}%.",
    "每迟交一天扣除所得分数的 {percent:g}%，不足一天按一天计。你的作业按 {days}计，共扣 {total:g}%。",
)
_GRACE = Text(
    "{rule} Work that is at most {minutes:g} min late loses nothing.",
    "{rule}迟交不超过 {minutes:g} 分钟的不扣分。",
)


@dataclass(frozen=True)
class LatePolicy:
    """Past the grace, each day begun since the deadline costs a share of the points earned."""

    grace_minutes: float = 0
    percent_per_day: float = 0

    def __call__(self, student: str, score: float, seconds_late: float) -> float | None:
        if seconds_late <= self.grace_minutes * 60 or not self.percent_per_day:
            return None
        return score * _days(seconds_late) * self.percent_per_day / 100


def _days(seconds_late: float) -> int:
    return math.ceil(seconds_late / 86400)


def rule_in_words(policy: Penalty, seconds_late: float) -> Text:
    """Explain the penalty to a student who was that late."""
    if not isinstance(policy, LatePolicy):
        return _OWN_RULE
    days, percent = _days(seconds_late), policy.percent_per_day
    length = Text("1 day" if days == 1 else f"{days} days", f"{days} 天")
    rule = _DAILY.format(percent=percent, days=length, total=min(days * percent, 100))
    if percent == 100:
        rule = _ZERO
    return _GRACE.format(rule=rule, minutes=policy.grace_minutes) if policy.grace_minutes else rule


def configured_penalty(config: Config) -> Penalty:
    """Read the late policy from the course's settings."""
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
