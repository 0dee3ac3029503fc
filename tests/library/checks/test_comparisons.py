"""Checks as an ordinary Python course writes them: floats, arrays, tables, errors and asserts."""

import json
import textwrap
from collections import Counter, defaultdict, namedtuple
from decimal import Decimal
from enum import IntEnum, StrEnum
from fractions import Fraction
from math import inf, nan

import numpy as np
import pandas as pd
import pytest

import lambda_arena
from helpers import run_cell
from lambda_arena.checks import CheckFailed, NotStarted
from lambda_arena.checks.comparisons import Close
from lambda_arena.checks.failure import FaultyCheck
from lambda_arena.checks.logbook import logbook
from lambda_arena.checks.values import plain, same


def report(body, answer="pass", options="", **given):
    """What a check of `f` says, or None if it passes."""
    namespace = {"__name__": "__main__", "lambda_arena": lambda_arena, "np": np, **given}
    run_cell("def f(x=None):\n" + textwrap.indent(answer, "    "), namespace)
    run_cell(given.get("then", "pass"), namespace)
    check = f'@lambda_arena.check("f"{options})\ndef it(test):\n' + textwrap.indent(body, "    ")
    try:
        run_cell(check, namespace)
    except CheckFailed as failure:
        return failure.report
    return None


TABLE = pd.DataFrame({"town": ["a", "b"], "mm": [1.5, nan], "days": [3, 4]})
EQUAL = [
    (np.float64(2.0), 2.0),
    (2, np.int8(2)),
    (np.True_, True),
    (IntEnum("Turns", {"LONG": 999}).LONG, 999),
    ({IntEnum("Gap", "ONE").ONE: [StrEnum("Weapon", "rock").rock]}, {1: ["rock"]}),
    (type("Deck", (list,), {})([type("Metres", (float,), {})(2)]), [2.0]),
    (np.longdouble(2), 2.0),
    (Counter("aab"), {"b": 1, "a": 2}),
    ({"a": [1]}, defaultdict(list, a=[1])),
    ([namedtuple("Span", "low high")(1, 4)], [(1, 4)]),
    (TABLE.days, np.array([3, 4])),
    (pd.Series(["a", None], dtype=object), pd.Series(["a", nan])),
    (np.array(3), 3),
    (np.array([[1, 2], [3, 4]]), [[1, 2], [3, 4]]),
    ([1.0, nan], np.array([1.0, nan])),
    ({np.str_("a"): (np.int64(1), np.arange(2))}, {"a": (1, [0, 1])}),
    (TABLE, TABLE.copy()),
    (TABLE.groupby("town").days.sum(), pd.Series({"a": 3, "b": 4})),
    (TABLE.town.unique(), ["a", "b"]),
    (TABLE.columns, ["town", "mm", "days"]),
    (pd.Series([1, None], dtype="Int64"), pd.Series([1, nan], dtype=object)),
    (pd.to_datetime(["2027-03-01"]), np.array(["2027-03-01"], dtype="datetime64[ns]")),
]
UNEQUAL = [
    (np.float64(2.0), 2),
    (np.array([1]), 1),
    (type("Liar", (int,), {"__eq__": lambda *_: True, "__int__": lambda _: 1})(2), 1),
    (np.array([1, 1]), np.array([1, 2])),
    (np.array([1, 2]), np.array([[1, 2]])),
    (np.array([1, 2]), np.array([1, 2, 3])),
    (TABLE[::-1], TABLE),
    (TABLE.rename(columns={"mm": "cm"}), TABLE),
    (TABLE.days, TABLE),
    (nan, 1.0),
    (TABLE.days[1:], [4]),
    (Counter("ab"), {"a": 1.0, "b": 1}),
]


@pytest.mark.parametrize(("actual", "expected"), EQUAL + UNEQUAL)
def test_a_grader_and_the_notebook_agree_on_arrays_and_tables(actual, expected):
    is_equal = any(actual is a and expected is b for a, b in EQUAL)
    assert same(actual, expected) == (plain(actual).text == plain(expected).text) == is_equal
    assert plain(expected).is_exact
    said = report("test.equal(a, b, 'wording')", a=actual, b=expected)
    assert said is None if is_equal else "error" not in said


def test_numpys_true_is_true():
    assert (
        report("test.true(abs(f() - 0.2) < 1e-9, 'wording', '', 0)", "return np.mean([0.1, 0.3])")
        is None
    )
    assert report("test.true(f() > 1, 'wording', '', 0)", "return np.float64(0)")


def test_a_long_value_is_shown_where_it_differs():
    said = report("test.equal(f(), np.arange(5000))", "a = np.arange(5000)\na[70] = 0\nreturn a")
    assert (said["checked"], said["expected"], said["actual"]) == ("f()[70]", "70", "0")


