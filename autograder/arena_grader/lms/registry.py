"""Find the adapters in adapters/, and list them by what they can do."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from arena_grader.lms import adapters
from arena_grader.lms.adapter import Adapter


@cache
def systems() -> list[Adapter]:
    """Return every adapter in adapters/, in order of name."""
    modules = pkgutil.iter_modules(adapters.__path__, f"{adapters.__name__}.")
    found = [import_module(module.name).ADAPTER for module in modules]
    return sorted(found, key=lambda each: each.name)


def upload_formats() -> dict[str, Adapter]:
    """Return the adapters that take an upload of grades, by their `--format`."""
    return {each.key: each for each in systems() if each.sheet}


def feedback_formats() -> dict[str, Adapter]:
    """Return the adapters that take a zip of feedback, by their `--for`."""
    return {each.key: each for each in systems() if each.feedback_upload}


def formats() -> list[str]:
    """List all that grades can be exported as."""
    return ["csv", "xlsx", "json", *upload_formats()]


def any_system() -> str:
    """Name the systems that make downloads, as in "A, B or C"."""
    return either(each.name for each in systems() if each.pattern)


def either(choices: Iterable[str]) -> str:
    """Join choices as in "A, B or C"."""
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last
