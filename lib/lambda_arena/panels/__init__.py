"""Playable panels. Each is handed the classes or functions that play.

ipywidgets and matplotlib are imported only when one is made. While grading they return None.
"""

from collections.abc import Callable
from typing import Any

from lambda_arena.checks.tally import any_wrong
from lambda_arena.supervision import under_grading, unless_grading
from lambda_arena.text import Language

Class = Callable[..., Any]


@unless_grading
def duel(
    character: Class,
    names: tuple[str, str] = ("Mage", "Goblin"),
    seed: int = 0,
    language: Language = "en",
) -> Any:
    """Two of one Character class, with adjustable stats."""
    from lambda_arena.panels.fights import DuelPanel

    return DuelPanel(character, names, seed, language)


@unless_grading
def arena(
    player: Class,
    boss: Class,
    ta: Class,
    name: str = "Student",
    seed: int = 0,
    language: Language = "en",
) -> Any:
    """A Player against any TA or the Boss, with a choice of level and gear."""
    from lambda_arena.campaign import Cast
    from lambda_arena.panels.fights import ArenaPanel

    return ArenaPanel(Cast(player, boss, ta), name, seed, language)


@unless_grading
def campaign(
    player: Class,
    boss: Class,
    ta: Class,
    name: str = "Student",
    seed: int = 0,
    language: Language = "en",
) -> Any:
    """Five TAs, the shop, and the Boss."""
    from lambda_arena.campaign import Cast
    from lambda_arena.panels.quest import CampaignPanel

    return CampaignPanel(Cast(player, boss, ta), name, seed, language)


@unless_grading
def rpsls(
    choice_result: Callable[[str, str], object],
    random_computer_choice: Callable[[], str],
    seed: int = 0,
    language: Language = "en",
) -> Any:
    """Five weapons, against chance or against an opponent that learns."""
    from lambda_arena.panels.weapons import WeaponsPanel

    return WeaponsPanel(choice_result, random_computer_choice, seed, language)


def replay(**classes: Class) -> Any:
    """Recorded fights, replayed with these classes: `replay(Character=Character)`."""
    if under_grading() and not any_wrong():
        return None
    from lambda_arena.panels.replays import CurveData, ReplayView

    return (CurveData if under_grading() else ReplayView)(classes)


@unless_grading
def hand_in() -> Any:
    """A button that checks the saved notebook as the grader will."""
    from lambda_arena.panels.rehearsal import HandInPanel

    return HandInPanel()
