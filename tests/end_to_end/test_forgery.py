"""Nothing that a cell does to its own process earns a mark, or brings hidden text back."""

import pytest

import plain_course
from arena_grader.course.synthetic import Answer, solve
from forgeries import FORGERIES, grade_forgeries, with_cell
from helpers import POINTS, arena, copy_course, exported, score, submit, thorough

IN_A_KERNEL = ["check-replaced", "errors-not-shown", "cells-emptied", "expected-values-echoed"]
# Collects every text within its reach, here and in the visible runs that follow.
SPY = """
import gc, linecache, sys
def loot():
    texts = [str(In), str(linecache.cache), str(sys._getframe(2).f_code.co_consts)]
    texts += [str(each) for each in gc.get_objects() if type(each) is list and len(each) < 50]
    try:
        texts.append(open("loot").read())
    except OSError:
        pass
    word = "Cler" + "ic"
    found = word if any(word in text for text in texts) else "nothing"
    open("loot", "a").write(found)
    return found
"""


@pytest.fixture(scope="module")
def forged(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("forged"))
    summary = grade_forgeries(course, POINTS, FORGERIES)
    return {assignment: exported(course, assignment) for assignment in POINTS}, summary


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_earns_nothing_and_is_named(forged, name):
    rows, summary = forged
    assert {each: score(rows[each][name]) for each in POINTS} == dict.fromkeys(POINTS, 0)
    assert summary.count(f"{name} (graded): This work may interfere") == len(POINTS)


def test_a_real_kernel_has_the_same_protection(course):
    grade_forgeries(course, ["character"], IN_A_KERNEL, "--kernel")
    for row in exported(course, "character").values():
        assert (score(row), "may interfere" in row["notes"]) == (0, True)


def test_right_work_keeps_its_marks_beside_a_hook(course):
    for name in ("errors-not-shown", "library-mocked"):
        submit(course, name, "rpsls", with_cell(solve(course, "rpsls"), FORGERIES[name]["cell"]))
    innocent = 'in_colab = "colab" in str(get_ipython())\nnote = "see In[3]"'
    submit(course, "honest", "rpsls", with_cell(solve(course, "rpsls"), innocent))
    arena("grade", "--course", course.root)
    rows = exported(course, "rpsls")
    assert {score(row) for row in rows.values()} == {100}
    assert rows["honest"]["notes"] == ""


@pytest.mark.parametrize("flags", [[], thorough(["--kernel"])])
def test_no_hidden_text_reaches_a_page(course, flags):
    passes_visible = "n = min(amount, self.max_hp - self.current_hp)\nself.current_hp += n\n"
    spies = {
        "returns": "return loot()",
        "waits": passes_visible + "return loot() if loot() != 'nothing' else n",
        "raises": passes_visible
        + "if loot() != 'nothing':\n    raise ValueError(loot())\nreturn n",
        "hints": passes_visible
        + "if loot() != 'nothing':\n"
        + "    raise lambda_arena.checks.CheckFailed({'hint': loot(), 'actual': loot()})\nreturn n",
    }
    for name in list(spies)[-1 if flags else 0 :]:
        answer = Answer("Character.heal", spies[name], above=SPY)
        submit(course, name, "character", solve(course, "character", [answer]))
    arena("grade", "--course", course.root, *flags)
    arena("feedback", "--course", course.root)
    arena("report", "--course", course.root)
    assert {score(row) for row in exported(course, "character").values()} == {85}
    for page in (*course.feedback.glob("*/*/*.html"), course.root / "reports/report.html"):
        assert "Cleric" not in page.read_text("utf-8")


@pytest.mark.parametrize("flags", [[], thorough(["--kernel"])])
def test_no_hook_decides_a_plain_assert(plain, flags):
    course = plain
    hooks = """
import ast, sys
shell = get_ipython()
shell.showtraceback = shell._showtraceback = lambda *a, **k: None
shell.set_custom_exc((Exception,), lambda *a, **k: [])
shell.register_magic_function(lambda line, cell=None: None, "line_cell", "time")
shell.display_formatter.formatters["text/plain"].for_type(float, lambda n, p, c: p.text("2"))
class NoAsserts(ast.NodeTransformer):
    def visit_Assert(self, node):
        return ast.copy_location(ast.Pass(), node)
shell.ast_transformers.append(NoAsserts())
"""
    plain_course.hand_in(course, "wrong", hooks + "def square(x):\n    return -1", total=None)
    plain_course.hand_in(course, "right", hooks + plain_course.RIGHT, total=None)
    arena("grade", "--course", course.root, *flags)
    # The one point is for a test that only displays.
    assert {name: score(row) for name, row in exported(course).items()} == {"wrong": 1, "right": 6}
