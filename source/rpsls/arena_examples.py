"""Small examples, of which feedback shows the shortest that a student's code gets wrong."""

WEAPONS = ["rock", "paper", "scissors", "spock", "lizard"]


def weapon(rng):
    """Now and then as a string that is made while the program runs, which `is` would not match."""
    name = rng.choice(WEAPONS)
    return f'"{name.upper()}".lower()' if rng.random() < 0.2 else f'"{name}"'


def random_computer_choice(rng):
    # Fair draws fall outside these bounds less than once in a billion tries.
    draws = "draws = [random_computer_choice() for _ in range(5000)]"
    return rng.choice(
        [
            "type(random_computer_choice())",
            "sorted({random_computer_choice() for _ in range(200)})",
            "HUMAN_SCORE, COMPUTER_SCORE = 3, 4\nrandom_computer_choice();\nHUMAN_SCORE, COMPUTER_SCORE",
            f'{draws}\n810 < draws.count("{rng.choice(WEAPONS)}") < 1190  # about 1 in 5',
            f"{draws}\n810 < sum(a == b for a, b in zip(draws, draws[1:])) < 1190  # about 1 in 5",
        ]
    )


def choice_result(rng):
    pair = f"{weapon(rng)}, {weapon(rng)}"
    return f"""HUMAN_SCORE, COMPUTER_SCORE = {rng.choice(["0, 0", "3, 7"])}
        choice_result({pair});
        HUMAN_SCORE, COMPUTER_SCORE
        lambda_arena.props.winner_printed(choice_result, {pair})"""


EXAMPLES = {
    "choice_to_number": lambda rng: f"choice_to_number({weapon(rng)})",
    "number_to_choice": lambda rng: f"number_to_choice({rng.randrange(5)})",
    "random_computer_choice": random_computer_choice,
    "choice_result": choice_result,
}
