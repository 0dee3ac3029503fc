"""The words of panels, plots and the hand-in check, by name."""

from lambda_arena.text import Language, Text
from lambda_arena.text.messages import Messages

LABELS = Messages("*/labels.toml")
NAMES = Messages("*/names.toml")


def label(name: str, /, **values: object) -> Text:
    """A label in both languages, with its placeholders filled."""
    return LABELS[name].format(**values)


def say(name: str, language: Language, /, **values: object) -> str:
    """A label in one language."""
    return label(name, **values).say(language)


def translate(name: str, language: Language) -> str:
    """The name of a weapon, fighter or buff in this language. An unknown name stays as it is."""
    return NAMES[name].say(language) if name in NAMES else name
