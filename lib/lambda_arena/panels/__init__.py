"""What any game's panels are made of, and the hand-in button. The games' own are aliases here.

ipywidgets and matplotlib are imported only when a panel is made. While grading, none is.
"""

from typing import Any

from lambda_arena.aliases import ALIASES
from lambda_arena.guard.grading import unless_grading
from lambda_arena.panels.reopening import advise_on_missing_names as _advise_on_missing_names

__getattr__ = ALIASES.forwarder(__name__)
_advise_on_missing_names()


@unless_grading
def hand_in() -> Any:
    """Show a button that checks the saved notebook as the grader will."""
    from lambda_arena.panels.rehearsal import HandInPanel

    return HandInPanel()
