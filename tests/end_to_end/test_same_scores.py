"""Our grader and stock nbgrader, on the same undamaged submissions."""

from itertools import islice

import pytest

import plain_course
from arena_grader.course.synthetic import synthetic_work
from helpers import (
    POINTS,
    STOCK,
    arena,
    cell_of,
    copy_course,
    exported,
    nbgrader,
    read_notebook,
    score,
    sql,
    submit,
)

_CELLS = """
FROM {table} t JOIN base_cell c ON c.id = t.cell_id JOIN submitted_notebook n ON n.id = t.notebook_id
JOIN submitted_assignment s ON s.id = n.assignment_id JOIN assignment a ON a.id = s.assignment_id
ORDER BY 1, 2, 3
"""


def gradebook(course):
    who = "SELECT student_id, a.name, c.name, "
    grades = who + "auto_score, needs_manual_grade, timestamp, late_submission_penalty"
    return sql(course, grades + _CELLS.format(table="grade")) + sql(
        course, who + "auto_comment" + _CELLS.format(table="comment")
    )


@pytest.mark.thorough
def test_our_three_problems(course, tmp_path):
    for assignment in POINTS:
        for number, work in enumerate(islice(synthetic_work(course, assignment, seed=1), 2, 5)):
            submit(course, f"s{number}", assignment, work)
    stock = copy_course(course, tmp_path / "stock")
    arena("grade", "--course", course.root)
    nbgrader("autograde", "*", STOCK, cwd=stock.root)
    assert gradebook(course) == gradebook(stock)
    assert len({row["score"] for row in exported(course, "rpsls").values()}) == 3


@pytest.mark.thorough
def test_a_plain_course_with_magics_displays_partial_credit_and_manual_cells(plain, tmp_path):
    course = plain
    sql(course, "UPDATE assignment SET duedate = '2026-10-24 12:00:00.000000'")
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\n"
    plain_course.hand_in(course, "right", plot + plain_course.RIGHT, essay="It multiplies.")
    plain_course.hand_in(course, "doubles", "def square(x):\n    return x + x", total=None)
    plain_course.hand_in(course, "slip", total="total = 5; total.oops(); total = 6")
    (plain_course.hand_in(course, "late") / "timestamp.txt").write_text("2026-10-24 12:00:01.5 UTC")
    stock = copy_course(course, tmp_path / "stock")

    summary = arena("grade", "--course", course.root)
    nbgrader("autograde", "ps1", cwd=stock.root)
    assert gradebook(course) == gradebook(stock)
    assert {name: score(row) for name, row in exported(course).items()} == {
        "right": 7.5,
        "slip": 6.5,
        "doubles": 2,
        "late": 0,
    }
    assert "Needs a manual grade: " in summary
    assert "second.ipynb was not handed in" in summary

    graded = read_notebook(course.autograded / "right" / "ps1" / "first.ipynb")
    assert "image/png" in cell_of(graded, "square")["outputs"][-1]["data"]
    assert [out["data"]["text/html"] for out in cell_of(graded, "shown")["outputs"]] == [
        "<b>16</b>"
    ]

    nbgrader("generate_feedback", "ps1", "--student", "right", cwd=course.root)
    assert "It multiplies." in (course.feedback / "right" / "ps1" / "first.html").read_text()
    nbgrader("export", cwd=course.root)
    assert ",right,,,,7.5,0.0,7.5,11.5" in (course.root / "grades.csv").read_text()
