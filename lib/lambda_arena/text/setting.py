"""The language that the course is taught in: `c.Arena.language` in nbgrader_config.py."""

import ast
import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh"]
CourseLanguage = Literal["en", "zh", "both"]

# `arena build` writes this into each handout.
LANGUAGE_FILE = "text/language.json"


def checked_language(value: object) -> CourseLanguage:
    """The value, if it is a valid language setting. Raises ValueError if not."""
    choices: tuple[CourseLanguage, ...] = ("en", "zh", "both")
    for choice in choices:
        if value == choice:
            return choice
    raise ValueError(f'c.Arena.language must be "en", "zh" or "both", not {value!r}')


@cache
def course_language() -> CourseLanguage:
    """The language that this handout was built in, or else that of the enclosing course folder."""
    shipped = Path(__file__).parents[1] / LANGUAGE_FILE
    if shipped.exists():
        return checked_language(json.loads(shipped.read_bytes()))
    with suppress(OSError, SyntaxError):
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (config := folder / "nbgrader_config.py").is_file():
                return written_language(config.read_bytes())
    return "both"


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
