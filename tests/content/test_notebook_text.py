"""What the three problem notebooks promise their reader."""

import ast
import builtins
import re
from collections import Counter

import pytest

from arena_grader.formats.files import read_files
from helpers import POINTS, REPO, cell_of, lines_showing, read_notebook, run_cell, source_notebook
from lambda_arena.checks.points import points_in
from visible import rpsls_answers_in

CHINESE = re.compile("[\u4e00-\u9fff]")
each_problem = pytest.mark.parametrize("assignment", POINTS)


@each_problem
def test_points_shown_are_the_points_graded(assignment):
    notebook, graded = source_notebook(assignment), Counter()
    for cell in notebook["cells"]:
        if points := cell["metadata"].get("nbgrader", {}).get("points"):
            (target,) = set(re.findall(r'check\("([\w.]+)"', cell["source"]))
            graded[target] += points
    assert graded == points_in(notebook)
    assert graded.total() == POINTS[assignment]
    for target, points in graded.items():
        about = cell_of(notebook, f"about-{target.split('.')[-1]}")["source"]
        assert f"{points} points" in about
        assert "Hint 2" in about


@each_problem
def test_text_is_in_both_languages_and_run_all_never_stops(assignment):
    for cell in source_notebook(assignment)["cells"]:
        if cell["cell_type"] == "markdown":
            assert CHINESE.search(cell["source"]), cell["id"]
        else:
            assert "raises-exception" in cell["metadata"]["tags"], cell["id"]


@each_problem
def test_predictions_give_what_python_prints(assignment, capsys):
    text = cell_of(source_notebook(assignment), "predict")["source"]
    questions = re.findall(r"```python\n(.*?)```.*?</summary>\s+`(.*?)`", text, flags=re.DOTALL)
    assert len(questions) >= 2
    for code, answer in questions:
        run_cell(code, {})
        assert capsys.readouterr().out.strip() == answer


@each_problem
def test_a_handout_shows_little_code_besides_the_students_own(assignment):
    cells = read_notebook(REPO / "release" / assignment / f"{assignment}.ipynb")["cells"]
    assert lines_showing(cells) <= 60
    assert not any(words in c["source"] for c in cells for words in ("needs(", "Error displaying"))


def test_no_check_needs_a_builtin_that_a_student_may_have_overwritten():
    notebooks = [
        *map(source_notebook, POINTS),
        read_notebook(REPO / "autograder/arena_grader/new.ipynb"),
    ]
    for cell in (cell for notebook in notebooks for cell in notebook["cells"]):
        if cell["metadata"].get("nbgrader", {}).get("grade"):
            nodes = ast.walk(ast.parse(cell["source"]))
            names = {node.id for node in nodes if isinstance(node, ast.Name) and node.id.islower()}
            assert not names & set(dir(builtins)), cell["id"]


def test_the_rpsls_handout_shows_no_answer_in_other_words(built):
    handout = read_files(built.release / "rpsls")
    assert "lambda_arena/rpsls/props.py" in handout
    for name, content in handout.items():
        assert not rpsls_answers_in(content.decode()), name