@pytest.mark.parametrize(
    ("actual", "expected", "options", "is_close"),
    [
        (0.1 + 0.2, 0.3, {}, True),
        (3, 3.0, {}, True),
        (np.float32(0.1), 0.1, {}, True),
        (Fraction(1, 3), Decimal(1) / 3, {}, True),
        (1e-17, 0, {}, True),
        ((1.0, {"b": 2, "a": nan}), [1, {"a": nan, "b": 2 + 1e-9}], {}, True),
        (TABLE.assign(mm=TABLE.mm + 1e-9), TABLE, {}, True),
        (inf, inf, {}, True),
        (1j + 0.1 + 0.2, 1j + 0.3, {}, True),
        (1j, 2j, {}, False),
        (104, 100, {"rel": 0.05}, True),
        (100.4, 100, {"abs": 0.5}, True),
        (1000.0001, 1000, {"abs": 1e-9}, False),
        (0.301, 0.3, {}, False),
        (1e300, inf, {}, False),
        (10**400, 1, {}, False),
        (nan, 1, {"abs": 9}, False),
        (True, 1, {}, False),
        ("0.3", 0.3, {}, False),
        (np.array([0.3]), 0.3, {}, False),
        ([[1], [2]], [[1, 2]], {}, False),
        ({"a": 1, "b": 2}, {"a": 2, "b": 1}, {}, False),
    ],
)
def test_a_grader_and_the_notebook_agree_on_what_is_close(actual, expected, options, is_close):
    said = report("test.close(a, b, 'wording', **more)", a=actual, b=expected, more=options)
    assert (said is None) == is_close
    claim = json.loads(json.dumps(Close.claim(actual), allow_nan=False))
    assert Close(expected, **options).accepts(claim) == is_close


def test_a_missing_return_is_not_put_down_to_rounding():
    assert report("test.close(f(), 0.3, 'wording')")["hint"] == "missing-return"
    assert report("test.close(f(), 0.3, 'wording')", "return 1")["hint"] == "wording"


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        ("raise ValueError", None),
        ("raise UnicodeError", None),
        ("return 0", "no-exception"),
        ("return 1 / x", "other-exception"),
        ("raise ValueErorr", "unknown-name"),
        ("input()", "asks-for-input"),
    ],
)
def test_raises(answer, hint):
    said = report("test.raises(ValueError, f, 0)", answer)
    assert (said and said["hint"]) == hint


@pytest.mark.parametrize("kind", ["Exception", "RuntimeError", "BaseException"])
def test_a_stub_does_not_raise_what_is_wanted(kind):
    namespace = {"lambda_arena": lambda_arena}
    source = "def f():\n    raise NotImplementedError\n@lambda_arena.check('f')\n"
    with pytest.raises(NotStarted):
        run_cell(f"{source}def it(test):\n    test.raises({kind}, f)", namespace)


def test_an_assert_counts_and_its_message_is_the_hint():
    assert report("assert f(2) == 4", "return 4") is None
    assert report("np.testing.assert_allclose(f(2), 4)", "return 4") is None
    said = report("assert f(2) == 4, 'Twice as much.'", "return 5")
    assert (said["checked"], said["actual"], said["hint"]) == ("f(2) == 4", "5", "Twice as much.")
    assert report("assert f(2) == 4", "return 5")["hint"] == "assert-failed"
    assert report("assert f(2) == 4, 'Twice.'", "assert x == 1, 'Mine.'")["hint"] == "crash"


@pytest.mark.parametrize(
    "answer",
    [
        "return sorted(x)",
        "x.sort()\nreturn x",
        "return next(map(sorted, [x]))",
        "return quick(x)",
        "return np.sort(x)",
        "from heapq import nsmallest as least\nreturn least(9, x)",
        "def mine():\n    return getattr(x, 'so' + 'rt')() or x\nreturn mine()",
    ],
)
def test_a_forbidden_shortcut_is_named_with_its_line(answer):
    forbid = ", forbid=[sorted, list.sort, 'heapq']"
    said = report("test.equal(f([2, 1]), [1, 2])", answer, forbid, quick=sorted)
    assert said["hint"] == "forbidden"
    assert said["line"] in answer


def test_a_students_own_sort_is_no_shortcut_and_the_check_may_sort():
    own = "def sort(a, b):\n    return [min(a, b), max(a, b)]\nsorted = sort(*x)\nreturn sorted"
    assert (
        report("test.equal(f([2, 1]), sorted([2, 1]))", own, ", forbid=['sorted', 'sort']") is None
    )


@pytest.mark.parametrize(
    "body",
    [
        "test.about(5, 5, 1, 'wording')",
        "test.close(1, 1, abs=-1)",
        "test.close(1, 1, 'x', 'y')",
    ],
)
def test_an_authors_slip_is_not_put_to_the_student(body):
    with pytest.raises(FaultyCheck):
        report(body)


