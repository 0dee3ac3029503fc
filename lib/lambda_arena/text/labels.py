"""The words of panels and plots, by name."""

import tomllib
from pathlib import Path

from lambda_arena.text import Language, Text

_table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def label(name: str, /, **values: object) -> Text:
    return Text(*_table["labels"][name]).format(**values)


def say(name: str, language: Language, /, **values: object) -> str:
    return label(name, **values).say(language)


def translate(name: str, language: Language) -> str:
    """A weapon's, buff's or item's name. One that a student made up stays as it is."""
    return str(_table["chinese"].get(name, name)) if language == "zh" else name
