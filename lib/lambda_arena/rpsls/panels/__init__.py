"""The five-weapon game's panel. It imports ipywidgets only when it is called."""

from collections.abc import Callable
from typing import Any

from lambda_arena.guard.grading import unless_grading
from lambda_arena.text import Language


@unless_grading
def rpsls(
    choice_result: Callable[[str, str], object],
    random_computer_choice: Callable[[], str],
    seed: int = 0,
    language: Language | None = None,
) -> Any:
    """Show a match that these functions play, against chance or an opponent that learns."""
    from lambda_arena.rpsls.panels.weapons import WeaponsPanel

    return WeaponsPanel(choice_result, random_computer_choice, seed, language)
