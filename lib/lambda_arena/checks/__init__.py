"""The API that test cells call."""

from lambda_arena.checks.cells import watch_cells
from lambda_arena.checks.failure import REPORT_MIME, CheckFailed, NotStarted, Report
from lambda_arena.checks.running import check
from lambda_arena.checks.tally import progress

__all__ = ["REPORT_MIME", "CheckFailed", "NotStarted", "Report", "check", "progress"]

watch_cells()
