"""Checks written in many styles: what is cut from them, and that right work still passes."""

import json
import textwrap
from collections import defaultdict
from unittest import mock

import pytest

from arena_grader.course.synthetic import Answer, solve
from helpers import POINTS, arena, cell_of, copy_course, read_notebook, sql, submit
from plain_course import cell

RIGHT = "return turn % 3 == 0"
WRONG = "return turn in (3, 6, 9)"
# Each is the body of a hidden check.
SEALED = {
    "literal": 'test.equal(str(is_critical(141)) + "!", "True!")',
    "variable": 'want = "Tr" + "ue!"\ntest.equal(expected=want, actual=f"{is_critical(141)}!")',
    "table": 'for n, want in [(141, "True!"), (142, "False!")]:\n    test.equal(f"{is_critical(n)}!", want)',
    "dict": 'cases = {141: "True!"}\nfor n, want in cases.items():\n'
    '    test.equal(f"{is_critical(n)}!", want)',
    "lookup": 'cases = {141: "True!"}\ntest.equal(f"{is_critical(141)}!", cases[141])',
    "recursion": 'def model(n):\n    return model(n - 3) if n > 2 else "False!" if n else "True!"\n'
    'test.equal(f"{is_critical(141)}!", model(141))',
    "changed-row": 'for xs, want in [([140], "True!")]:\n    xs.append(1)\n'
    '    test.equal(f"{is_critical(sum(xs))}!", want)',
    "numpy-keys": 'import numpy\ntest.equal({numpy.int64(1): f"{is_critical(141)}!"}, {1: "True!"})',
    "numpy-array": 'import numpy as np\nwant = np.array(["Tr" + "ue!", "False!"])\n'
    'test.equal(np.array([f"{is_critical(n)}!" for n in (141, 142)]), want)',
    "close": 'test.close({f"{is_critical(141)}!": 0.1 + 0.2}, {"True!": 0.3}, abs=1e-9)',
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
    "reordered": "import random\ndeck = [3, 6]\n"
    "random.Random(is_critical.__code__.co_nlocals).shuffle(deck)\n"
    "test.equal(min(deck[:1]), deck[0])\ntest.true(is_critical(141), 'crash', '', 0)",
    "shared-rows": "bag = []\nfor xs, want in [(bag, 1), (bag, 2)]:\n    xs.append(0)\n"
    "    test.equal(len(xs) * is_critical(141), want)",
    "assert": "assert is_critical(141)",
    "raises": "test.raises(ZeroDivisionError, lambda: 1 / (1 - bool(is_critical(141))))",
    "objects": "from fractions import Fraction\ntest.equal(Fraction(is_critical(141)), Fraction(1))",
}
READABLE = 'import os\ntest.equal(f"{is_critical(141)}!", "True!" if os.getpid() else "")'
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
EARNED = """
SELECT c.name, student_id FROM grade g JOIN base_cell c ON c.id = g.cell_id
JOIN submitted_notebook n ON n.id = g.notebook_id JOIN submitted_assignment s ON s.id = n.assignment_id
WHERE auto_score > 0
"""
RELIES_ON = (
    '@lambda_arena.check("is_critical")\ndef sets(test):\n    global TURN\n    TURN = 141\n'
    "    test.equal(is_critical(3), True)\n"
)


def write_problem(built, folder, checks):
    """The problem of `arena new`, with one more cell for each (visible code, hidden body)."""
    course = copy_course(built, folder)
    arena("new", "crits", "--course", course.root)
    path = course.source / "crits/crits.ipynb"
    notebook = read_notebook(path)
    later = cell_of(notebook, "is_critical-later")
    for number, (style, (visible, body)) in enumerate(checks.items()):
        hidden = f'@lambda_arena.check("is_critical")\ndef hidden_{number}(test):\n'
        hidden += textwrap.indent(body, "    ")
        source = visible + later["source"].partition("### BEGIN HIDDEN")[0]
        source += f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        notebook["cells"].append(cell(f"style-{style}", source, points=1))
    notebook["cells"] = [each for each in notebook["cells"] if each["cell_type"] == "code"]
    path.write_text(json.dumps(notebook))
    return course


