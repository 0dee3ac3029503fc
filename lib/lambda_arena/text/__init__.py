"""Words for a student, in English and Simplified Chinese. Each package holds its own as TOML."""

from html import escape
from typing import Literal, NamedTuple

from lambda_arena.aliases import ALIASES

__getattr__ = ALIASES.forwarder(__name__)

Language = Literal["en", "zh"]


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

    def __str__(self) -> str:
        return f"{self.en} {self.zh}".strip()


def as_html(words: str) -> str:
    """Words for a notebook's output, with `backticked` parts set as code."""
    # JupyterLab would read a pair of dollar signs as mathematics.
    parts = escape(words).replace("$", "<span>$</span>").split("`")
    return "".join(
        f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts)
    )
