"""Small problems made in memory, graded in the real sandbox with no build."""

import textwrap
from functools import partial

from arena_grader.grading.planning import confirmed_plan
from lambda_arena.engine import Cell, Slot, Template, Work, mark


def check(body, name="hidden", target="f"):
    return f'@lambda_arena.check("{target}")\ndef {name}(test):\n{textwrap.indent(body, "    ")}\n'


def problem(model, *tests, given="import lambda_arena"):
    """One answer cell, then a cell of 2 points for each test: its hidden code, or (visible, hidden)."""

    def cell(name, source, **flags):
        return Cell("code", source, name, {"nbgrader": {"grade_id": name, **flags}})

    stub = "raise NotImplementedError"
    slots = [
        Slot(cell("given", given, locked=True), given),
        Slot(cell("answer", stub, solution=True), stub, model),
    ]
    for number, test in enumerate(tests):
        visible, hidden = ("", test) if isinstance(test, str) else test
        whole = "\n".join(filter(None, (visible, hidden)))
        slots.append(Slot(cell(f"test-{number}", whole, grade=True, points=2), visible))
    return Template("it", slots, {})


class Grader:
    def __init__(self, runner, template):
        self.template, self.session = template, partial(runner.session, {})
        self.plan = confirmed_plan(template, runner.limits, self.session)

    def mark(self, answer):
        cells = [
            Cell("code", answer if slot.is_answer else slot.shown, slot.name, slot.cell.metadata)
            for slot in self.template.slots
        ]
        return mark(self.template, Work(cells), self.session, self.plan)

    def scores(self, answer):
        return list(self.mark(answer).scores.values())
