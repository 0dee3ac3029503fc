"""The lecture that `arena report --lecture` writes."""

import json
import re
import shutil
import subprocess
import sys
from html import unescape

import nbformat
import pytest
from nbclient import NotebookClient

import plain_course
from arena_grader.course.synthetic import Answer, solve, unfinished
from helpers import arena, copy_course, mistake, read_notebook, submit

CRASHES = ["raise ValueError('a')", "raise OSError('b')", "assert False", "raise ValueError('a')"]


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("lecture"), "c.Arena.language = 'en'")
    skipped = mistake("character", "buff-skipped")
    signed = Answer(
        skipped.target,
        skipped.body.replace("buff ", "garcia ")
        .replace("buff.", "garcia.")
        .replace("(buff)", "(garcia)"),
    )
    work = {f"garcia{n}": signed for n in range(3)}
    work |= {f"wang{n}": mistake("character", "overheal") for n in range(2)}
    work |= {f"crash{n}": Answer("Character.get_attack", body) for n, body in enumerate(CRASHES)}
    work |= {f"typo{n}": Answer("Character.get_defense", f"return self.x{n}") for n in range(4)}
    work |= {f"blank{n}": unfinished("Character.take_damage") for n in range(5)}
    for student, answer in work.items():
        submit(course, student, "character", solve(course, "character", [answer]))
    arena("grade", "--course", course.root)
    return course


def lecture(course, name="character", **options):
    path = course.root / "reports" / "next.ipynb"
    return path, arena("report", name, "--lecture", path, "--course", course.root, **options)


def as_given(path):
    """The text of the slides and of what their cells give, in order."""
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    parts = []
    for cell in notebook.cells:
        is_code = cell.cell_type == "code"
        parts.append(
            cell.source if is_code else unescape(re.sub("</?(p|b|code)>", "", cell.source))
        )
        for each in cell.get("outputs", []):
            shown = each.get("text") or each.get("ename") or each.data["text/plain"]
            parts.append(f"=> {shown.strip()}")
    return "\n".join(parts)


def assert_in_order(text, *parts):
    for part in parts:
        assert part in text
        text = text.partition(part)[2]


def test_each_mistake_has_its_count_question_stepper_curve_and_cure(graded):
    path, said = lecture(graded)
    assert said.splitlines()[-2:] == [
        "  3 of 18: Character.update_buffs: "
        "The second buff was skipped: did the list change while you ...",
        "  2 of 18: Character.heal: The HP went past the maximum. How much room was there?",
    ]
    text = as_given(path)
    assert_in_order(
        text,
        "This lecture shows answers",
        "3 of 18 made this mistake",
        "self.buffs.remove(buff)",
        "What does this give?",
        "=> [('B', 0)]",
        "It should give []",
        "steps to go through",
        "data:image/svg+xml",
        "first differs at turn 8",
        "did the list change while you looped",
        "self.buffs = remaining",
        "=> []",
        "2 of 18 made this mistake",
    )
    assert not re.search("garcia|wang|raised an error|SOLUTION|[一-鿿]", text)
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", path.name]
    done = subprocess.run(nbval, cwd=path.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_unrelated_errors_are_no_misconception_in_the_report(graded):
    arena("report", "--course", graded.root)
    page = (graded.root / "reports" / "report.html").read_text("utf-8")
    ranking, errors = page.split("Errors with no known cause")
    assert re.findall(r"<b>(\d+)</b> student", ranking) == ["3", "2"]
    assert "raised an error" in errors


def test_without_a_catalogue_it_shows_the_most_failed_checks(graded, tmp_path):
    course = copy_course(graded, tmp_path)
    shutil.rmtree(course.root / "catalogue")
    (course.source / "character" / "arena_examples.py").unlink()
    path, said = lecture(course)
    assert "take_damage" not in said
    text = as_given(path)
    assert_in_order(
        text,
        "4 of 18 failed this check",
        "3 of 18 failed this check",
        "print([buff.duration for buff in hero.buffs])\n=> [1]",
        "did the list change while you looped",
        "self.buffs = remaining",
    )
    assert not re.search("garcia|raised an error|HIDDEN", text)


def test_a_plain_course_gets_its_visible_asserts_and_its_data(plain):
    plain_course.hand_in(plain, "ada", square="def square(x):\n    return x + x  # by Ada")
    plain_course.hand_in(plain, "bo", square="def square(bo):\n    return bo", total="total = 5")
    arena("grade", "--course", plain.root)
    text = as_given(lecture(plain, "ps1")[0])
    assert_in_order(
        text,
        "2 of 2 failed this check",
        "print(square(2))\n=> 4",
        "assert square(2) == 4",
        "return x * x",
    )
    assert not re.search(r"(?i)\b(ada|bo|49)\b|LIMIT|[一-鿿]", text)


def test_a_catalogue_without_generators_takes_its_example_from_a_check(plain):
    (plain.root / "catalogue").mkdir()
    wrong = '[[answer]]\ntarget = "square"\nmistake = "cubes it"\nbody = "return x**3"'
    (plain.root / "catalogue" / "ps1.toml").write_text(wrong)
    plain_course.hand_in(plain, "ada", square="def square(x):\n    return x")
    arena("grade", "--course", plain.root)
    text = as_given(lecture(plain, "ps1")[0])
    assert_in_order(text, "return x**3", "square(2)\n=> 8", "give 4", "steps to go", "=> 4")
    assert not re.search("[一-鿿]", text)


def test_edits_are_never_overwritten_and_answers_never_handed_out(plain):
    plain_course.hand_in(plain, "ada")
    arena("grade", "--course", plain.root)
    path, said = lecture(plain, "ps1")
    assert "No lecture was written" in said
    assert not path.exists()

    plain_course.hand_in(plain, "bo", total="total = 5")
    arena("grade", "--course", plain.root)
    notebook = read_notebook(lecture(plain, "ps1")[0])
    lecture(plain, "ps1")
    notebook["cells"][0]["source"] += " Welcome back."
    path.write_text(edited := json.dumps(notebook))
    assert "holds your own work" in lecture(plain, "ps1", fails=True)[1]
    assert path.read_text() == edited
    for unfit, why in ((plain.release / "ps1" / "a.ipynb", "answers"), (path.parent, ".ipynb")):
        assert why in arena("report", "--lecture", unfit, "--course", plain.root, fails=True)
