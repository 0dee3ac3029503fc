"""Words for a student, in English and Simplified Chinese. Each package holds its own as TOML."""

from html import escape
from typing import NamedTuple

from lambda_arena.aliases import ALIASES
from lambda_arena.text.setting import CourseLanguage as CourseLanguage
from lambda_arena.text.setting import Language as Language
from lambda_arena.text.setting import course_language as course_language
from lambda_arena.text.setting import first_language as first_language

__getattr__ = ALIASES.forwarder(__name__)


class Text(NamedTuple):
    en: str
    zh: str

    def format(self, **values: object) -> "Text":
        """Fill in both languages. A value that is a Text gives each its own words."""

        def filled(language: Language) -> str:
            words = {k: v.say(language) if isinstance(v, Text) else v for k, v in values.items()}
            return self.say(language).format(**words)

        return Text(filled("en"), filled("zh"))

    def say(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en

    def shown(self, language: CourseLanguage | None = None) -> list[str]:
        """The words in each of the course's languages. Words in only one are never dropped."""
        language = language or course_language()
        if language != "both" and self.say(language):
            return [self.say(language)]
        return [words for words in self if words]

    def __str__(self) -> str:
        return " ".join(self.shown()).strip()


def as_html(words: str) -> str:
    """Words for a notebook's output, with `backticked` parts set as code."""
    # JupyterLab would read a pair of dollar signs as mathematics.
    parts = escape(words).replace("$", "<span>$</span>").split("`")
    return "".join(
        f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts)
    )


def listed(names: list[str]) -> str:
    """The first three different names, and a count of the rest: `a, b, c (+2)`."""
    unique = list(dict.fromkeys(names))
    return ", ".join(unique[:3]) + (f" (+{len(unique) - 3})" if len(unique) > 3 else "")
