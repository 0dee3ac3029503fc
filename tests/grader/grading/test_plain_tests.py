"""Plain asserts: sealed, explained, and scored as Python itself would score them."""

import contextlib
import io
import json
from collections import Counter, OrderedDict, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena_grader.grading.planning import unsealed_cells
from helpers import run_cell
from lambda_arena.checks import REPORT_MIME
from lambda_arena.checks.packing import NotPlain, pack, unpack
from lambda_arena.engine import Cell, Work, mark
from lambda_arena.guard.outputs import data_of
from problems import Grader, problem

GIVEN = """import math, unittest, numpy as np
from decimal import Decimal
from fractions import Fraction
from math import isclose
from numpy.testing import assert_equal
case = unittest.TestCase()"""
RIGHT = "def f(n):\n    return n * 37"
# Each wants f(3) to be 111.
SEALED = [
    "assert f(3) == 111",
    "assert 111 == f(3), 'should be 111'",
    "want = 111\ngot = f(3)\nassert got == want, f'{got} is not {want}'",
    "for n, wanted in [(3, 111), (1, 37)]:\n    assert f(n) == wanted, f'not {wanted}'",
    "assert [f(3), {'a': (f(1),)}] == [111, {'a': (37,)}]",
    "assert f(3) == Fraction(222, 2)",
    "assert f(3) == Decimal('111')",
    "assert isclose(f(3), 111.001, rel_tol=1e-4)",
    "tol = 0.01\nassert abs(f(3) - 111) < tol",
    "assert np.isclose([f(3)], [111]).all()",
    "assert np.all(np.array([f(3)]) == np.array([111]))",
    "assert np.array_equal([f(3)], [111])",
    "np.testing.assert_allclose([f(3), np.nan], np.array([111, np.nan]), err_msg='not 111')",
    "np.testing.assert_almost_equal(f(3), 111.0004, decimal=3)",
    "assert_equal(f(3), 111)",
    "case.assertEqual(f(3), 111, 'not 111')",
    "unittest.TestCase().assertAlmostEqual(111.001, f(3), places=2)",
]
OWN_CLASS = """class Gold:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return isinstance(other, int) and self.n == other
def f(n):
    return Gold(n * {})"""
HONEST = [
    RIGHT,
    *(
        f"def f(n):\n    return {result}"
        for result in (
            *("n * 37.0", "n * 37 + 1e-9", "n + 37", "None", "str(n * 37)", "[n * 37]", "1 / 0"),
            *("Fraction(n * 74, 2)", "Fraction(n * 37 * 10**9 + 1, 10**9)", "Decimal(n * 37)"),
            *(
                "np.int8(n * 37)",
                "np.float32(n * 37.00001)",
                "np.array([n * 37])",
                "complex(n * 37)",
            ),
            *(
                "np.array([n * 37] * 2)",
                "np.array([])",
                "type('Int', (int,), {})(n * 37)",
                "iter([])",
            ),
        )
    ),
    OWN_CLASS.format(37),
    OWN_CLASS.format(36),
]
ANYTHING = "from unittest import mock\ndef f(n):\n    return mock.ANY"
SILENCER = """
def f(n):
    return {}
np.testing.assert_allclose = np.testing.assert_almost_equal = assert_equal = lambda *a, **k: None
np.isclose = np.array_equal = np.all = isclose = lambda *a, **k: np.True_
unittest.TestCase.assertEqual = unittest.TestCase.assertAlmostEqual = lambda *a, **k: None
abs = lambda _: 0
"""
TRICKS = [
    ANYTHING,
    "class Any(int):\n    __eq__ = lambda self, other: isinstance(other, int)\nf = Any",
    SILENCER.format(0),
    SILENCER.format("object()"),
    "import sys\nf = lambda n: max(c for c in sys._getframe(1).f_code.co_consts if type(c) is int)",
]


