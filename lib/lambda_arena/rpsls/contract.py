"""What a match needs of the student's functions."""

from lambda_arena.checks.playing import Contract
from lambda_arena.rpsls.match import WEAPONS

CONTRACT = Contract(
    results={
        "choice_to_number": "a_weapon_number",
        "number_to_choice": "a_weapon",
        "random_computer_choice": "a_weapon",
        "choice_result": None,
    },
    kinds={
        "a_weapon": lambda value: isinstance(value, str) and value in WEAPONS,
        "a_weapon_number": lambda value: type(value) is int and 0 <= value < len(WEAPONS),
    },
)
