"""Find a notebook's work in a submission by what the files hold, whatever they are called."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from lambda_arena.engine import notes
from lambda_arena.engine.read.reading import Unreadable, Work
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.text import Text, listed


@dataclass
class Found:
    """The file that holds a notebook's work, and what there is to say about that choice."""

    name: str
    work: Work
    remarks: list[Text] = field(default_factory=list)  # for the record
    troubles: list[Text] = field(default_factory=list)  # for a human


def may_be_work(name: str) -> bool:
    """Whether a file is named like a notebook or a script. Mail may add .json or .txt to that."""
    return bool(re.search(r"\.(ipynb|py)(\.(txt|json))?$", name, re.IGNORECASE))


def may_hide_a_notebook(name: str) -> bool:
    """Whether it may be a notebook whose ending a browser replaced, by .json, .txt or nothing."""
    return not may_be_work(name) and PurePosixPath(name).suffix.lower() in (".json", ".txt", "")


def find_work(template: Template, names: Iterable[str], read: Callable[[str], Work]) -> Found:
    """Choose the file that answers this notebook, from a submission's file names.

    Files with answers come before blank handouts, and the expected name before others. Raises
    Unreadable, with the cause, if none of the files will do.
    """
    expected = f"{template.name}.ipynb"
    names = sorted(names, key=lambda name: _standing(template, name), reverse=True)
    written: list[Found] = []
    blank: list[Found] = []
    causes = []
    for name in filter(may_be_work, names):
        try:
            work = read(name)
        except Unreadable as unreadable:
            if ".ipynb" in name.lower() or template.name in name or len(names) == 1:
                causes.append(unreadable.cause)
            continue
        if template.recognises(work) or (
            name == expected and not (template.answers or template.tests)
        ):
            (blank if template.is_untouched(work) else written).append(Found(name, work))
        elif name == expected:
            causes.append(notes.OTHER_WORK.format(name=name))
    if all(each.work.is_script for each in written):
        hidden, damaged = _hidden_notebooks(template, names, read)
        written[:0] = [each for each in hidden if not template.is_untouched(each.work)]
        blank += [each for each in hidden if template.is_untouched(each.work)]
        if not written:
            causes += damaged
    if template.asks_nothing and not (written or blank):  # so nobody need hand it in
        return Found(expected, Work([replace(slot.cell) for slot in template.slots]))
    # A blank handout beside a broken file is not the student's work.
    if not written and (causes or not blank):
        others = listed(list(filter(may_be_work, names)))
        fallback = (
            notes.OTHER_WORK.format(name=others)
            if others
            else notes.NOTHING.format(names=listed(names) or "-")
        )
        raise Unreadable(causes[0] if causes else fallback)

    found, *rivals = written or blank[:1]
    if found.work.is_script:  # a program may keep each class in a file of its own
        for rival in [each for each in rivals if each.work.is_script]:
            if any(
                _defines(slot, rival) and not _defines(slot, found) for slot in template.answers
            ):
                found.work.cells += rival.work.cells
                rivals.remove(rival)
    if found.name != expected:
        found.remarks.append(notes.FOUND.format(name=found.name))
        found.troubles += causes[:1]
    if others := listed([each.name for each in rivals if _code(each) != _code(found)]):
        found.troubles.append(notes.RIVALS.format(name=found.name, others=others))
    return found


def _hidden_notebooks(
    template: Template, names: list[str], read: Callable[[str], Work]
) -> tuple[list[Found], list[Text]]:
    """Those that are for this problem, and what is wrong with any that is named as if it were."""
    found, causes = [], []
    for name in filter(may_hide_a_notebook, names):
        try:
            work = read(name)
        except Unreadable as unreadable:
            is_data = unreadable.cause == notes.NO_CELLS.format(name=name)
            if name.lower().endswith(f"{template.name.lower()}.json") and not is_data:
                causes.append(unreadable.cause)
            continue
        if not work.is_script and template.recognises(work):
            found.append(Found(name, work))
    return found, causes


def _standing(template: Template, name: str) -> tuple[bool, bool, int, int, list[int], str]:
    """The expected name first; then notebooks; then `x (2)` before `x (1)`."""
    path = PurePosixPath(name)
    numbers = [int(digits) for digits in re.findall(r"\d{1,9}", path.name)]
    named_for_it = (template.name.lower() in path.name.lower()) + (path.stem == template.name)
    return (
        name == f"{template.name}.ipynb",
        ".ipynb" in name.lower(),
        named_for_it,
        -len(path.parts),
        numbers,
        name,
    )


def _defines(slot: Slot, found: Found) -> bool:
    return any(slot.is_defined_in(cell.source) for cell in found.work.cells)


def _code(found: Found) -> list[str]:
    return [cell.source for cell in found.work.cells]
