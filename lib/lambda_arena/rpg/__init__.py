"""The role-playing game: its rules, props, panels, plots and words."""

FRENZY_PERCENT = 70  # of the Boss's maximum HP
