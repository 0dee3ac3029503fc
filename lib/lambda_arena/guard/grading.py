"""Whether a grader is running the notebook, so that nobody is there to see or click."""

import os
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def under_grading() -> bool:
    """Whether nbgrader or `arena grade` is running this notebook."""
    return bool(os.environ.get("NBGRADER_EXECUTION"))


def unless_grading(function: Callable[P, R]) -> Callable[P, R | None]:
    """Skip a panel or a plot while grading."""

    @wraps(function)
    def skippable(*args: P.args, **named: P.kwargs) -> R | None:
        return None if under_grading() else function(*args, **named)

    return skippable
