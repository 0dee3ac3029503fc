"""Plots of fights. Each returns a matplotlib figure, or an SVG picture if there is no matplotlib."""

from lambda_arena.rpg.plots.curves import hp_band, hp_comparison, hp_curve

__all__ = ["hp_band", "hp_comparison", "hp_curve"]
