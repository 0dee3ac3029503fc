"""Marks that were given by hand to an ungradable file, through regrades and new files."""

from arena_grader.course.synthetic import solve
from helpers import arena, configure, exported, score, sql, submit

MARK_AS_FORMGRADER_DOES = """
UPDATE grade SET needs_manual_grade = 0,
    manual_score = ? * (SELECT max_score FROM grade_cells WHERE id = cell_id)
WHERE notebook_id IN (SELECT n.id FROM submitted_notebook n
    JOIN submitted_assignment s ON s.id = n.assignment_id WHERE student_id = ?)
"""


def regrade(course, *flags):
    """Each student's score, and their line of the summary."""
    lines = arena("grade", "--course", course.root, *flags).splitlines()
    said = {line.split()[0]: line for line in lines}
    return {name: (score(row), said[name]) for name, row in exported(course, "rpsls").items()}


def test_they_outlive_every_regrade(course):
    submit(course, "ada", "rpsls", b"{")
    assert regrade(course)["ada"][0] is None
    sql(course, MARK_AS_FORMGRADER_DOES, 1, "ada")
    assert regrade(course)["ada"][0] == 100
    forced = regrade(course, "--force")["ada"]
    with_new_limits = regrade(configure(course, "c.Arena.memory_mb = 500"))["ada"]
    for total, line in (forced, with_new_limits):
        assert total == 100
        assert "Regraded since it was marked by hand, and those marks still count" in line


def test_a_new_file_keeps_them_and_asks_for_a_look_until_it_gets_one(course):
    new_files = {"broken": b"[", "mended": solve(course, "rpsls"), "partly": b"["}
    for student in new_files:
        submit(course, student, "rpsls", b"{")
    regrade(course)
    for student, content in new_files.items():
        sql(course, MARK_AS_FORMGRADER_DOES, 0.5, student)
        submit(course, student, "rpsls", content)
    sql(
        course,
        "UPDATE grade SET manual_score = NULL WHERE id = (SELECT min(grade.id) FROM grade "
        "JOIN submitted_notebook n ON n.id = grade.notebook_id "
        "JOIN submitted_assignment s ON s.id = n.assignment_id WHERE student_id = 'partly')",
    )
    for after in (regrade(course), regrade(course, "--force")):
        assert [total for total, _ in after.values()] == [50, 50, None]
        assert all("New work has come in since it was marked" in line for _, line in after.values())
        assert "Needs a manual grade" in after["partly"][1]

    sql(course, MARK_AS_FORMGRADER_DOES, 1, "broken")
    assert "marked by hand" not in regrade(course)["broken"][1]
    total, line = regrade(course, "--force")["broken"]
    assert total == 100
    assert "New work" not in line
