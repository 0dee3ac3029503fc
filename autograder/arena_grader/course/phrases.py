"""Phrases: pieces of text with a rule in braces, such as "Send {magic_factor} times".

Wherever a phrase stands with the old numbers in it, it is written anew with the new ones. So the
notebooks need no markup, and the same thing works on prose, code and tables.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from string import Formatter
from typing import Any

from arena_grader.course import ArenaError
from arena_grader.course.rules import worked_out

# "heal 5" is no part of "heal 50" or "heal 5.5", nor is "5 HP" of "15 HP" or "0.5 HP".
_STARTS, _ENDS = r"(?<!\d)(?<!\d\.)", r"(?!\.?\d)"


class Wording:
    """How some phrases read with one set of numbers."""

    def __init__(self, phrases: Iterable[str], names: Mapping[str, Any]) -> None:
        self.reads = {phrase: "".join(_pieces(phrase, names)) for phrase in phrases}
        self._phrases = {text: phrase for phrase, text in self.reads.items()}
        longest_first = sorted(self._phrases, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_whole, longest_first)) or "(?!)")

    def count(self, texts: Iterable[str]) -> Counter[str]:
        """How often each phrase stands in these texts."""
        return Counter(self._phrases[hit] for text in texts for hit in self._pattern.findall(text))

    def reword(self, new: "Wording", text: str) -> str:
        """The text, with each of these phrases as it reads in the new wording."""
        return self._pattern.sub(lambda hit: new.reads[self._phrases[hit[0]]], text)


def other_numbers(phrase: str, text: str, rules: Iterable[str]) -> dict[str, str]:
    """The number that the text has for each rule, where it has this phrase with any numbers."""
    parts = list(Formatter().parse(phrase))
    names = [name for _, name, _, _ in parts if name is not None]
    if not {*names} <= {*rules} or not any(words.strip() for words, *_ in parts):
        return {}
    number = rf"{_STARTS}([+-]?\d+(?:\.\d+)?)"
    pattern = "".join(re.escape(words) + number * (name is not None) for words, name, *_ in parts)
    hit = re.search(pattern, text)
    return dict(zip(names, hit.groups(), strict=True)) if hit else {}


def plainly(value: object) -> str:
    """A number as a person writes it: 2 for 2.0, and 0.3 for 0.1 * 3."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _pieces(phrase: str, names: Mapping[str, Any]) -> Iterator[str]:
    try:
        for words, expression, form, as_python in Formatter().parse(phrase):
            yield words
            if expression is not None:
                value = worked_out(expression, names)
                yield repr(value) if as_python else format(value, form) if form else plainly(value)
    except (ValueError, TypeError) as error:
        raise ArenaError(f"the phrase {phrase!r}: {error}. Write a brace itself twice") from None


def _whole(text: str) -> str:
    return _STARTS * text[:1].isdigit() + re.escape(text) + _ENDS * text[-1:].isdigit()
