"""Refuse a problem in which a rule's number was changed by hand, and so not everywhere."""

from pathlib import Path

from arena_grader.course import ArenaError
from arena_grader.course.phrases import Wording, other_numbers, plainly
from arena_grader.course.rules import numbers_for, read_rules, with_derived


def refuse_contradictions(root: Path, name: str, cells: list[str]) -> None:
    """Raise ArenaError if a phrase of the rules stands in these cells only with another number."""
    rules = read_rules(root, name)
    found = Wording(rules.phrases, with_derived(rules, numbers_for(root, name))).count(cells)
    typed = {
        rule: number.removeprefix("+")
        for phrase in rules.phrases
        if not found[phrase]
        for rule, number in other_numbers(phrase, "\n".join(cells), rules.rules).items()
        if float(number) != rules.numbers[rule]
    }
    if typed:
        declared = ", ".join(f"{rule} = {plainly(rules.numbers[rule])}" for rule in typed)
        command = " ".join(f"{rule}={number}" for rule, number in typed.items())
        raise ArenaError(
            f"{name}: rules/{name}.toml says {declared}, but a part of the notebook says otherwise. "
            f"To change the rule everywhere: arena rules {name} {command}"
        )
