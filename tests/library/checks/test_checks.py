import subprocess
import sys

import pytest

import lambda_arena
from helpers import failures_of, run_cell, source_notebook
from lambda_arena.checks import CheckFailed, NotStarted
from lambda_arena.checks.test import same

CHECK = '''
@lambda_arena.check("double")
def doubles(test):
    """Twice as much."""
    test.equal(double(21), 42, "stat-sum", {21: ("Same number?", "没变？")})
'''


def check(body):
    namespace = {"__name__": "__main__", "lambda_arena": lambda_arena}
    run_cell(CHECK, run_cell(f"import sys, warnings\ndef double(n):\n{body}", namespace))


def failure(body):
    with pytest.raises(CheckFailed) as caught:
        check(body)
    return caught.value


def test_a_failure_shows_call_values_line_and_hint_but_no_library_frame():
    shown = "\n".join(failure("    if n:\n        return n\n    return 0")._render_traceback_())
    for part in ("double(21)", "应为  42", "实为  21", "4 | return n", "Same number?", "没变？"):
        assert part in shown
    assert ".py" not in shown


def test_a_long_hint_is_broken_between_words_and_a_long_value_is_not():
    hint, value = "Look at every buff again. " * 8, repr("a long line " * 12)
    shown = "\n".join(CheckFailed({"actual": value, "hint": hint})._render_traceback_())
    _, advice = shown.split("hint: ")
    assert advice.split() == hint.split()
    assert max(map(len, advice.splitlines())) <= 100
    assert value in shown


def test_a_crash_shows_the_line_that_raised():
    report = failure("    half = 1 / 0\n    return half").report
    assert (report["line"], report["error"]) == (
        "half = 1 / 0",
        "ZeroDivisionError: division by zero",
    )


def test_not_started_differs_from_wrong():
    assert isinstance(failure("    raise NotImplementedError"), NotStarted)
    assert not isinstance(failure("    return 0"), NotStarted)


def test_an_answer_cell_that_never_ran_is_named():
    with pytest.raises(CheckFailed, match="Run the answer cell"):
        run_cell(CHECK, {"lambda_arena": lambda_arena})


@pytest.mark.parametrize(
    ("actual", "expected"),
    [(1.0, 1), (True, 1), (1, True), ([1.0], [1]), ((1,), [1]), ({0: 1.0}, {0: 1})],
)
def test_types_are_strict(actual, expected):
    assert not same(actual, expected)
    assert same(expected, expected)


def test_prints_and_warnings_stay_off_stderr(capsys):
    check("    print('hm', file=sys.stderr)\n    warnings.warn('oh')\n    return 2 * n")
    out, err = capsys.readouterr()
    assert "hm" in out
    assert "Passed" in out
    assert err == ""


@pytest.mark.parametrize(
    "body",
    [
        "    while True: print(n)",
        "    while True:\n        try:\n            return int(input())\n        except:\n            pass",
    ],
)
def test_an_endless_loop_is_stopped(body):
    assert failure(body).report["hint"] == "endless-loop"


@pytest.mark.parametrize(
    "cheat",
    [
        "from lambda_arena.reference.character import Character",
        "from lambda_arena.reference.character import Character as C\nclass Character(C): pass",
    ],
)
def test_the_reference_earns_nothing_even_where_it_can_be_imported(cheat):
    notebook = source_notebook("character")
    tests = [c["id"] for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("grade")]
    next(cell for cell in notebook["cells"] if cell["id"] == "character")["source"] = cheat
    failures = failures_of(notebook, "character")
    assert list(failures) == tests
    assert {each.report["hint"] for each in failures.values()} == {"borrowed-answer"}


def test_progress_follows_the_latest_run():
    failure("    return 0")
    assert lambda_arena.progress({"double": 7, "never": 3}).earned == 0
    check("    return 2 * n")
    view = lambda_arena.progress({"double": 7, "<b>": 3})
    assert (view.earned, view.total) == (7, 10)
    assert "&lt;b&gt;" in view._repr_html_()


def test_importing_the_library_loads_no_answer_widget_or_plot():
    code = "import sys, lambda_arena; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not any(name in loaded for name in ("matplotlib", "ipywidgets", "reference"))