def test_a_pin_ends_with_its_check():
    class Die:
        def roll(self):
            return 1

    shared = Die()
    body = "test.pin(Die, roll=6)\ntest.pin(shared, roll=5)\ntest.equal(Die().roll() + shared.roll(), 11)"
    assert report(body, Die=Die, shared=shared) is None
    assert Die().roll() == shared.roll() == 1


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        ("return f(x)", "endless-calls"),
        ("return open('no such file')", "no-such-file"),
        ("return 1 / 0", "divides-by-zero"),
    ],
)
def test_general_hints_suit_a_plain_function(answer, hint):
    assert report("test.equal(f(1), 1)", answer)["hint"] == hint


def test_a_table_is_shown_as_one_and_its_labels_are_no_matter_of_type():
    for method in ("equal", "close"):
        body = f"test.{method}(t.days[1:], t.days[:1], 'wording')"
        said = report(body, t=TABLE)
        assert (said["actual"], said["hint"]) == ("Series([4], index=[1])", "wording")


def test_true_needs_only_its_condition():
    assert report("test.true(f() > 1)", "return 2") is None
    said = report("test.true(f() > 1, 'wording')", "return 0")
    assert (said["checked"], said["actual"], said["hint"]) == ("f() > 1", "False", "wording")


@pytest.mark.parametrize(
    ("body", "answer", "hint"),
    [
        ("assert f() == [1, 2]", "return np.array([1, 2])", "wrong-type"),
        ("assert f()[0] == 1", "print([1])", "missing-return"),
        ("assert len(f()) == 1", "return 1", "wrong-type"),
    ],
)
def test_a_result_that_the_check_cannot_use_is_not_called_a_crash(body, answer, hint):
    assert report(body, answer)["hint"] == hint


@pytest.mark.parametrize(
    "then", ["f = sorted", "f = lambda x: sorted(x)", "def g(x):\n    return sorted(x)\nf = g"]
)
def test_a_shortcut_under_the_targets_name(then):
    said = report("test.equal(f([2, 1]), [1, 2])", options=", forbid=[sorted]", then=then)
    assert said["hint"] == "forbidden"


@pytest.mark.parametrize(
    ("answer", "line"),
    [
        ("return x and 1 + f(x - 1)", None),
        ("for n in range(x + 1):\n    pass\nreturn n", "for n in range(x + 1):"),
        ("return sum(1 for _ in range(x))", "return sum(1 for _ in range(x))"),
        ("n = 0\nwhile n < x:\n    n += 1\nreturn n", "while n < x:"),
    ],
)
def test_a_recursion_exercise_forbids_loops(answer, line):
    said = report("for n in (2, 3):\n    test.equal(f(n), n)", answer, ", forbid=['for', 'while']")
    assert (said and said["line"]) == line


@pytest.mark.parametrize(
    ("body", "given", "complaint"),
    [
        ("f()", {}, "compares nothing"),
        ("assert f", {"options": ", forbid=['sortd']"}, "did you mean 'sorted'"),
        ("assert f", {"options": ", forbid=['lambda']"}, "not 'lambda'"),
        ("assert f", {"options": ", forbid=[sorted]", "then": "del f"}, "name as target"),
        ("test.raises(Exception, f(1))", {}, "makes the call itself"),
        ("assert f", {"options": ", errors={'KeyError': 'crash'}"}, "with no quotes"),
        ("test.raises(f, ValueError)", {}, "makes the call itself"),
        ("test.raises(TypeError, f, 1, 'Refuse it.')", {}, "Is hint= missing"),
    ],
)
def test_a_check_that_could_never_fail_stops_the_build(body, given, complaint, monkeypatch):
    monkeypatch.setattr(logbook, "hints", [])
    with pytest.raises(FaultyCheck, match=complaint):
        report(body, **given)


def test_raises_passes_keywords_on():
    assert report("test.raises(ZeroDivisionError, f, x=0)", "return 1 / x") is None


def test_endless_recursion_is_shown_at_its_call():
    assert report("test.equal(f(1), 1)", "return x * f(x - 1)")["line"] == "return x * f(x - 1)"


@pytest.mark.parametrize("call", ["f(9)", "list(g(9))"])
def test_a_students_own_assert_is_no_comparison(call):
    body = f"for x in {call}:\n    test.equal(x % 2, 0)"
    helper = "def g(n):\n    assert n >= 0\n    return f(n)"
    assert report(body, "assert x >= 0\nreturn []", then=helper)["hint"] == "nothing-compared"
    assert report(body, "assert x >= 0\nreturn [2]", then=helper) is None


def test_an_authors_helper_from_another_cell_may_do_the_asserting():
    helper = "def expect(a, b):\n    assert a == b"
    assert report("expect(f(), 1)", "return 1", then=helper) is None


def test_a_flood_of_prints_costs_neither_time_nor_the_last_line():
    flood = "for n in range(100_000):\n    print('debug', n)\nprint('done')"
    assert report("test.equal(test.printed(f)[-4:], 'done')", flood) is None
