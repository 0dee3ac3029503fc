import sys
import threading

import pytest

import lambda_arena
from arena_grader.course.synthetic import Answer, catalogue, solve
from helpers import arena, configure, edit_source, exported, read_notebook, run_cell, score, submit
from lambda_arena.checks import CheckFailed
from lambda_arena.engine import Scorer
from lambda_arena.guard import clock

LOOPS = {
    "one line": "while True: pass",
    "prints": "while True:\n    print(1)",
    "sleeps": "import time\nwhile True:\n    time.sleep(1)",
    "swallows": "while True:\n    try:\n        while True:\n            pass\n    except:\n        pass",
    "swallows twice": "for _ in iter(int, 1):\n    try:\n        try:\n            while 1: pass\n"
    "        except:\n            while 1: pass\n    except BaseException:\n        continue",
    "in finally": "try:\n    while True:\n        pass\nfinally:\n    while True:\n        pass",
    "generator": "import itertools\nreturn sum(n for n in itertools.count())",
    "in a library": "import copy\nwhile True:\n    copy.deepcopy([[1] * 99] * 99)",
}


def burn(seconds):
    return f"import time\nend = time.process_time() + {seconds}\nwhile time.process_time() < end:\n    pass\n"


def check(body, seconds=0.05):
    source = "def f():\n    " + body.replace("\n", "\n    ")
    source += (
        f"\n@lambda_arena.check('f', seconds={seconds})\ndef ends(test):\n    test.equal(f(), 1)"
    )
    run_cell(source, {"__name__": "__main__", "lambda_arena": lambda_arena})


@pytest.fixture(params=[True, False], ids=["timer", "no timer"])
def any_system(request, monkeypatch):
    monkeypatch.setattr(clock, "HAS_TIMER", request.param)
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))


@pytest.mark.parametrize("loop", LOOPS)
def test_a_loop_is_stopped_and_leaves_nothing_behind(any_system, loop):
    before = sys.gettrace(), sys.getprofile(), sys.stdout.write, __builtins__["__import__"]
    with pytest.raises(CheckFailed) as caught:
        check(LOOPS[loop])
    assert caught.value.report["hint"] == "endless-loop"
    assert before == (
        sys.gettrace(),
        sys.getprofile(),
        sys.stdout.write,
        __builtins__["__import__"],
    )
    check("return 1")


def test_a_recursion_that_swallows_its_errors_is_stopped():
    with pytest.raises(CheckFailed, match="never finishes"):
        check("try:\n    f()\nexcept:\n    f()")


def test_a_slow_import_is_not_a_loop(any_system, tmp_path, monkeypatch):
    (tmp_path / f"slow_{clock.HAS_TIMER}.py").write_text(burn(0.3))
    monkeypatch.syspath_prepend(tmp_path)
    check(f"import slow_{clock.HAS_TIMER}\nreturn 1", seconds=0.1)


def test_seconds_must_be_a_positive_number():
    with pytest.raises(ValueError, match="above 0"):
        check("return 1", seconds=0)


@pytest.mark.thorough
def test_the_course_and_a_check_can_each_give_more_time(course):
    arena("new", "crits", "--course", course.root)
    arena("build", "crits", "--course", course.root)
    slow = f"if turn == 6:\n    exec({burn(1.2)!r}, {{}})\nreturn turn % 3 == 0"
    submit(course, "ada", "crits", solve(course, "crits", [Answer("is_critical", slow)]))

    def grade(*flags):
        arena("grade", "--course", course.root, *flags)
        return score(exported(course, "crits")["ada"])

    assert grade() == 4
    configure(course, "c.Arena.cpu_seconds = 3")
    assert grade() == 10
    configure(course, "c.Arena.cpu_seconds = 0.5")
    edit_source(
        course,
        "crits",
        "is_critical-later",
        lambda s: s.replace('critical")', 'critical", seconds=3)'),
    )
    arena("build", "crits", "--course", course.root)
    assert grade() == grade("--kernel") == 10


def test_loops_are_waited_for_twice_and_cost_right_methods_nothing(course, monkeypatch):
    monkeypatch.setattr(Scorer, "explain", lambda *_: None)  # keeps the scoring run's outputs
    targets = {answer.target for answer in catalogue("character")} - {"Character.magic_attack"}
    # Each loop leaves word of how long it was let run.
    loop = (
        "import time\nstart = time.process_time()\ntry:\n    while True:\n        pass\nfinally:\n"
        "    print(time.process_time() - start)"
    )
    submit(
        course, "ada", "character", solve(course, "character", [Answer(t, loop) for t in targets])
    )
    arena("grade", "--course", course.root)
    assert score(exported(course, "character")["ada"]) == 20
    cells = read_notebook(course.autograded / "ada/character/character.ipynb")["cells"]
    printed = [o["text"] for c in cells for o in c.get("outputs", []) if "│" in o.get("text", "")]
    assert [float(text.split()[1]) > 0.9 for text in printed].count(True) == clock.LOOPS_WAITED_FOR
    assert len(printed) == 11
