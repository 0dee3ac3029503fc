"""Find the adapters in adapters/, and list them by what they can do."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from arena_grader.lms import adapters
from arena_grader.lms.adapter import Adapter


@cache
def systems() -> list[Adapter]:
    """Every adapter in adapters/, by name."""
    modules = pkgutil.iter_modules(adapters.__path__, f"{adapters.__name__}.")
    found = [import_module(module.name).ADAPTER for module in modules]
    return sorted(found, key=lambda each: each.name)


def upload_formats() -> dict[str, Adapter]:
    return {each.key: each for each in systems() if each.sheet}


def feedback_formats() -> dict[str, Adapter]:
    return {each.key: each for each in systems() if each.feedback_upload}


def formats() -> list[str]:
    """All that grades can be exported as."""
    return ["csv", "xlsx", "json", *upload_formats()]


def any_system() -> str:
    """The names of those that make downloads, as in "A, B or C"."""
    return either(each.name for each in systems() if each.pattern)


def either(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last