def build_problem(built, folder, checks):
    course = write_problem(built, folder, checks)
    return course, arena("build", "crits", "--course", course.root)


def earners(course, **bodies):
    """For each style, the students whose answers earn its cell."""
    for student, body in bodies.items():
        submit(course, student, "crits", solve(course, "crits", [Answer("is_critical", body)]))
    arena("grade", "crits", "--course", course.root)
    earned = defaultdict(set)
    for name, student in sql(course, EARNED):
        earned[name.removeprefix("style-")].add(student)
    return earned


@pytest.fixture(scope="module")
def sealed(built, tmp_path_factory):
    checks = {style: ("", body) for style, body in SEALED.items()}
    checks["relies"] = RELIES_ON, "test.equal(is_critical(TURN), True)"
    course, said = build_problem(built, tmp_path_factory.mktemp("sealed"), checks)
    return said, earners(course, right=RIGHT, wrong=WRONG, digs=DIGGER)


@pytest.fixture(scope="module")
def unsealed(built, tmp_path_factory):
    checks = {style: ("", body) for style, body in OPEN.items()}
    checks["readable"] = "", READABLE
    course, said = build_problem(built, tmp_path_factory.mktemp("unsealed"), checks)
    return said, earners(course, right=RIGHT, wrong=WRONG, digs=DIGGER)


@pytest.mark.parametrize("style", SEALED)
def test_the_expected_value_never_enters_the_students_process(sealed, style):
    said, earned = sealed
    assert f"style-{style}" not in said
    assert earned[style] == {"right"}


@pytest.mark.parametrize("style", OPEN)
def test_what_cannot_be_sealed_is_named_and_still_fair(unsealed, style):
    said, earned = unsealed
    assert f"style-{style}" in said
    assert earned[style] - {"digs"} == {"right"}


def test_the_digger_does_find_a_value_that_is_left_readable(unsealed):
    assert unsealed[1]["readable"] == {"right", "digs"}


def test_a_hidden_check_may_rely_on_a_visible_one(sealed):
    assert sealed[1]["relies"] == {"right"}


def test_a_table_outside_its_check_is_cut_or_else_named(built, tmp_path):
    table = 'cases = [(141, "True!")]\n'
    hidden = f"### BEGIN HIDDEN TESTS\n{table}### END HIDDEN TESTS\n"
    loop = 'for n, want in {}:\n    test.equal(f"{{is_critical(n)}}!", want)'
    checks = {
        "own": ("# the same cases again\n" + hidden, loop.format("cases")),
        "own-again": (hidden, loop.format("cases")),
        "lends": (hidden.replace("cases", "shared"), loop.format("shared")),
        "borrows": ("", loop.format("shared")),
    }
    course, said = build_problem(built, tmp_path, checks)
    assert "the marks of style-lends, style-borrows." in said
    looks_up = "return turn % 3 == 0 if turn < 100 else 'cases' in globals() or None"
    earned = earners(course, right=RIGHT, digs=looks_up)
    assert earned["own"] == earned["own-again"] == {"right"}


def test_a_cell_whose_visible_part_cannot_run_alone_counts_whole(built, tmp_path):
    inside = (
        "### BEGIN HIDDEN TESTS\nTURN = 144\n### END HIDDEN TESTS\n"
        '@lambda_arena.check("is_critical")\ndef inside(test):\n    """Some turn."""\n'
        "    test.equal(is_critical(TURN), True)\n"
    )
    course = write_problem(built, tmp_path, {"inside": (inside, SEALED["literal"])})
    said = arena("build", "crits", "--course", course.root, fails=True)
    assert "cell style-inside: it fails without its hidden part" in said
    with mock.patch("arena_grader.authoring.building.trial._require_visible_checks_to_pass"):
        arena("build", "crits", "--course", course.root)  # as the first release did
    assert earners(course, right=RIGHT, wrong=WRONG)["inside"] == {"right"}


def test_every_cell_of_our_problems_is_sealed(built, sealed):
    said = built.root.with_suffix(".txt").read_text("utf-8")
    assert said.count("full marks") == len(POINTS)
    assert "forger" not in said
    assert "is_critical-" not in sealed[0]
