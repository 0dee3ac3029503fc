"""Slips of typing: where Python cannot read a student's code, and what to type there."""

from lambda_arena.diagnosis.slips.isolating import describe_slips

__all__ = ["describe_slips"]
