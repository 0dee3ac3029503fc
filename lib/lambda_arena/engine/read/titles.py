"""Readable titles for cells whose ids nbgrader generated, such as `cell-3f2a9c`."""

import re
from collections import Counter
from functools import lru_cache

from lambda_arena.engine.read.statements import statements
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.text import Language, Text

_GENERATED_ID = re.compile(r"cell-[0-9a-f]{6,}")
_HEADING = re.compile(r"(?m)^#{1,6} +(.+?)[ #]*$")
_TEST = Text("Test {number}", "测试 {number}")
_ANSWER = Text("Answer {number}", "作答 {number}")
_TASK = Text("Task {number}", "任务 {number}")
_CELL = Text("Given cell {number}", "给定单元格 {number}")


@lru_cache(8)
def cell_titles(template: Template) -> dict[str, Text]:
    """Return a title such as "Test 2 (heal)" for each generated id.

    Cells are numbered within their kind. In brackets stands what the cell defines or tests, or
    else what the answer before it defines, or else the heading above it.
    """
    titles, heading = {}, ""
    last_answer: set[str] = set()
    counts: Counter[Text] = Counter()
    for slot in template.slots:
        if slot.cell.kind == "markdown" and not slot.is_answer and headings(slot.shown):
            heading, last_answer = headings(slot.shown)[-1].partition(" (")[0], set()
        names = _names(slot) & template.answer_names or (last_answer if slot.is_test else set())
        last_answer = names if slot.is_answer else last_answer
        if not slot.name:
            continue
        kind = _kind(slot)
        counts[kind] += 1
        if _GENERATED_ID.fullmatch(slot.name):
            title = kind.format(number=counts[kind])
            if about := ", ".join(sorted(names)[:3]) or heading:
                title = Text(f"{title.en} ({about})", f"{title.zh}（{about}）")
            titles[slot.name] = title
    return titles


def title_of(template: Template, slot: Slot) -> str:
    """What to call a cell for its instructor: its title in English, or an id that a person chose."""
    title = cell_titles(template).get(slot.name)
    return title.en if title else slot.name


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
        return {name for each in statements(slot.cell.source) for name in each.uses}
    return set(slot.definitions or (slot.binds if slot.is_answer else ()))
