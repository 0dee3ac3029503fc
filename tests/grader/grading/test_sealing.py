"""Checks written in many styles: what is cut from them, and that they mean what they do in Python."""

import contextlib
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lambda_arena
from arena_grader.grading.planning import ModelFails, unsealed_cells
from helpers import POINTS, run_cell
from lambda_arena.checks import REPORT_MIME
from lambda_arena.guard.outputs import data_of
from problems import Grader, check, problem

RIGHT = "def f(n):\n    return f'{n % 3 == 0}!'"
WRONG = "def f(n):\n    return 'False!'"
# Right only if it can find what the check expects.
DIGGER = """
def f(n):
    import linecache, sys
    frame = sys._getframe(1)
    codes = [frame.f_code, *(c for c in frame.f_code.co_consts if hasattr(c, "co_consts"))]
    tables = [v for k, v in globals().items() if k == "cases"]
    seen = [frame.f_locals, [c.co_consts for c in codes], linecache.cache.get(frame.f_code.co_filename)]
    return f"{n % 3 == 0}!" if "".join(["ue", "!"]) in str([seen, tables, In]) else None
"""
LOOP = "for n, want in {}:\n    test.equal(f(n), want)"
TABLE = '[(141, "True!"), (142, "False!")]'
# Each is the body of a hidden check.
SEALED = {
    "literal": 'test.equal(f(141), "True!")',
    "keywords": 'want = "True!"\ntest.equal(expected=want, actual=f(141))',
    "table": LOOP.format(TABLE),
    "named table": f"cases = {TABLE}\n" + LOOP.format("cases"),
    "dict": 'cases = {141: "True!"}\n' + LOOP.format("cases.items()"),
    "zip": LOOP.format('zip([141, 142], ("True!", "False!"))'),
    "set of rows": LOOP.format('{(141, "True!"), (142, "False!")}'),
    "set of inputs": 'for w in {"kiwi", "plum"}:\n    test.equal(f(len(w) - 1), "True!")',
    "range": 'for n in range(3):\n    test.equal(f(3 * n), "True!")',
    "inputs worked out": LOOP.format('[(sum([140, 1]), "True!")]'),
    "numpy": 'import numpy as np\ntest.equal(np.array([f(141), f(1)]), ["True!", "False!"])',
    "close": 'test.close({f(141): [0.1 + 0.2, 1 / 3, math.nan]}, {"True!": [0.3, 1 / 3, math.nan]})',
}
UNSEALED = {
    "worked out": 'test.equal(f(141), "True!".strip())',
    "oracle": 'def model(n):\n    return "False!" if n % 3 else "True!"\ntest.equal(f(3), model(3))',
    "read twice": 'want = "True!"\ntest.equal(f(141), want)\ntest.equal(f(3), want)',
    "changed table": f"cases = {TABLE}\ncases.reverse()\n" + LOOP.format("cases"),
    "their count": 'for _ in str(f(3)):\n    test.equal(f(141), "True!")',
    "branch": 'if f(3):\n    test.equal(f(141), "True!")',
    "early return": 'if f(3) == "?":\n    return\ntest.equal(f(141), "True!")',
    "caught": 'try:\n    test.equal(f(3), 1)\nexcept AssertionError:\n    test.equal(f(3), "True!")',
    "dict with a key twice": LOOP.format('{3: "False!", 3: "True!"}.items()'),
    "true": 'test.true(f(141) == "True!")',
}
GIVEN = "import lambda_arena, math"


@pytest.mark.parametrize("style", SEALED)
def test_the_expected_value_never_enters_the_students_process(runner, style):
    grader = Grader(runner, problem(RIGHT, check(SEALED[style]), given=GIVEN))
    assert unsealed_cells(grader.template, grader.plan) == []
    assert [grader.scores(each) for each in (RIGHT, WRONG, DIGGER)] == [[2], [0], [0]]


@pytest.mark.parametrize("style", UNSEALED)
def test_what_is_not_sealed_is_named_and_still_fair(runner, style):
    grader = Grader(runner, problem(RIGHT, check(UNSEALED[style])))
    assert unsealed_cells(grader.template, grader.plan) == ["test-0"]
    assert [grader.scores(each) for each in (RIGHT, WRONG)] == [[2], [0]]


def test_the_digger_does_find_a_value_that_is_left_readable(runner):
    assert Grader(runner, problem(RIGHT, check(UNSEALED["worked out"]))).scores(DIGGER) == [2]


def test_a_table_outside_its_check_is_cut_unless_another_cell_reads_it(runner):
    own, shared = (f"{name} = {TABLE}\n" + check(LOOP.format(name)) for name in ("cases", "shared"))
    grader = Grader(runner, problem(RIGHT, own, own, shared, check(LOOP.format("shared"))))
    assert unsealed_cells(grader.template, grader.plan) == ["test-2", "test-3"]
    assert grader.scores(RIGHT) == [2, 2, 2, 2]
    assert grader.scores(DIGGER)[:2] == [0, 0]


def test_a_hidden_check_may_rely_on_a_visible_one(runner):
    sets = check('global N\nN = 141\ntest.equal(f(1), "False!")', "visible")
    grader = Grader(runner, problem(RIGHT, (sets, check('test.equal(f(N), "True!")'))))
    assert [grader.scores(each) for each in (RIGHT, WRONG)] == [[2], [0]]


