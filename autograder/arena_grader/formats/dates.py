"""Dates that a web site wrote out for its reader, in that reader's language."""

import re
from functools import cache

_LANGUAGES = (
    "en de fr es pt it nl ca sv da nb fi pl cs sk sl hr hu ro el tr ru uk bg lt lv et id ms he ar"
)
_CLOCK = re.compile(
    r"(上午|下午|午前|午後|오전|오후)?\s*(\d{1,2})[:：.h](\d\d(?::\d\d)?)\s*([ap]\.? ?m\.?)?\D*$"
)


def in_figures(text: str) -> str:
    """Rewrite "Montag, 1. März 2027, 23:41" as "2027-03-01 23:41". Leave other text alone."""
    clock = _CLOCK.search(text.casefold())
    if not clock or re.search(r"[A-Z]{3}|/", text):  # it names a zone, or is in figures
        return text
    date = text.casefold()[: clock.start()]
    if figures := re.search(r"(\d{4})\s*[年년]\s*(\d+)\s*[月월]\s*(\d+)", date):
        year, month, day = figures.groups()
    else:
        numbers, months = sorted(re.findall(r"\d+", date), key=len), _months(date)
        if len(numbers) != 2 or len(numbers[1]) != 4 or len(months) != 1:
            return text
        (day, year), month = numbers, str(months.pop())
    hour, half = int(clock[2]), clock[1] or clock[4]
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half[0] == "p" or half in ("下午", "午後", "오후"))
    return f"{year}-{month:0>2}-{day:0>2} {hour:02}:{clock[3]}"


def _months(date: str) -> set[int]:
    """Return the months that the date may name.

    The weekday tells the language, as "listopada" is October in one and November in another.
    """
    words, found = set(re.findall(r"[^\W\d]+", date)), set()
    for language in _LANGUAGES.split():
        months, weekdays = _calendar(language)
        named = {months[word] for word in words & months.keys()}
        if named and any(weekday in date for weekday in weekdays):
            return named
        found |= named
    return found


@cache
def _calendar(language: str) -> tuple[dict[str, int], list[str]]:
    from babel import Locale

    locale = Locale(language)
    months = {
        name.casefold().replace("’", " ").split()[-1]: number  # Catalan has "de març"
        for context in ("format", "stand-alone")
        for number, name in locale.months[context]["wide"].items()
    }
    return months, [name.casefold() for name in locale.days["format"]["wide"].values()]
