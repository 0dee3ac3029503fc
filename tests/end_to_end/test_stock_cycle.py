"""Stock nbgrader, from release to export, on our course."""

import csv
import json
import shutil

from arena_grader.course.synthetic import solve, unfinished
from helpers import arena, nbgrader


def test_the_whole_cycle(course, tmp_path):
    home = tmp_path / "student"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.course_id = 'lambda_arena'\n"
        f"c.Exchange.root = {course.config.Exchange.root!r}\n"
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    )
    shutil.rmtree(course.release / "character")
    nbgrader("generate_assignment", "character", cwd=course.root)
    nbgrader("release_assignment", "character", cwd=course.root)

    nbgrader("fetch_assignment", "character", cwd=home)
    assert (home / "character" / "lambda_arena" / "rpg" / "items.py").exists()
    work = solve(course, "character", [unfinished("Character.heal")])
    (home / "character" / "character.ipynb").write_text(json.dumps(work))
    assert "FAILED ON 2 CELL(S)" in nbgrader("validate", "character/character.ipynb", cwd=home)
    nbgrader("submit", "character", cwd=home)

    nbgrader("collect", "character", cwd=course.root)
    nbgrader("autograde", "character", cwd=course.root)
    nbgrader("export", cwd=course.root)
    with (course.root / "grades.csv").open() as file:
        (row,) = [row for row in csv.DictReader(file) if row["assignment"] == "character"]
    assert (row["score"], row["max_score"]) == ("85.0", "100.0")

    arena("feedback", "--course", course.root)
    nbgrader("release_feedback", "character", cwd=course.root)
    nbgrader("fetch_feedback", "character", cwd=home)
    (page,) = home.glob("character/feedback/*/character.html")
    assert "Replace `raise NotImplementedError`" in page.read_text("utf-8").replace(
        "<code>", "`"
    ).replace("</code>", "`")
