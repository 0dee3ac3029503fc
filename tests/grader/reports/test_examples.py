"""The smallest example that fails: on the feedback page, in the class report and in a handout."""

import doctest
import html
import re
import subprocess
import sys

import pytest

from arena_grader.course.synthetic import Answer, solve
from helpers import answers_of, arena, configure, copy_course, exported, score, submit

BUFFS_UP_TO = "return self.base_attack + sum(b.attack_bonus for b in self.buffs if b.duration {})"
SHORT_BUFFS = Answer("Character.get_attack", BUFFS_UP_TO.format("<= 3"))
UNNOTICED = Answer("Character.get_attack", BUFFS_UP_TO.format("!= 9"))  # no check has such a buff
LOOPS = Answer("Character.heal", "while True:\n    pass")


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("examples"))
    work = {
        "right": solve(course, "character"),
        "short": solve(course, "character", [SHORT_BUFFS]),
        "unnoticed": solve(course, "character", [UNNOTICED]),
        "loops": solve(course, "character", [LOOPS]),
        "repaired": solve(course, "character", [SHORT_BUFFS]),
    }
    answer = next(cell for cell in work["repaired"]["cells"] if cell["id"] == "character")
    answer["source"] += "\nCharacter = None"
    for student, notebook in work.items():
        submit(course, student, "character", notebook)
    for command in ("grade", "feedback", "report"):
        arena(command, "--course", course.root)
    return course


def page(course, student):
    return (course.feedback / student / "character/character.html").read_text("utf-8")


def sessions(text):
    return [html.unescape(each) for each in re.findall(r"(?s)<pre>(&gt;&gt;&gt;.*?)</pre>", text)]


def failures(session, notebook):
    test = doctest.DocTestParser().get_doctest(session, answers_of(notebook), "it", None, 0)
    return doctest.DocTestRunner().run(test, out=lambda _: None).failed


@pytest.mark.parametrize("student", ["short", "repaired"])
def test_it_is_a_doctest_that_only_the_wrong_answer_fails(graded, student):
    text = page(graded, student)
    (session,) = sessions(text)
    assert session.count(">>>") == 3
    assert failures(session, solve(graded, "character")) == 0
    assert failures(session, solve(graded, "character", [SHORT_BUFFS])) == 1
    assert text.index("your code gave") < text.index("a hidden test")
    assert score(exported(graded, "character")[student]) == 94


def test_an_endless_loop_is_an_example_too(graded):
    assert "never finished" in page(graded, "loops")
    assert sessions(page(graded, "right")) == []


def test_the_report_names_full_marks_that_an_example_refutes(graded):
    assert score(exported(graded, "character")["unnoticed"]) == 100
    report = (graded.root / "reports/report.html").read_text("utf-8")
    assert {"duration=9" in session for session in sessions(report)} == {True}
    assert "(1)</summary>unnoticed</details>" in report


def test_a_course_may_hand_its_examples_out(course):
    handout = course.release / "character"
    assert not list(handout.rglob("*examples.json")) + list(handout.glob("*examples*"))
    configure(course, "c.Arena.examples_in_handout = True")
    arena("build", "character", "--course", course.root)
    cells = solve(course, "character", [SHORT_BUFFS])["cells"]
    labelled = [cell["source"] for cell in cells if cell["metadata"].get("nbgrader")]
    program = "\n".join([*labelled, "hero = 'mine'", "print(lambda_arena.progress(), hero)"])
    said = subprocess.check_output([sys.executable, "-X", "utf8", "-c", program], cwd=handout)
    assert re.search(r">>> hero.get_attack\(\)\n-?\d+\nOn the last line", said.decode())
    assert said.decode().endswith("mine\n")


@pytest.mark.parametrize(
    ("generators", "complaint"),
    [
        ("EXAMPLES = []", "must set EXAMPLES"),
        ("EXAMPLES = {'choice_result': lambda rng: '1 / 0'}", "choice_result fails on the model"),
    ],
)
def test_a_faulty_generator_stops_the_build(course, generators, complaint):
    (course.source / "rpsls/arena_examples.py").write_text(generators)
    assert complaint in arena("build", "rpsls", "--course", course.root, fails=True)