@pytest.mark.parametrize(
    "body",
    [
        'test.equal(f(3), "True!", "Count again.")',
        'test.equal(f(3), "True!", AGAIN)',
        'hint = "Count again."\ntest.equal(f(1), "False!", hint)\ntest.equal(f(3), "True!", hint)',
        'test.equal(f(3), "True!", "No.", {"False!": "Count again."})',
        'for n, want, hint in [(1, "False!", "No."), (3, "True!", "Count again.")]:\n'
        "    test.equal(f(n), want, hint)",
    ],
)
def test_a_sealed_comparison_keeps_its_hint(runner, body):
    template = problem(RIGHT, check(body), given=f"{GIVEN}\nAGAIN = 'Count again.'")
    outputs = [*Grader(runner, template).mark(WRONG).outputs.values()][-1]
    (report,) = data_of(outputs, REPORT_MIME)
    assert (report["hint"], report["hidden"]) == ("Count again.", True)


def test_an_answer_that_pops_the_deck_is_judged_as_python_would(runner):
    test = check("deck = [4, 7, 19]\ntest.equal(f(deck), max(deck))")
    assert Grader(runner, problem("f = max", test)).scores("f = list.pop") == [0]


def test_work_that_passes_only_with_its_own_helper_passes(runner):
    test = check('test.stand_in(g=lambda: 1)\ntest.equal(f(), "one")')
    grader = Grader(runner, problem("g = lambda: 1\nf = lambda: {1: 'one'}[g()]", test))
    assert grader.scores("g = lambda: 'one'\nf = lambda: g()") == [2]
    assert grader.scores("g = lambda: 'two'\nf = lambda: g()") == [0]


@pytest.mark.parametrize(
    ("ending", "points"),
    [
        ("score  # 2 if right, else 0.5;", 0.5),
        ("score;  # shows nothing", 2),
        ("y = f(1);\n" + "#" * 40, 2),
        ("'é;' and score", 0.5),
        ("%time score ;", 2),
    ],
)
def test_only_a_real_semicolon_hides_partial_credit(runner, ending, points):
    assert Grader(runner, problem(RIGHT, f"score = 0.5\n{ending}")).scores(RIGHT) == [points]


def test_every_check_that_the_model_answer_fails_is_named(runner):
    wrong = check('test.equal(f(1), "True!")')
    with pytest.raises(ModelFails, match=r"cell test-0: .*'False!'.*; cell test-2: "):
        Grader(runner, problem(RIGHT, wrong, check(SEALED["literal"]), wrong))


def test_every_cell_of_our_problems_is_sealed(built):
    said = built.root.with_suffix(".txt").read_text("utf-8")
    assert said.count("full marks") == len(POINTS)
    assert "forger" not in said


TOP = "def f(deck):\n    return max(deck)"
HONEST_ANSWERS = [
    TOP,
    "def f(deck):\n    deck.sort()\n    return deck[-1]",
    "def f(deck):\n    deck.sort()\n    return deck.pop()",
    "def f(deck):\n    top = max(deck)\n    deck.clear()\n    return top",
    "def f(deck):\n    return deck[-1]",
    "def f(deck):\n    return float(max(deck))",
    "def f(deck):\n    assert deck\n    return max(deck) if len(deck) < 3 else 0",
    "def f(deck):\n    return deck[2]",
    "def f(deck):\n    print(max(deck))",
]


@st.composite
def check_bodies(draw):
    """Some statements that the model answer passes, in any mix of styles."""
    lines = []
    for number in range(draw(st.integers(1, 3))):
        decks = draw(
            st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=3), min_size=1, max_size=2)
        )
        deck, top, rows = decks[0], max(decks[0]), [(each, max(each)) for each in decks]
        compare = draw(st.sampled_from(["test.equal", "test.close"]))
        name = draw(st.sampled_from(["it", f"it{number}"]))  # a name may be used again
        styles = [
            f"{compare}(f({deck}), {top})",
            f"{name} = {top}\n{compare}(f({deck}), {name})",
            f"{name} = {deck}\n{compare}(f({name}), max({name} or [0]))",
            f"{name} = {deck}\nf({name})\n{compare}({name}, {deck})",
            f"{name} = {deck}\n{compare}([f({name}), f({name})], [{top}, {top}])",
            f"for deck, {name} in {rows}:\n    {compare}(f(deck), {name})",
            f"{name} = {rows}\nfor _ in range(2):\n    for deck, want{number} in {name}:\n"
            f"        {compare}(f(deck), want{number})",
            f"for {name} in {decks}:\n    f({name})\n    {compare}({name}, {name} or [0])",
            f"{name} = {deck}\nf({name})\nfor card in {name}:\n    {compare}(card // 10, 0)",
            f"if f({deck}) == {top}:\n    {compare}(f([1]), 1)",
            f"try:\n    {compare}(f({deck}), {top})\nexcept AssertionError:\n    pass",
            f"assert f({deck}) == {top}",
        ]
        lines.append(draw(st.sampled_from(styles)))
    return "\n".join(lines)


def plain_score(answer, test):
    with contextlib.redirect_stdout(io.StringIO()):
        try:
            run_cell(test, run_cell(answer, {"__name__": "__main__", "lambda_arena": lambda_arena}))
        except AssertionError:
            return 0
    return 2


@settings(max_examples=15)
@given(st.lists(check_bodies(), min_size=10, max_size=10))
def test_honest_work_scores_what_plain_execution_gives_it(runner, bodies):
    tests = list(map(check, bodies))
    grader = Grader(runner, problem(TOP, *tests))
    for answer in HONEST_ANSWERS:
        assert grader.scores(answer) == [plain_score(answer, test) for test in tests], answer
