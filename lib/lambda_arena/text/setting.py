"""What the course has chosen: its language, and its rules' numbers.

A handout carries both. Any other notebook takes them from the course folder that it lies in.
"""

import ast
import json
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

Language = Literal["en", "zh"]
CourseLanguage = Literal["en", "zh", "both"]

# `arena build` writes these into each handout.
LANGUAGE_FILE, NUMBERS_FILE = "text/language.json", "text/numbers.json"
RULES_FOLDER = "rules"
_CONFIG = "nbgrader_config.py"
_chosen: list[CourseLanguage] = []


def checked_language(value: object) -> CourseLanguage:
    """The value, if it is a valid language setting. Raises ValueError if not."""
    choices: tuple[CourseLanguage, ...] = ("en", "zh", "both")
    for choice in choices:
        if value == choice:
            return choice
    raise ValueError(f'c.Arena.language must be "en", "zh" or "both", not {value!r}')


def choose_language(language: CourseLanguage) -> None:
    """From now on, speak this language whatever the course's is."""
    _chosen[:] = [checked_language(language)]
    course_language.cache_clear()


@cache
def course_language() -> CourseLanguage:
    """The language that this handout was built in, or else that of the enclosing course folder."""
    if _chosen:
        return _chosen[0]
    shipped = Path(__file__).parents[1] / LANGUAGE_FILE
    if shipped.exists():
        return checked_language(json.loads(shipped.read_bytes()))
    with suppress(OSError, SyntaxError):
        if root := _enclosing_course():
            return written_language((root / _CONFIG).read_bytes())
    return "both"


def course_numbers(*problems: str) -> dict[str, Any]:
    """The numbers that this handout was built with, or else these problems' in the enclosing course."""
    shipped = Path(__file__).parents[1] / NUMBERS_FILE
    if shipped.exists():
        return dict(json.loads(shipped.read_bytes()))
    root, numbers = _enclosing_course(), {}
    for path in (rules_path(root, problem) for problem in problems if root):
        try:
            rules = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
            for name, rule in rules.get("rules", {}).items():
                numbers[name] = rule["value"] if isinstance(rule, dict) else rule
        except (ValueError, KeyError, AttributeError):
            raise ValueError(f"{path} cannot be read: `arena rules` says why") from None
    return numbers


def rules_path(root: Path, problem: str) -> Path:
    """Where a problem's rules lie, in the course at `root`."""
    return root / RULES_FOLDER / f"{problem}.toml"


def _enclosing_course() -> Path | None:
    with suppress(OSError):
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / _CONFIG).is_file():
                return folder
    return None


def first_language() -> Language:
    """The language that a panel or plot starts in: English, unless the course is in Chinese."""
    return "zh" if course_language() == "zh" else "en"


def written_language(config: bytes) -> CourseLanguage:
    """Read the setting without running the file, which may be in any folder above a notebook."""
    values = [
        node.value.value
        for node in ast.parse(config).body
        if isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Constant)
        and ast.unparse(node.targets[0]).endswith(".Arena.language")
    ]
    return checked_language(values[-1]) if values else "both"
