"""One language of a bilingual Markdown text."""

import re
from collections.abc import Callable

from lambda_arena.text import Language, Text
from lambda_arena.text.bilingual import halves, has_chinese, has_english

_FENCE = re.compile(r"^ *(```|~~~).*?^ *\1 *$", re.MULTILINE | re.DOTALL)
# What both languages share: the marks of a heading, quotation or list, and a label such as
# **A.** or "`name`: ".
_LEAD = re.compile(r"\s*(?:(?:#+|>|[-*+]|\d+\.|\*\*\w\.\*\*) +)*(?:(?:`[^`]+`(?:, )?)+(?: · |: ))?")
_KIND = re.compile(r"\s*(#+|>|[-*+] |\d+\. |\||<(?!code|b>|i>|em>|strong|a |kbd)|!\[|\$\$|)")
_TAGS = r"</?(?:details|summary|p|div|li|td|th|h\d)\b[^<>]*>"


def markdown_in(text: str, language: Language) -> str:
    """The text in one language. Words that have no translation are kept."""
    parts, place = [], 0
    for fence in _FENCE.finditer(text):
        parts += [_paragraphs_in(text[place : fence.start()], language), _fence_in(fence, language)]
        place = fence.end()
    return "".join([*parts, _paragraphs_in(text[place:], language)])


def is_markdown_in(text: str, language: Language) -> bool:
    """Whether the text is free of the other language."""
    has_other = has_chinese if language == "en" else has_english
    fences = "".join(fence[0].replace("`", "") for fence in _FENCE.finditer(text))
    if language == "en" and has_chinese(fences):
        return False
    return not any(map(has_other, _FENCE.sub("", text).split("\n")))


def _fence_in(fence: re.Match[str], language: Language) -> str:
    def comment(found: re.Match[str]) -> str:
        both = halves(found[0])
        return both.say(language) if both else found[0]

    return re.sub(r"""(?m)(?<=(?<!\S)# )[^"\n]*$""", comment, fence[0])


def _paragraphs_in(text: str, language: Language) -> str:
    def split(paragraph: str) -> Text:
        lines = [_line(line) for line in paragraph.split("\n")]
        return Text(*("\n".join(side) for side in zip(*lines, strict=True)))

    return _padded(
        text, lambda core: _paired(re.split(r"\n\s*\n(?= *\S)", core), split, "\n\n")
    ).say(language)


def _line(line: str) -> Text:
    borders = rf"{_TAGS}|(?<!\\)\|" if line.lstrip().startswith("|") else _TAGS
    parts = [
        Text(part, part) if index % 2 else _padded(part, _passage)
        for index, part in enumerate(re.split(f"({borders})", line))
    ]
    return Text(*("".join(side) for side in zip(*parts, strict=True)))


def _passage(passage: str) -> Text:
    """Split a line, a table's cell, or what stands between two tags."""
    lead = _lead(passage)
    both = _paired(passage.removeprefix(lead).split("<br>"), _piece, "<br>")
    return Text(lead + both.en, lead + both.zh.removeprefix(lead))


def _piece(piece: str) -> Text:
    lead = _lead(piece)
    if link := re.fullmatch(r"\[(.*)(\]\([^)]*\))", piece.removeprefix(lead)):
        inner = _piece(link[1])
        return Text(*(f"{lead}[{words}{link[2]}" for words in inner))
    both = halves(piece.removeprefix(lead))
    return Text(lead + both.en, lead + both.zh) if both else Text(piece, piece)


def _paired(pieces: list[str], split: Callable[[str], Text], glue: str) -> Text:
    """A piece that is only Chinese translates the one before it, if that is English and alike."""
    found: list[Text] = []
    before = ""
    for piece in pieces:
        both = split(piece)
        is_chinese = both.en == both.zh and has_chinese(piece)
        if is_chinese and _is_english(before) and _kind(before) == _kind(piece):
            found[-1] = Text(before, before.removesuffix(before.lstrip()) + piece.lstrip())
        else:
            found.append(both)
        before = piece
    return Text(*(glue.join(side) for side in zip(*found, strict=True)))


def _is_english(piece: str) -> bool:
    return not has_chinese(piece) and bool(re.search("[A-Za-z]", re.sub("`[^`]*`", "", piece)))


def _padded(text: str, split: Callable[[str], Text]) -> Text:
    """Split the text within its surrounding white space."""
    core = text.strip()
    start = len(text) - len(text.lstrip())
    return Text(*(text[:start] + words + text[start + len(core) :] for words in split(core)))


def _lead(piece: str) -> str:
    return found[0] if (found := _LEAD.match(piece)) else ""


def _kind(piece: str) -> str:
    return found[1] if (found := _KIND.match(piece)) else ""
