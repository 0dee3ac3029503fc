"""The role-playing game's panels. Each imports ipywidgets only when it is called."""

from collections.abc import Callable
from typing import Any

from lambda_arena.checks.logbook import logbook
from lambda_arena.guard.grading import under_grading, unless_grading
from lambda_arena.text import Language

Class = Callable[..., Any]


@unless_grading
def duel(
    character: Class,
    names: tuple[str, str] = ("Mage", "Goblin"),
    seed: int = 0,
    language: Language | None = None,
) -> Any:
    """Show a duel between two objects of one Character class, with adjustable stats."""
    from lambda_arena.rpg.panels.fights import DuelPanel

    return DuelPanel(character, names, seed, language)


@unless_grading
def arena(
    player: Class,
    boss: Class,
    ta: Class,
    name: str = "Student",
    seed: int = 0,
    language: Language | None = None,
) -> Any:
    """Show a fight of a Player against any TA or the Boss, with a choice of level and gear."""
    from lambda_arena.rpg.campaign import Cast
    from lambda_arena.rpg.panels.fights import ArenaPanel

    return ArenaPanel(Cast(player, boss, ta), name, seed, language)


@unless_grading
def campaign(
    player: Class,
    boss: Class,
    ta: Class,
    name: str = "Student",
    seed: int = 0,
    language: Language | None = None,
) -> Any:
    """Show the campaign: five TAs, the shop, and the Boss."""
    from lambda_arena.rpg.campaign import Cast
    from lambda_arena.rpg.panels.quest import CampaignPanel

    return CampaignPanel(Cast(player, boss, ta), name, seed, language)


def replay(**classes: Class) -> Any:
    """Compare these classes with recorded fights, as in `replay(Character=Character)`."""
    if under_grading() and not logbook.replays:
        return None
    from lambda_arena.rpg.panels.replays import CurveData, ReplayView

    return (CurveData if under_grading() else ReplayView)(classes)
