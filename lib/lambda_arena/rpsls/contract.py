"""What a match needs of the student's functions."""

from collections.abc import Callable
from functools import partial

from lambda_arena.checks.playing import Audit, Contract, is_whole_number
from lambda_arena.rpsls.match import WEAPONS
from lambda_arena.rpsls.props import STAND_INS
from lambda_arena.text import Text
from lambda_arena.text.labels import label


def _follows_the_table(name: str) -> Audit:
    """The audit that this conversion gives what the problem's table does."""

    def begin(given: object) -> Callable[[object], Text | None]:
        wanted = STAND_INS[name](given)
        words = partial(label, "off_the_table", given=repr(given), wanted=repr(wanted))
        return lambda result: None if result == wanted else words(result=repr(result))

    return begin


CONTRACT = Contract(
    results={
        "choice_to_number": "a_weapon_number",
        "number_to_choice": "a_weapon",
        "random_computer_choice": "a_weapon",
        "choice_result": None,
    },
    kinds={
        "a_weapon": lambda value: isinstance(value, str) and value in WEAPONS,
        "a_weapon_number": lambda value: is_whole_number(value) and 0 <= value < len(WEAPONS),
    },
    takes={"choice_to_number": "a_weapon", "number_to_choice": "a_weapon_number"},
    audits={name: _follows_the_table(name) for name in STAND_INS},
)
