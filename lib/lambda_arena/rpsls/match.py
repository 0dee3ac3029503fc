"""A match of rock-paper-scissors-lizard-Spock, judged by the function that it is handed."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import Literal, TypedDict

from lambda_arena.checks.borrowing import counts_as
from lambda_arena.guard.patching import replaced_items

WEAPONS = ("rock", "paper", "scissors", "spock", "lizard")

# Winner and loser, spelt out: the arithmetic is the student's to write.
VERBS = {
    ("scissors", "paper"): "cuts",
    ("paper", "rock"): "covers",
    ("rock", "lizard"): "crushes",
    ("lizard", "spock"): "poisons",
    ("spock", "scissors"): "smashes",
    ("scissors", "lizard"): "decapitates",
    ("lizard", "paper"): "eats",
    ("paper", "spock"): "disproves",
    ("spock", "rock"): "vaporizes",
    ("rock", "scissors"): "crushes",
}

Winner = Literal["human", "computer", "tie"]
Judge = Callable[[str, str], object]


class Round(TypedDict):
    """The two throws of one round, and the points that the judge gave."""

    human: str
    computer: str
    human_points: int  # as the judge gave them, right or wrong
    computer_points: int


@counts_as("choice_result")
def rightful_winner(human: str, computer: str) -> Winner:
    """Who wins by the rules, whatever the judge says."""
    if human == computer:
        return "tie"
    return "human" if (human, computer) in VERBS else "computer"


def play_round(choice_result: Judge, human: str, computer: str) -> Round:
    """Ask the judge about one round, leaving its own scores as they were."""
    scores = choice_result.__globals__
    with replaced_items(scores, HUMAN_SCORE=0, COMPUTER_SCORE=0):
        choice_result(human, computer)
        return Round(
            human=human,
            computer=computer,
            human_points=scores["HUMAN_SCORE"],
            computer_points=scores["COMPUTER_SCORE"],
        )


@counts_as("random_computer_choice")
def counter_habits(past: Sequence[str], rng: Random) -> str:
    """Pick the weapon that does best against what this player tends to throw next."""
    forecast: Counter[str] = Counter()
    for index, weapon in enumerate(past):
        follows_same_throw = index > 0 and past[index - 1] == past[-1]
        forecast[weapon] += 5 if follows_same_throw else 1

    def edge(mine: str) -> int:
        return sum(
            weight * (((mine, theirs) in VERBS) - ((theirs, mine) in VERBS))
            for theirs, weight in forecast.items()
        )

    best = max(map(edge, WEAPONS))
    return rng.choice([weapon for weapon in WEAPONS if edge(weapon) == best])
