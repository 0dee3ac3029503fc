"""Learning management systems: their downloads, rosters and uploads."""

from arena_grader.lms.registry import (
    any_system,
    either,
    feedback_formats,
    formats,
    systems,
    upload_formats,
)

__all__ = ["any_system", "either", "feedback_formats", "formats", "systems", "upload_formats"]
