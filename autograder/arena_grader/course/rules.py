"""A problem's rules, in rules/<id>.toml: its numbers, and the phrases in which they stand."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from arena_grader.course import ArenaError
from arena_grader.course.kit import KIT
from lambda_arena.text.setting import rules_path

Numbers = dict[str, int | float]


@dataclass
class Rule:
    """One number that an instructor may change. It stays whole unless it is written as a float."""

    value: int | float
    means: str = ""
    min: float = -math.inf
    max: float = math.inf

    def refusal(self, value: float) -> str:
        """Why this value will not do, or nothing."""
        if not math.isfinite(value):
            return "a number"
        if isinstance(self.value, int) and value % 1:
            return "a whole number"
        if self.min <= value <= self.max:
            return ""
        limits = (("at least", self.min), ("at most", self.max))
        return " and ".join(f"{words} {limit:g}" for words, limit in limits if math.isfinite(limit))


@dataclass
class Rules:
    """One rules file. docs/rules.md explains each key."""

    rules: dict[str, Rule] = field(default_factory=dict)
    phrases: list[str] = field(default_factory=list)  # in source/<id>/, and maybe the catalogue
    elsewhere: dict[str, list[str]] = field(default_factory=dict)  # other files' phrases, by path
    derived: dict[str, str] = field(default_factory=dict)  # more names, each with its expression
    needs: dict[str, str] = field(default_factory=dict)  # conditions, each with its reason
    uses: list[str] = field(default_factory=list)  # the problems whose numbers it builds on
    verdict: str = ""  # code that prints what the numbers do to the game

    @property
    def numbers(self) -> Numbers:
        """The value of each of its own rules."""
        return {name: rule.value for name, rule in self.rules.items()}


def read_rules(root: Path, assignment: str) -> Rules:
    """Read a problem's rules. A missing file has none, and a malformed one raises ArenaError."""
    path = rules_path(root, assignment)
    if not path.exists():
        return Rules()
    try:
        return _rules_from(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValueError as error:
        raise ArenaError(f"{path}: {error}") from None


def how_to_get_rules(assignment: str) -> str:
    """Advice for a problem that has none. One of ours may come from a release before the rules."""
    if rules_path(KIT, assignment).exists():
        return "`arena upgrade` brings them, unless you have edited the problem's notebook"
    return f"rules/{assignment}.toml would declare them"


def numbers_for(
    root: Path, assignment: str, changes: Mapping[str, Numbers] | None = None
) -> Numbers:
    """A problem's numbers and those of the problems that it uses, after any changes to each."""
    rules, changes = read_rules(root, assignment), changes or {}
    numbers: Numbers = {}
    for other in rules.uses:
        # A course that has dropped one of our problems still has its classes, with our numbers.
        home = next((each for each in (root, KIT) if rules_path(each, other).exists()), None)
        if not home:
            raise ArenaError(f"{rules_path(root, assignment)}: it uses {other}, which has no rules")
        numbers |= read_rules(home, other).numbers | changes.get(other, {})
    return numbers | rules.numbers | changes.get(assignment, {})


def worked_out(expression: str, names: Mapping[str, Any]) -> Any:
    """The value of a Python expression that the course's author wrote."""
    try:
        return eval(expression.strip(), dict(names))
    except Exception as error:
        raise ArenaError(f"cannot work out `{expression}`: {error}") from None


def with_derived(rules: Rules, numbers: Numbers) -> dict[str, Any]:
    """The numbers, and all the names that the rules derive from them."""
    names: dict[str, Any] = dict(numbers)
    for name, expression in rules.derived.items():
        names[name] = worked_out(expression, names)
    return names


def _rules_from(table: dict[str, Any]) -> Rules:
    known = [each.name for each in fields(Rules)]
    for key, value in table.items():
        if key not in known:
            raise ValueError(f"it takes {', '.join(known)}, not {key}")
        kind = type(getattr(Rules(), key))
        if not isinstance(value, kind):
            forms = {"list": f"{key} = [...]", "dict": f"[{key}]", "str": f'{key} = "..."'}
            raise ValueError(f"write {forms[kind.__name__]}")
    rules = Rules(**table)
    rules.rules = {name: _rule(name, written) for name, written in rules.rules.items()}
    texts = [rules.phrases, rules.uses, [*rules.derived.values(), *rules.needs.values()]]
    for each in (*texts, *rules.elsewhere.values()):
        if not (isinstance(each, list) and all(isinstance(text, str) for text in each)):
            raise ValueError(f"{each!r} must be text in quotes, or a list of such")
    return rules


def _rule(name: str, table: Any) -> Rule:
    if name in ("phrases", "uses", "verdict"):
        raise ValueError(f"move `{name} = ...` above the first [heading]")
    if not name.isidentifier():
        raise ValueError(f"a rule is named as a variable is, so {name!r} will not do")
    try:
        rule = Rule(**table) if isinstance(table, dict) else Rule(table)
        if not {type(rule.value), type(rule.min), type(rule.max)} <= {int, float}:
            raise TypeError
    except TypeError:
        form = '{ value = 3, min = 2, max = 9, means = "..." }'
        raise ValueError(f"write {name} = {form}, of which only value is needed") from None
    return rule
