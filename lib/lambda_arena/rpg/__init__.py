"""The role-playing game: its rules, props, panels, plots and words."""

from lambda_arena.rpg.rules import FRENZY_PERCENT as FRENZY_PERCENT
