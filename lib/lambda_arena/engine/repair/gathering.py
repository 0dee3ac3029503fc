"""Gather a student's answers, and the helpers that they use, from wherever they ended up."""

import ast
import builtins
from collections import defaultdict
from functools import cached_property

from lambda_arena.diagnosis.slips.wording import Slip
from lambda_arena.engine.read.layout import LayoutEntry
from lambda_arena.engine.read.statements import Definition, Statement, is_stub, statements
from lambda_arena.engine.read.template import Slot, Template
from lambda_arena.engine.repair.rejoining import students_sources, without_slips
from lambda_arena.engine.score import Step

Choice = dict[Slot, Statement]
"""For some answers, the version to take."""


class Gatherer:
    """Builds programs from the statements that a student wrote, wherever those stand.

    With `isolating`, a function with a syntax error is replaced by one that raises it, so that the
    rest of its cell can run.
    """

    def __init__(
        self, template: Template, entries: list[LayoutEntry], isolating: bool = False
    ) -> None:
        self._template = template
        self._entry_of_slot = {entry.slot: entry for entry in entries if entry.slot}
        self._home: dict[Statement, LayoutEntry] = {}
        self._slips: list[tuple[LayoutEntry, Slip]] = []
        for entry, source in students_sources(template, entries):
            if isolating:
                isolated = without_slips(template, source)
                source = isolated.source
                self._slips += [(entry, slip) for slip in isolated.slips]
            self._home.update(dict.fromkeys(statements(source), entry))
        self._place = {statement: place for place, statement in enumerate(self._home)}
        self._askers: dict[str, list[Slot]] = defaultdict(list)
        for slot in template.answers:
            for name in slot.definitions or slot.binds:
                self._askers[name].append(slot)
        self._given = {name for slot in template.slots if slot.is_locked for name in slot.binds}

    @cached_property
    def _binders(self) -> dict[str, list[Statement]]:
        binders = defaultdict(list)
        for statement in self._home:
            if not statement.is_main_program:
                for name in statement.binds - statement.extends:
                    binders[name].append(statement)
        return binders

    def program(self, trusting: bool, chosen: Choice | None = None) -> list[Step]:
        """The instructor's cells, with the needed statements one by one where each answer belongs.

        A name may have been given several values. The wary program takes the one that an answer
        would have seen as it was written. The trusting one takes the last, and every later change.
        """
        self._trusting = trusting
        self._seen: set[Statement] = set()
        self._chosen = chosen or {}
        star_imports = [each for each in self._home if each.is_import and each.text.endswith("*")]
        if not trusting and not self._has_unexplained_names():  # numpy's would replace min and max
            star_imports = []

        steps = []
        for slot in self._template.slots:
            if slot.cell.kind == "code" and slot.is_answer:
                needed = [
                    each
                    for root in star_imports + self._answer(slot)
                    for each in self._with_needs(root)
                ]
                whole = None if slot.definitions else self._cell_for(slot)
                steps += [
                    Step(each.runnable, self._home[each])
                    for each in needed
                    if self._home[each] is not whole
                ]
                if whole and whole.runs and whole.source != slot.shown:
                    steps.append(
                        Step(whole.source, whole)
                    )  # plain statements stand or fall together
            elif slot.cell.kind == "code":
                steps.append(Step(slot.cell.source, self._entry_of_slot.get(slot)))
        return steps

    def _has_unexplained_names(self) -> bool:
        known = self._given | {n for each in self._home for n in each.binds} | vars(builtins).keys()
        return any(each.uses - known for each in self._home if isinstance(each.node, Definition))

    def versions(self, slot: Slot) -> list[Statement]:
        """The ways in which this answer was written, the latest first, if there are several."""
        found: dict[str, Statement] = {}
        for name in slot.definitions or sorted(slot.binds):
            written = [each for each in self._candidates(name, slot) if each.text not in slot.shown]
            if len(written) > 1:
                # The same text may lean on other helpers in another cell.
                found |= {each.text + self._home[each].source: each for each in written}
        return sorted(found.values(), key=self._place.__getitem__, reverse=True)

    def slips(self) -> list[tuple[LayoutEntry, Slip]]:
        """The syntax errors in the answers, and in the helpers that the last program needed."""
        needed = {name for statement in self._seen for name in statement.uses} | {*self._askers}
        for slot in self._template.answers:
            needed.update(*slot.definitions.values())
        used = {self._home[statement] for statement in self._seen}
        return [
            (entry, slip)
            for entry, slip in self._slips
            if slip.defines in needed
            or (
                entry.kind == "code"
                and (entry in used or bool(entry.slot and entry.slot.is_answer))
            )
        ]

    def _cell_for(self, slot: Slot) -> LayoutEntry:
        return self._home[self._chosen[slot]] if slot in self._chosen else self._entry_of_slot[slot]

    def _answer(self, slot: Slot) -> list[Statement]:
        whole = None if slot.definitions else self._cell_for(slot)
        own = [statement for statement, home in self._home.items() if home is whole]
        names = [
            name
            for name in slot.definitions or sorted(slot.binds)
            if not any(name in s.binds for s in own)
        ]
        return own + [each for name in names for each in self._version_of(name, slot)]

    def _with_needs(self, statement: Statement) -> list[Statement]:
        if statement in self._seen:
            return []
        self._seen.add(statement)
        needs = [
            each
            for name in statement.uses - statement.binds
            for each in self._helper(name, statement)
        ]
        needs.sort(key=self._place.__getitem__)
        return [*(each for need in needs for each in self._with_needs(need)), statement]

    def _version_of(self, name: str, slot: Slot) -> list[Statement]:
        """The chosen version of what this answer must define, or else the most complete."""
        chosen = self._chosen.get(slot)

        def merit(statement: Statement) -> tuple[bool, bool, float, bool, int]:
            return (
                statement is chosen,
                chosen is not None and self._home[statement] is self._home[chosen],
                _completeness(statement.node, slot.definitions.get(name, [])),
                self._is_own(statement, slot) and not self._trusting,
                self._place[statement],
            )

        versions = self._candidates(name, slot)
        return self._with_changes(name, max(versions, key=merit)) if versions else []

    def _candidates(self, name: str, slot: Slot) -> list[Statement]:
        def may_serve(statement: Statement) -> bool:
            other = self._home[statement].slot
            is_another_answer = other is not None and other.is_answer and not slot.definitions
            is_free = len(self._askers[name]) == 1 and not is_another_answer
            return is_free or self._is_own(statement, slot)

        return list(filter(may_serve, self._binders[name]))

    def _is_own(self, statement: Statement, slot: Slot) -> bool:
        entry = self._home[statement]
        return entry.slot is slot or bool(entry.cell and entry.cell.grade_id == slot.name)

    def _helper(self, name: str, user: Statement) -> list[Statement]:
        """The statements that give `name` the value that `user` needs."""
        if slots := self._askers.get(name):
            return (
                self._version_of(name, slots[0]) if len(slots) == 1 and slots[0].definitions else []
            )
        binders = self._binders[name]
        above = [each for each in binders if self._place[each] < self._place[user]]
        beside = [each for each in above if self._home[each] is self._home[user]]
        if name in self._given:
            binders = [each for each in (binders if self._trusting else beside) if each.is_import]
        elif hasattr(builtins, name) and not self._trusting:  # as after `sum = 0`
            binders = [
                each for each in binders if each.is_import or isinstance(each.node, Definition)
            ]
        elif not self._trusting:
            first_below = [each for each in binders if self._home[each] is self._home[binders[0]]]
            binders = beside or above or first_below
        return self._with_changes(name, binders[-1]) if binders else []

    def _with_changes(self, name: str, chosen: Statement) -> list[Statement]:
        home, place = self._home[chosen], self._place[chosen]
        # A value may be built from an earlier one, as in `names = names + more`.
        earlier = [each for each in self._binders[name] if self._place[each] < place]
        built_on = earlier and name in chosen.uses and not isinstance(chosen.node, Definition)
        changes = [
            each
            for each, entry in self._home.items()
            if name in each.changes and self._place[each] > place
            if (self._trusting or entry is home) and not each.is_main_program
        ]
        return [*(self._with_changes(name, earlier[-1]) if built_on else []), chosen, *changes]


def _completeness(node: ast.stmt, methods: list[str]) -> float:
    if isinstance(node, ast.ClassDef):
        return len(
            {getattr(part, "name", "") for part in node.body if not is_stub(part)} & {*methods}
        )
    return float(not is_stub(node)) if isinstance(node, Definition) else 0.5
