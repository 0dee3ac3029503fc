"""Plots of a match. Each returns a matplotlib figure, or an SVG picture if there is no matplotlib."""

from lambda_arena.rpsls.plots.figures import score_curve, weapon_wheel

__all__ = ["score_curve", "weapon_wheel"]
