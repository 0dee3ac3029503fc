from arena_grader.course.synthetic import Answer, solve
from helpers import arena, exported, lines_showing, read_notebook, score, submit


def test_a_new_problem_builds_grades_and_reports(course):
    def run(*words, **options):
        return arena(*words, "--course", course.root, **options)

    run("new", "crits")
    assert "already exists" in run("new", "crits", fails=True)
    assert "will not do" in run("new", "../up", fails=True)
    assert "would hide" in run("new", "random", fails=True)
    run("build", "crits")
    cells = read_notebook(course.release / "crits/crits.ipynb")["cells"]
    assert lines_showing(cells) == 9
    assert "# Check is_critical: The pattern repeats. 测试" in [
        cell["source"][:44] for cell in cells
    ]
    submit(course, "right", "crits", solve(course, "crits"))
    submit(
        course,
        "wrong",
        "crits",
        solve(course, "crits", [Answer("is_critical", "return turn in (3, 6, 9)")]),
    )
    run("grade")
    assert {id: score(row) for id, row in exported(course, "crits").items()} == {
        "right": 10,
        "wrong": 4,
    }
    run("feedback")
    run("report")
    for page in ("feedback/wrong/crits/crits.html", "reports/report.html"):
        text = (course.root / page).read_text("utf-8")
        assert "a fight of any length" in text
        assert "141" not in text
