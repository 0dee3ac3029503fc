"""Gather a student's answers, and the helpers that they use, from wherever they ended up."""

import ast
from collections import defaultdict
from dataclasses import dataclass

from lambda_arena.handin.layout import Entry
from lambda_arena.handin.statements import Definition, Statement, is_stub, statements
from lambda_arena.handin.template import Slot, Template


@dataclass(frozen=True)
class Step:
    source: str
    entry: Entry | None  # where its outputs go


class Gatherer:
    def __init__(self, template: Template, entries: list[Entry]) -> None:
        self._template = template
        self._entry_of_slot = {entry.slot: entry for entry in entries if entry.slot}
        self._home: dict[Statement, Entry] = {}
        for entry, source in _sources(template, entries):
            self._home.update(dict.fromkeys(statements(source), entry))
        self._place = {statement: place for place, statement in enumerate(self._home)}
        self._asked = {
            name: slot for slot in template.answers for name in slot.definitions or slot.binds
        }
        self._given = {name for slot in template.slots if slot.is_locked for name in slot.binds}

    @property
    def has_only_answers(self) -> bool:
        """Whether gathering would just give the answer cells back."""
        names = [getattr(each.node, "name", None) for each in self._home]
        return len(set(names)) == len(names) and all(
            name in self._asked and entry.slot is self._asked[name]
            for name, entry in zip(names, self._home.values(), strict=True)
        )

    def program(self, prefer_latest: bool) -> list[Step]:
        """The instructor's cells, with the needed statements one by one where each answer belongs.

        Among equally complete versions the answer cell's wins, or with `prefer_latest` the last.
        """
        self._prefer_latest = prefer_latest
        self._seen: set[Statement] = set()
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in self._home:
            if not _is_main_program(statement):
                for name in statement.binds:
                    self._binders[name].append(statement)
        star_imports = [each for each in self._home if each.is_import and each.text.endswith("*")]

        steps = []
        for slot in self._template.slots:
            if slot.cell.kind == "code" and slot.is_answer:
                needed = [
                    each
                    for root in star_imports + self._answer(slot)
                    for each in self._with_needs(root)
                ]
                # The blank lines keep line numbers true.
                steps += [
                    Step("\n" * (each.line - 1) + each.text, self._home[each]) for each in needed
                ]
            elif slot.cell.kind == "code":
                steps.append(Step(slot.cell.source, self._entry_of_slot.get(slot)))
        return steps

    def _answer(self, slot: Slot) -> list[Statement]:
        own = [each for each, entry in self._home.items() if entry.slot is slot]
        elsewhere = sorted(slot.definitions or slot.binds)
        if not slot.definitions:
            # An answer made of plain statements is taken whole.
            elsewhere = [name for name in elsewhere if not any(name in each.binds for each in own)]
        found = [each for name in elsewhere for each in self._providers(name, None)]
        return found if slot.definitions else own + found

    def _with_needs(self, statement: Statement) -> list[Statement]:
        if statement in self._seen:
            return []
        self._seen.add(statement)
        needs = [
            each
            for name in statement.uses - statement.binds
            for each in self._providers(name, statement)
        ]
        needs.sort(key=self._place.__getitem__)
        return [*(each for need in needs for each in self._with_needs(need)), statement]

    def _providers(self, name: str, user: Statement | None) -> list[Statement]:
        """The statements that give `name` its value."""
        binders = self._binders.get(name, [])
        if name in self._asked and user is not None:
            return []  # it comes with its own answer
        if name in self._given and name not in self._asked:
            binders = [each for each in binders if each.is_import]
        if not binders:
            return []
        if name in self._asked:
            chosen = max(binders, key=lambda each: self._merit(name, each))
        elif self._prefer_latest or user is None:
            chosen = binders[-1]
        else:
            beside = [each for each in binders if self._home[each] is self._home[user]]
            above = [each for each in binders if self._place[each] < self._place[user]]
            chosen = (beside or above or binders[:1])[-1]
        return [
            each
            for each, entry in self._home.items()
            if each is chosen
            or (
                each in binders
                and entry is self._home[chosen]
                and not isinstance(chosen.node, Definition)
            )
            or (
                name in each.changes
                and self._place[each] > self._place[chosen]
                and (self._prefer_latest or entry is self._home[chosen])
                and not _is_main_program(each)
            )
        ]

    def _merit(self, name: str, statement: Statement) -> tuple[float, bool, int]:
        slot, node = self._asked[name], statement.node
        if isinstance(node, ast.ClassDef):
            methods = slot.definitions.get(name, [])
            written: float = len(
                {getattr(part, "name", "") for part in node.body if not is_stub(part)} & {*methods}
            )
        else:
            written = 0.5 if not isinstance(node, Definition) else float(not is_stub(node))
        entry = self._home[statement]
        at_home = entry.slot is slot or bool(entry.cell and entry.cell.grade_id == slot.name)
        return written, at_home and not self._prefer_latest, self._place[statement]


def _sources(template: Template, entries: list[Entry]) -> list[tuple[Entry, str]]:
    """The student's code, with a class that was split over cells joined again."""
    sources: list[tuple[Entry, str]] = []
    for entry in entries:
        if not entry.is_students:
            continue
        # Pressing M or R turns a cell of code into text.
        holds_answer = entry.kind != "code" and any(
            s.is_defined_in(entry.source) for s in template.answers
        )
        if entry.kind != "code" and not holds_answer and (entry.runs or entry.slot):
            continue
        if (
            sources
            and entry.source.lstrip("\n")[:1].isspace()
            and not any(slot.is_defined_in(entry.source) for slot in template.answers)
        ):
            sources[-1] = (sources[-1][0], f"{sources[-1][1]}\n{entry.source}")
        else:
            sources.append((entry, entry.source))
    return sources


def _is_main_program(statement: Statement) -> bool:
    node = statement.node
    return isinstance(node, ast.While) or (
        isinstance(node, ast.If) and "__name__" in statement.uses
    )
