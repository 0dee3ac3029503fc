"""Names that a student can recognise, for cells whose ids nbgrader made up."""

import re
from collections import Counter

from lambda_arena.engine import Slot, Template, statements
from lambda_arena.text import Text

_MADE_UP = re.compile(r"cell-[0-9a-f]{6,}")
_HEADING = re.compile(r"(?m)^#{1,6} +(.+?)[ #]*$")
_TEST = Text("Test {number}", "测试 {number}")
_ANSWER = Text("Answer {number}", "作答 {number}")
_TASK = Text("Task {number}", "任务 {number}")
_CELL = Text("Given cell {number}", "给定单元格 {number}")


def cell_titles(template: Template) -> dict[str, Text]:
    """By id. Each is numbered among its kind, and says what it defines or tests, or its heading."""
    answered = {name for slot in template.answers for name in slot.definitions or slot.binds}
    titles, heading = {}, ""
    counts: Counter[Text] = Counter()
    for slot in template.slots:
        if slot.cell.kind == "markdown" and not slot.is_answer:
            heading = [heading, *_HEADING.findall(slot.shown)][-1]
        if not slot.name:
            continue
        kind = _kind(slot)
        counts[kind] += 1
        if _MADE_UP.fullmatch(slot.name):
            title = kind.format(number=counts[kind])
            if about := ", ".join(sorted(_names(slot) & answered)[:3]) or heading:
                title = Text(f"{title.en} ({about})", f"{title.zh}（{about}）")
            titles[slot.name] = title
    return titles


def with_titles(note: Text, titles: dict[str, Text]) -> Text:
    """The note, with each made-up id replaced."""
    return Text(
        _MADE_UP.sub(lambda id_: titles[id_[0]].en if id_[0] in titles else id_[0], note.en),
        _MADE_UP.sub(lambda id_: titles[id_[0]].zh if id_[0] in titles else id_[0], note.zh),
    )


def _kind(slot: Slot) -> Text:
    if slot.is_test:
        return _TEST
    if slot.is_answer:
        return _ANSWER
    return _TASK if slot.cell.nbgrader.get("task") else _CELL


def _names(slot: Slot) -> set[str]:
    if slot.is_test:
        return {name for each in statements(slot.shown) for name in each.uses}
    return set(slot.definitions)
