"""A written answer in a .py file gets into the cell that the marker reads."""

import pytest

from arena_grader.authoring.building.starter import starter_script
from lambda_arena.engine import Slot, Template, cell_from, lay_out, parse_work
from plain_course import cell, new_markdown_cell

STUB = "YOUR ANSWER HERE"
CELLS = [
    cell("square", "def square(x):\n    raise NotImplementedError", solution=True),
    new_markdown_cell("## Why\n\n**Why** is it | so?<br>Say <code>why</code>. 为什么会这样？"),
    cell("why-so", STUB, 3, solution=True, make=new_markdown_cell),
    cell("how", STUB, 2, solution=True, make=new_markdown_cell),
]
TEMPLATE = Template("ps1", [Slot(cell_from(each), each["source"]) for each in CELLS], {})
STARTER = starter_script({"cells": CELLS})


def marked(script):
    entries = lay_out(TEMPLATE, parse_work(script.encode(), "ps1.py")).entries
    return [each.source for each in entries if each.kind == "markdown"]


@pytest.mark.parametrize("language", ["en", "zh", "both"])
def test_an_untouched_starter_answers_nothing(language):
    assert marked(starter_script({"cells": CELLS}, language)) == [STUB, STUB]


@pytest.mark.parametrize("answer", ['It\'s \\times, "x".\n\n# 因为\n  - so', "yes"])
@pytest.mark.parametrize("slip", ["def square(x):", "def square(x)"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_answer_is_as_it_was_typed(answer, slip, line_end):
    script = STARTER.replace(STUB, answer, 1).replace("def square(x):", slip)
    assert marked(script.replace("\n", line_end)) == [answer, STUB]


def test_an_answer_in_comments_is_quoted():
    earlier_starter = STARTER.partition("# Write your answer between")[0]
    for quoted in marked(f"{earlier_starter}# Because it\n# multiplies.\n"):
        assert quoted == "~~~\n\n# Because it\n# multiplies.\n\n~~~"
