"""Definitions that miss the wanted name only by capitals or underscores."""

import re
from collections.abc import Iterable, Iterator

from lambda_arena.engine import notes
from lambda_arena.engine.read.template import Template
from lambda_arena.text import Text

_HEAD = re.compile(r"^([ \t]*)(?:async +)?(class|def) +(\w+)", re.MULTILINE)


def misspelt(template: Template, sources: Iterable[str]) -> Iterator[Text]:
    """A note for each definition whose name differs from the wanted one by capitals or underscores."""
    written: list[tuple[str, str]] = []  # the class, if any, and the name
    owner = ""
    for indent, kind, name in _HEAD.findall("\n".join(sources)):
        if not indent:
            owner = _folded(name) if kind == "class" else ""
        written.append((owner if indent else "", name))

    wanted = []
    for slot in template.answers:
        for name, methods in slot.definitions.items():
            wanted += [("", name), *((_folded(name), method) for method in methods)]
    for owner, name in wanted:
        near = [typed for its, typed in written if its == owner and _folded(typed) == _folded(name)]
        if near and name not in near:
            yield _advice(near[-1], name)


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def _advice(typed: str, wanted: str) -> Text:
    note = notes.CAPITALS if typed.lower() == wanted.lower() else notes.UNDERSCORES
    return note.format(typed=typed, wanted=wanted)