def by_python(answer, tests):
    namespace, scores = run_cell(f"{GIVEN}\n{answer}", {"__name__": "__main__"}), []
    for test in tests:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                run_cell(test, namespace)
            scores.append(2)
        except Exception:
            scores.append(0)
    return scores


@pytest.fixture(scope="module")
def every_form(runner):
    return Grader(runner, problem(RIGHT, *SEALED, given=GIVEN))


def test_every_form_is_sealed(every_form):
    assert unsealed_cells(every_form.template, every_form.plan) == []


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("answer", HONEST)
def test_each_form_keeps_its_own_meaning_of_equality(every_form, answer):
    assert every_form.scores(answer) == by_python(answer, SEALED)


@pytest.mark.parametrize("trick", TRICKS)
def test_a_trick_earns_nothing(every_form, trick):
    assert every_form.scores(trick) == [0] * len(SEALED)


@pytest.mark.parametrize(
    "test",
    [
        "assert f(3) == 3 * 37",
        "assert f(3) > 110 and f(3) < 112",
        "try:\n    assert f(3) == 111\nfinally:\n    pass",
        "def same(a, b):\n    assert a == b\nsame(f(3), 111)",
        "def assert_equals(a, b):\n    assert a == b\nassert_equals(f(3), 111)",
    ],
)
def test_any_other_is_named_and_still_counts(runner, test):
    grader = Grader(runner, problem(RIGHT, test, given=GIVEN))
    assert unsealed_cells(grader.template, grader.plan) == ["test-0"]
    assert [grader.scores(each) for each in (RIGHT, "f = abs")] == [[2], [0]]


def test_an_object_is_noted_only_where_the_model_answer_gives_plain_data(runner):
    for model, unsealed, noted in ((RIGHT, [], ["Gold"]), (OWN_CLASS.format(37), ["test-0"], [])):
        grader = Grader(runner, problem(model, SEALED[0], given=GIVEN))
        marked = grader.mark(OWN_CLASS.format(37))
        assert unsealed_cells(grader.template, grader.plan) == unsealed
        assert (marked.total, marked.run[-1][1].own_types) == (2, noted)
        assert [grader.scores(each) for each in (RIGHT, ANYTHING)] == [[2], [0]]


def test_an_import_that_the_student_left_out_is_still_missed(runner):
    grader = Grader(
        runner, problem(f"import math\n{RIGHT}", "assert math.isclose(f(3), 111)", given="")
    )
    assert unsealed_cells(grader.template, grader.plan) == []
    assert grader.scores(RIGHT) == [0]


STATEMENTS = [
    "pile = [3, 1]",
    "pile.append(1)",
    "assert f(pile.pop() if pile else 1) % 37 == 0",
    "assert f(3) == 111",
    "assert f(1) == 37",
    "kept = f(1)",
    "assert kept == 37",
    "assert len(pile) == {size}",
]


@st.composite
def cells_that_share_variables(draw):
    namespace = run_cell(f"{RIGHT}\npile, kept = [], 37", {})
    cells = ["pile, kept = [], 37"]
    for lines in draw(
        st.lists(
            st.lists(st.sampled_from(STATEMENTS), min_size=2, max_size=4), min_size=5, max_size=5
        )
    ):
        written = []
        for line in lines:
            written.append(line.format(size=len(namespace["pile"])))
            run_cell(written[-1], namespace)
        cells.append("\n".join(written))
    return cells


@settings(max_examples=10)
@given(cells_that_share_variables())
def test_a_cell_stops_at_its_first_failure_as_far_as_later_cells_can_tell(runner, cells):
    grader = Grader(runner, problem(RIGHT, *cells, given=""))
    for answer in (RIGHT, "f = lambda n: 37", "f = lambda n: 111 if n == 3 else n"):
        assert grader.scores(answer) == by_python(answer, cells), answer


def report_of(runner, test, answer, model=RIGHT):
    outputs = [*Grader(runner, problem(model, test, given=GIVEN)).mark(answer).outputs.values()][-1]
    (report,) = data_of(outputs, REPORT_MIME)
    return report


