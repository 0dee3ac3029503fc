"""Readable titles for cells whose ids nbgrader generated, such as `cell-3f2a9c`."""

import re
from collections import Counter

from lambda_arena.engine import Slot, Template, statements
from lambda_arena.text import Language, Text

_GENERATED_ID = re.compile(r"cell-[0-9a-f]{6,}")
_HEADING = re.compile(r"(?m)^#{1,6} +(.+?)[ #]*$")
_TEST = Text("Test {number}", "测试 {number}")
_ANSWER = Text("Answer {number}", "作答 {number}")
_TASK = Text("Task {number}", "任务 {number}")
_CELL = Text("Given cell {number}", "给定单元格 {number}")


def cell_titles(template: Template) -> dict[str, Text]:
    """Return a title such as "Test 2 (heal)" for each generated id.

    Cells are numbered within their kind. In brackets stands what the cell defines or tests, or
    else the heading above it.
    """
    answered = {name for slot in template.answers for name in slot.definitions or slot.binds}
    titles, heading = {}, ""
    counts: Counter[Text] = Counter()
    for slot in template.slots:
        if slot.cell.kind == "markdown" and not slot.is_answer:
            heading = [heading, *headings(slot.shown)][-1]
        if not slot.name:
            continue
        kind = _kind(slot)
        counts[kind] += 1
        if _GENERATED_ID.fullmatch(slot.name):
            title = kind.format(number=counts[kind])
            if about := ", ".join(sorted(_names(slot) & answered)[:3]) or heading:
                title = Text(f"{title.en} ({about})", f"{title.zh}（{about}）")
            titles[slot.name] = title
    return titles


def headings(markdown: str) -> list[str]:
    """The text of each heading in this Markdown."""
    return _HEADING.findall(markdown)


def with_titles(note: Text, titles: dict[str, Text]) -> Text:
    """Return the note with each generated id replaced by its title."""

    def replaced(language: Language) -> str:
        return _GENERATED_ID.sub(
            lambda found: titles.get(found[0], Text(found[0], found[0])).say(language),
            note.say(language),
        )

    return Text(replaced("en"), replaced("zh"))


def _kind(slot: Slot) -> Text:
    if slot.is_test:
        return _TEST
    if slot.is_answer:
        return _ANSWER
    return _TASK if slot.cell.nbgrader.get("task") else _CELL


def _names(slot: Slot) -> set[str]:
    """The names that a test uses, or that another cell defines."""
    if slot.is_test:
        return {name for each in statements(slot.shown) for name in each.uses}
    return set(slot.definitions)
