import pytest

from arena_grader import api
from arena_grader.authoring.proving.mutants import mutants
from arena_grader.cli import main
from arena_grader.course import regions
from helpers import arena, edit_source

WEAK = """
@lambda_arena.check("is_critical")
def weak(test):
    test.equal(is_critical(3), 2, "Halve it?", {7: "Seven is odd."})
"""
CATALOGUE = """
[[answer]]
target = "is_critical"
mistake = "ignores its argument"
body = "return 1 + 1"

[[answer]]
target = "is_critical"
body = "return 2.0"

[[equivalent]]
target = "is_critical"
was = "return turn - 1"
now = "return 9"
"""
ANSWER = "[[answer]]\ntarget = 'is_critical'\n"
CELL = '''
def tally(名字, scores):
    """Not this."""
    ### BEGIN SOLUTION
    if 名字 not in scores and scores:  # or this
        raise KeyError("nor this")
    scores[名字] += 0.5
    return -min(scores.values())
    ### END SOLUTION
'''


@pytest.fixture
def crits(tmp_path):
    course = api.init(tmp_path / "course")
    api.new_problem(course, "crits")
    return course


def test_each_kind_of_mutant(crits):
    (region,) = regions.answers(crits, CELL)
    made = {mutant.now.partition("  #")[0] for mutant in mutants(CELL, region, ["7"])}
    assert made == {
        *(f"if {test}:" for test in ("名字 in scores and scores", "名字 not in scores or scores")),
        *("if True:", "if False:", "pass"),
        *(f"scores[名字] {change}" for change in ("-= 0.5", "= 0.5", "+= 0.55", "+= 0.45")),
        *("return (min(scores.values()))", "return -max(scores.values())"),
        *(f"return {constant}" for constant in (None, 0, 1, True, False, 7)),
    }


@pytest.mark.slow
def test_weak_checks_are_shown_up_until_they_are_mended_or_marked(crits, capsys):
    answer = (
        "def is_critical(turn):\n    ### BEGIN SOLUTION\n    return turn - 1\n    ### END SOLUTION"
    )
    edit_source(crits, "crits", "is_critical", lambda _: answer)
    for cell in ("is_critical-first", "is_critical-later"):
        edit_source(crits, "crits", cell, lambda _: WEAK)
    catalogue = crits.root / "catalogue" / "crits.toml"
    catalogue.write_text(CATALOGUE)

    assert main(["prove", "crits", "--course", str(crits.root)]) == 1
    said = capsys.readouterr().out
    assert "1 with full marks" in said and "  - return turn - 1\n  + return 2\n" in said
    assert "is wrong (ignores its argument), but gets full marks:\n      return 1 + 1" in said
    assert "is right, but fails is_critical-first, expected 2, actual 2.0" in said
    assert 'never fired: "Seven is odd."\n' in said
    assert "no such mutant survives: is_critical, `return 9`" in said

    catalogue.write_text(said[said.index("[[equivalent]]") : said.index('why = "..."')])
    assert "1 marked as equivalent, 0 with" in arena("prove", "crits", "--course", crits.root)
    assert not crits.gradebook.exists() and not crits.release.exists()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[[answer]]\ntarget = 'is_critical'", "answer 1 needs target, body"),
        ("[answer]\ntarget = 'x'\nbody = ''", "in double brackets"),
        ("[[answers]]", "not answers"),
        ("[[answer]", "line 1"),
        ("[[answer]]\ntarget = 'critical'\nbody = ''", "no answer 'critical', only is_critical"),
        (f"{ANSWER}body = 'retrun 1'", "answer 1, for is_critical, is not Python"),
        (f"{ANSWER}body = 'def is_critical(turn): return 1'", "has the `def` line"),
        (f"{ANSWER}body = 'pass'\nmistake = 'missing-retun'", "did you mean 'missing-return'"),
    ],
)
def test_a_bad_catalogue_is_named(crits, text, complaint):
    (crits.root / "catalogue" / "crits.toml").write_text(text + "\n")
    said = arena("prove", "crits", "--course", crits.root, fails=True)
    assert "crits.toml" in said and complaint in said
