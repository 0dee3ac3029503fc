"""Split a line that holds both languages: `English · 中文`, or `A sentence. 一句话。`"""

import re

from lambda_arena.text import CourseLanguage, Text, course_language

_LETTER = re.compile("[A-Za-z]")
_CHINESE = re.compile("[\u3001-\u303f\u3400-\u9fff\uff01-\uff5e]")
# Names and menu items, which stay English, have capitals.
_ENGLISH_PROSE = re.compile(r"\b[A-Za-z']+,? [a-z']+,? [a-z']+\b")
_NOT_PROSE = re.compile(r"`[^`]*`|<code>.*?</code>|\$[^$]*\$|\]\([^)]*\)|<\w+ [^<>]*>|“[ -~]*”")
_DIVIDE = re.compile(r"""(?P<dot> · )|[.?!][*_)"']*(?P<space> +)(?![ ·])""")
_CHINESE_ENDING = re.compile("[。？！：][*_”）]*$")


def has_chinese(words: str) -> bool:
    """Whether there is a Chinese character outside code, formulas and links."""
    return bool(_CHINESE.search(_prose(words)))


def has_english(words: str) -> bool:
    """Whether there are three English words in a row outside code, formulas and links."""
    return bool(_ENGLISH_PROSE.search(_prose(words)))


def halves(line: str) -> Text | None:
    """The line's two languages, or None if it does not plainly hold one and then the other."""
    prose = _prose(line)
    first = _CHINESE.search(prose)
    divides = list(_DIVIDE.finditer(prose, 0, first.start())) if first else []
    if not divides:
        return None
    start, end = divides[-1].span(divides[-1].lastgroup or 0)
    english, chinese = line[:start], line[end:]
    if divides[-1]["space"] and not _CHINESE_ENDING.search(chinese):
        return None
    if has_english(chinese) or not _LETTER.search(prose[:start]):
        return None
    return Text(english, chinese)


def line_in(line: str, language: CourseLanguage | None = None) -> str:
    """An author's words, such as a check's docstring, in the course's language."""
    language = language or course_language()
    both = halves(line)
    return both.say(language) if both and language != "both" else line


def _prose(words: str) -> str:
    """The words with their code, formulas, links and quoted English blotted out, each letter in its place."""
    return _NOT_PROSE.sub(lambda found: "\0" * len(found[0]), words)
