"""What the panels and plots must know of the rules. A handout's are measured on its model answer."""

FRENZY_PERCENT = 70  # of the Boss's maximum HP
XP_A_LEVEL = 50
WAIVED_AUDITS = ()  # those of audits.py that the model answer fails, because a rule was changed
