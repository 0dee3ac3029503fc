"""The game's panel. It is handed the functions that play, and loads its widgets when it is made."""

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
    """Five weapons, against chance or against an opponent that learns."""
    from lambda_arena.rpsls.panels.weapons import WeaponsPanel

    return WeaponsPanel(choice_result, random_computer_choice, seed, language)
