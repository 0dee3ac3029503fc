"""The answer to rock-paper-scissors-lizard-Spock. The scores are globals, as in the problem."""

import random

from lambda_arena.rpsls.match import WEAPONS

HUMAN_SCORE = 0
COMPUTER_SCORE = 0


def choice_to_number(choice: str) -> int:
    """The number of the weapon with this name."""
    return WEAPONS.index(choice)


def number_to_choice(number: int) -> str:
    """The name of the weapon with this number."""
    return WEAPONS[number]


def random_computer_choice(rng: random.Random | None = None) -> str:
    """A weapon's name, each as likely as the others."""
    return (rng or random).choice(WEAPONS)


def choice_result(human_choice: str, computer_choice: str) -> None:
    """Add a point to the winner's score, and print the outcome."""
    global HUMAN_SCORE, COMPUTER_SCORE
    gap = (choice_to_number(human_choice) - choice_to_number(computer_choice)) % len(WEAPONS)
    if gap == 0:
        print("It's a tie!")
    elif gap % 2 == 1:
        HUMAN_SCORE += 1
        print("Human wins!")
    else:
        COMPUTER_SCORE += 1
        print("Computer wins!")
