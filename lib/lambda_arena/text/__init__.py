"""Everything that the library says to a student, in English and Simplified Chinese."""

from typing import Literal, NamedTuple

Language = Literal["en", "zh"]


class Text(NamedTuple):
    en: str
    zh: str

    def format(self, **values: object) -> "Text":
        return Text(self.en.format(**values), self.zh.format(**values))

    def say(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en

    def __str__(self) -> str:
        return f"{self.en} {self.zh}".strip()
