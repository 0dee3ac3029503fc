"""A message in both languages, and helpers to show one."""

from html import escape
from typing import NamedTuple

from lambda_arena.text.setting import CourseLanguage, Language, course_language


class Text(NamedTuple):
    """One message in English and in Chinese."""

    en: str
    zh: str

    def format(self, **values: object) -> "Text":
        """Fill in the placeholders. A value that is itself a Text goes in in the matching language."""

        def filled(language: Language) -> str:
            words = {
                name: value.say(language) if isinstance(value, Text | NameList) else value
                for name, value in values.items()
            }
            return self.say(language).format(**words)

        return Text(filled("en"), filled("zh"))

    def say(self, language: Language) -> str:
        """The words in one language."""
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
    """Escape words for a notebook's output, and set `backticked` parts as code."""
    # JupyterLab would read a pair of dollar signs as mathematics.
    parts = escape(words).replace("$", "<span>$</span>").split("`")
    return "".join(
        f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts)
    )


class NameList(str):
    """A list of names in English. `Text.format` puts its Chinese form into a Chinese message."""

    zh: str

    def say(self, language: Language) -> str:
        """The list in one language."""
        return self.zh if language == "zh" else str(self)


def listed(names: list[str]) -> NameList:
    """The first three different names, and a count of the rest: `a, b, c and 2 more`."""
    unique = list(dict.fromkeys(names))
    rest = len(unique[3:])
    words = NameList(", ".join(unique[:3]) + (f" and {rest} more" if rest else ""))
    words.zh = "、".join(unique[:3]) + (f" 等 {len(unique)} 项" if rest else "")
    return words


def ending_of(printed: str, characters: int = 2000) -> str:
    """The end of some printed text, with an ellipsis in place of what is left out."""
    printed = printed.strip("\n")
    return printed if len(printed) <= characters else "…" + printed[-characters:]