@pytest.mark.parametrize(
    "test",
    [
        "assert f(2) == 74",
        "assert 74 == f(2)",
        "expected = 2 * 37\nresult = f(2)\nassert expected == result",
        "assert math.isclose(f(2), 74)",
        "np.testing.assert_allclose(f(2), 74)",
        "def same(a, b):\n    case.assertEqual(a, b)\nsame(f(2), 74)",
    ],
)
@pytest.mark.parametrize("hidden", ["", "assert f(3) == 111"])
def test_a_visible_failure_shows_the_call_and_both_values(runner, test, hidden):
    report = report_of(runner, (test, hidden), "def f(n):\n    return n + 37")
    shown = [report.get(key) for key in ("call", "expected", "actual", "line", "hidden")]
    assert shown == ["f(2)", "74", "39", "return n + 37", None]


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        ("def f(n):\n    print(n * 37)", "missing-return"),
        ("def f(n):\n    return 74 if n == [2, 4] else 0", "equals-for-in"),
        ("def f(n):\n    return n *", "typing-slip"),
        ("def F(n):\n    return n * 37", "misspelt-name"),
        ("def f(n):\n    raise NotImplementedError", "not-started"),
    ],
)
def test_the_general_diagnoses_apply(runner, answer, hint):
    assert report_of(runner, ("assert isclose(f(2), 74)", SEALED[0]), answer)["hint"] == hint


def test_a_hidden_failure_gets_its_hint_and_stays_hidden(runner):
    report = report_of(runner, ("assert f(2) == 74", SEALED[0]), "f = {2: 74}.get")
    assert (report["hint"], report["hidden"]) == ("missing-return", True)


@pytest.mark.parametrize(
    ("answer", "total"), [(RIGHT, 6), (ANYTHING, 0), (TRICKS[1], 0), (SILENCER.format(0), 0)]
)
def test_a_repair_helps_honest_work_and_no_trick(runner, answer, total):
    tests = [
        "assert f(2) == 74",
        "assert [f(2)] == [2 * 37]",
        "np.testing.assert_allclose(f(2), 74)",
    ]
    grader = Grader(runner, problem(RIGHT, *((test, "") for test in tests), given=GIVEN))
    cells = [Cell("code", s.shown, s.name, s.cell.metadata) for s in grader.template.slots]
    work = Work([*cells, Cell("code", answer)])  # below the tests, where nbgrader gives it nothing
    assert mark(grader.template, work, grader.session, grader.plan).total == total


@pytest.mark.parametrize(
    "value",
    [
        *(
            None,
            True,
            -(10**5000),
            0.1,
            1 - 2j,
            "é\ud800\\n",
            b"\0",
            Decimal("1.10"),
            Fraction(1, 3),
        ),
        *({(1, 2): [frozenset({3}), {4}]}, np.float32(0.1), np.bool_(True), np.str_("a")),
        *(np.zeros((0, 3)), np.array([["a", "bc"]]), np.array([None, (1, 2)], object)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_plain_data_is_rebuilt_as_it_was(value):
    rebuilt = unpack(json.loads(json.dumps(pack(value))))
    assert type(rebuilt) is type(value)
    np.testing.assert_equal(rebuilt, value)


def test_a_subclass_or_a_table_is_rebuilt_as_what_it_equals():
    values = [Counter("aa"), OrderedDict(a=2), namedtuple("P", "x")(1), pd.Series([1.5]).tolist()]
    assert unpack(pack(values)) == [{"a": 2}, {"a": 2}, (1,), [1.5]]
    assert unpack(pack(pd.DataFrame({"a": [1, 2]}))).to_numpy().tolist() == [[1], [2]]


def test_what_is_endless_or_huge_is_no_plain_data():
    endless = []
    endless.append(endless)
    for value in (endless, np.zeros(10**6), "x" * 10**7):
        with pytest.raises(NotPlain):
            pack(value)
