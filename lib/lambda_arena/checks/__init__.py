"""The API that test cells call."""

from typing import Any

from lambda_arena.checks.cells import watch_cells
from lambda_arena.checks.failure import REPORT_MIME, CheckFailed, NotStarted, Report
from lambda_arena.checks.running import check
from lambda_arena.checks.tally import progress

__all__ = ["REPORT_MIME", "CheckFailed", "NotStarted", "Report", "check", "progress"]


def _show_outcome(shell: Any, names: set[str], error: BaseException | None) -> None:
    from lambda_arena.checks.live import show_outcome

    show_outcome(shell, names, error)


watch_cells(then=_show_outcome)
