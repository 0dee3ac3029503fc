"""`arena rules`: list a problem's numbers, or change them everywhere."""

import os
import re
import unicodedata
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from arena_grader import api
from arena_grader.cli.build import show_built, show_failed_checks
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import ArenaError, Course
from arena_grader.course.phrases import plainly
from arena_grader.course.rules import how_to_get_rules, read_rules

if TYPE_CHECKING:  # a list of the rules need not wait for nbgrader to load
    from arena_grader.authoring.rules.changing import RulesChange


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)
    add_values(parser)
    add_flag(parser, "--force", "change a problem that already has submissions")


def add_values(parser: ArgumentParser) -> None:
    """Add the words that give rules their values, which `values_in` reads."""
    parser.add_argument("values", nargs="*", metavar="name=value", help="a rule's new number")


def run(args: Namespace) -> None:
    """List the rules, or change them and say what that did."""
    course = Course(args.course)
    if "=" in (args.id or ""):
        raise ArenaError(f"name the problem first: arena rules ID {args.id}")
    if not args.values:
        for name in course.assignments(args.id):
            _list(course, name)
        return
    with show_failed_checks():
        done = api.change_rules(course, args.id, values_in(args.values), args.force)
    if not done.new:
        print("The rules have these values already.")
    show_change(course, done)


def values_in(words: list[str]) -> dict[str, str]:
    """Read `name=value` words. Spaces around the `=`, as the list has them, do no harm."""
    values: dict[str, str] = {}
    for pair in re.sub(r"\s*=\s*", "=", unicodedata.normalize("NFKC", " ".join(words))).split():
        name, equals, value = pair.removesuffix(",").partition("=")
        if not equals:
            raise ArenaError(f"write each rule as name=value, not {pair!r}")
        if values.setdefault(name, value) != value:
            raise ArenaError(f"{name} is given two values")
    return values


def show_change(course: Course, done: "RulesChange") -> None:
    """Print what changed, and then what an instructor should know about it."""
    for name, value in done.new.items():
        print(f"{name}: {plainly(done.old[name])} -> {plainly(value)}")
    for path, lines in done.differences.items():
        count = sum(line.startswith("+") for line in lines)
        what = (
            f"{count} line{'s' * (count > 1)}" if count else "only its outputs, which are cleared"
        )
        print(f"  {os.path.relpath(path, course.root)}: {what}")
    if done.copies:
        where = os.path.relpath(done.copies, course.root)
        print(f"Every changed line is in {where}/changes.diff, beside the earlier files.")
    for phrase in done.not_found:
        print(f"Look for an old number yourself, as this was not found in {phrase}")
    if done.built:
        show_built(course, done.built)
    for each in done.reviews:
        score = f"{each.old_score:g} of {each.points:g}"
        same = ", as none of its own rules has changed" * each.is_same_answer
        print(f"{each.assignment}: the answer to the old numbers scores {score}{same}.")
        for check in each.blunted:
            print(f"  A check has lost its point in {check}")
        if not each.blunted:
            print("  No check now expects one of its known wrong values.")
        for line in each.verdict.splitlines():
            print(f"  {line}")


def _list(course: Course, name: str) -> None:
    rules = read_rules(course.root, name).rules
    print(name if rules else f"{name} has no rules to change: {how_to_get_rules(name)}")
    settings = {f"{each} = {plainly(rule.value)}": rule for each, rule in rules.items()}
    for setting, rule in settings.items():
        print(f"  {setting:<{max(map(len, settings))}}  {rule.means}".rstrip())
