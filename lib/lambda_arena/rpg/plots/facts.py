"""What the HP plots show, whichever way they are drawn."""

from collections.abc import Sequence
from statistics import quantiles

from lambda_arena.rpg import FRENZY_PERCENT
from lambda_arena.rpg.battle import History, hp_series

BOSS_NAME = "Professor Lambda"


def top_hp(history: History) -> int:
    return max(1, *(state["max_hp"] for state in history["start"]))


def moments(history: History, effect: str) -> list[tuple[int, int]]:
    """Each turn that had this effect, with the HP of the one who moved."""
    turns = enumerate(history["turns"], 1)
    return [
        (n, turn["after"][turn["actor"]]["hp"]) for n, turn in turns if turn["effect"] == effect
    ]


def frenzy_turn(history: History) -> int | None:
    return next((turn for turn, _ in moments(history, "frenzy")), None)


def threshold(history: History) -> float | None:
    """The HP under which the foe's second phase begins, if it has one."""
    if history["names"][1] != BOSS_NAME and frenzy_turn(history) is None:
        return None
    return history["start"][1]["max_hp"] * FRENZY_PERCENT / 100


def spread(histories: Sequence[History], side: int) -> list[list[float]]:
    """The 10th, 50th and 90th percentile of one side's HP, turn by turn."""
    if not histories:
        raise ValueError("hp_band needs at least one fight")
    series = [hp_series(history, side) for history in histories]
    # A fight that is over keeps its last HP.
    turns = [[hp[min(n, len(hp) - 1)] for hp in series] for n in range(max(map(len, series)))]
    cuts = [quantiles(hp, n=10, method="inclusive") if hp[1:] else hp * 9 for hp in turns]
    return [[each[tenth] for each in cuts] for tenth in (0, 4, 8)]
