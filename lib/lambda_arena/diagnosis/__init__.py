"""Find a student's mistake from evidence: what their code says, and where a bad value came from.

Checks, panels and replays all keep a Trail while the code runs, and ask it once something fails.
"""

from lambda_arena.diagnosis.crashes import crash_finding
from lambda_arena.diagnosis.signs import sign_finding
from lambda_arena.diagnosis.source import Finding
from lambda_arena.diagnosis.trail import Trail
from lambda_arena.guard.supervision import InputAsked

__all__ = ["Finding", "Trail", "diagnose"]


def diagnose(trail: Trail, error: BaseException | None = None) -> Finding | None:
    """None where the evidence is too thin to name a mistake."""
    if isinstance(error, NotImplementedError | SyntaxError | SystemExit | InputAsked):
        return None  # these speak for themselves
    return (error and crash_finding(trail, error)) or sign_finding(trail.functions())
