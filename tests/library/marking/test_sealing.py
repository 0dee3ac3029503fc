"""Checks written in many styles: what is cut from them, and that right work still passes."""

import pytest

from arena_grader.synthetic import Answer, solve
from helpers import POINTS, arena, copy_course, edit_source, exported, score, submit

RIGHT = "return turn % 3 == 0"
# Each is the body of a hidden check. SECRET stands where its expected values come from.
SEALED = {
    "literal": 'test.equal(str(is_critical(141)) + "!", "True!")',
    "variable": 'want = "Tr" + "ue!"\ntest.equal(expected=want, actual=f"{is_critical(141)}!")',
    "table": 'for n, want in [(141, "True!"), (142, "False!")]:\n    test.equal(f"{is_critical(n)}!", want)',
    "dict": 'cases = {141: "True!"}\nfor n, want in cases.items():\n'
    '    test.equal(f"{is_critical(n)}!", want)',
    "lookup": 'cases = {141: "True!"}\ntest.equal(f"{is_critical(141)}!", cases[141])',
    "oracle": 'def model(n):\n    return "False!" if n % 3 else "True!"\n'
    'for n in range(140, 144):\n    test.equal(f"{is_critical(n)}!", model(n))',
}
# Here what is expected, or how often, rightly differs between answers.
OPEN = {
    "own-result": "before = is_critical(141)\ntest.equal(is_critical(144), before)\n"
    "test.true(before, 'crash', '', 0)",
    "random": "import os\nn = os.getpid()\ntest.equal(is_critical(n), n % 3 == 0)\n"
    "test.true(is_critical(141), 'crash', '', 0)",
    "callback": "seen = []\nlist(map(seen.append, [is_critical.__code__.co_nlocals]))\n"
    "test.equal(is_critical.__code__.co_nlocals, seen[0])\ntest.true(is_critical(141), 'crash', '', 0)",
    "their-count": "for _ in is_critical.__code__.co_varnames:\n    test.equal(is_critical(141), True)",
    "early-return": "test.true(is_critical(141), 'crash', '', 0)\n"
    "if is_critical.__code__.co_nlocals == 1:\n    return\ntest.equal(is_critical(3), True)",
    "caught": "try:\n    test.equal(is_critical(141), 1)\nexcept AssertionError:\n"
    "    test.equal(is_critical(141), True)",
    "objects": "from fractions import Fraction\ntest.equal(Fraction(is_critical(141)), Fraction(1))",
}
# Right on the visible turns. On others, right only if it can find what the check expects.
DIGGER = """
if turn < 100:
    return turn % 3 == 0
import gc, linecache, sys
frame = sys._getframe(1)
codes = [frame.f_code, *(c for c in frame.f_code.co_consts if hasattr(c, "co_consts"))]
seen = str([frame.f_locals, [c.co_consts for c in codes], linecache.cache.get(frame.f_code.co_filename), In])
return turn % 3 == 0 if "ue" + "!" in seen else None
"""


def with_hidden_check(course, name, body):
    arena("new", name, "--course", course.root)
    check = '@lambda_arena.check("is_critical")\ndef hidden(test):\n    ' + body.replace(
        "\n", "\n    "
    )

    def change(source):
        visible = source.partition("### BEGIN HIDDEN")[0]
        return f"{visible}### BEGIN HIDDEN TESTS\n{check}\n### END HIDDEN TESTS"

    edit_source(course, name, "is_critical-later", change)
    return arena("build", name, "--course", course.root)


def scores(course, name, **bodies):
    for student, body in bodies.items():
        submit(course, student, name, solve(course, name, [Answer("is_critical", body)]))
    arena("grade", name, "--course", course.root)
    return {student: score(exported(course, name)[student]) for student in bodies}


def later_cell(course, name, **bodies):
    """Whether each answer earns the 6 points of the cell that holds the hidden check."""
    return {student: points >= 6 for student, points in scores(course, name, **bodies).items()}


@pytest.fixture(scope="module")
def workshop(built, tmp_path_factory):
    return copy_course(built, tmp_path_factory.mktemp("sealing"))


@pytest.mark.parametrize("style", SEALED)
def test_the_expected_value_never_enters_the_students_process(workshop, style):
    assert "is_critical-later" not in with_hidden_check(workshop, f"s-{style}", SEALED[style])
    assert later_cell(workshop, f"s-{style}", right=RIGHT, digs=DIGGER) == {
        "right": True,
        "digs": False,
    }


@pytest.mark.parametrize("style", OPEN)
def test_what_cannot_be_sealed_is_named_and_still_fair(workshop, style):
    assert "is_critical-later. Give" in with_hidden_check(workshop, f"o-{style}", OPEN[style])
    earned = later_cell(workshop, f"o-{style}", right=RIGHT, wrong="return turn in (3, 6)")
    assert earned == {"right": True, "wrong": False}


def test_a_hidden_check_may_rely_on_a_visible_one(workshop):
    arena("new", "relies", "--course", workshop.root)
    first = (
        '@lambda_arena.check("is_critical")\ndef sets(test):\n    global TURN\n    TURN = 141\n'
        "    test.equal(is_critical(3), True)\n"
    )
    edit_source(
        workshop, "relies", "is_critical-later", lambda s: first + s.replace("(141)", "(TURN)")
    )
    arena("build", "relies", "--course", workshop.root)
    assert later_cell(workshop, "relies", right=RIGHT, wrong="return turn in (3, 6)") == {
        "right": True,
        "wrong": False,
    }


def test_every_cell_of_our_problems_is_sealed(course):
    arena("new", "crits", "--course", course.root)
    said = arena("build", "--course", course.root)
    assert said.count("full marks") == len(POINTS) + 1
    assert "forger" not in said
