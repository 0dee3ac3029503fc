import json
import shutil
import subprocess

from arena_grader.course.synthetic import solve
from arena_grader.formats.files import write_file
from helpers import activated, arena, mistake


def test_the_autograder_runs_in_gradescopes_layout(course, tmp_path):
    arena("gradescope", "character", "--course", course.root)
    root = tmp_path / "autograder"
    shutil.unpack_archive(course.root / "gradescope" / "character.zip", root / "source")
    assert (root / "source" / "setup.sh").exists()
    shutil.copy(root / "source" / "run_autograder", root)

    def results(content):
        write_file(root / "submission" / "mine.ipynb", content)
        subprocess.run(["bash", "run_autograder"], cwd=root, env=activated(), check=True)
        return json.loads((root / "results" / "results.json").read_text())

    # The second mistake shows only in a hidden test.
    answers = [mistake("character", "buff-skipped"), mistake("character", "examples-only")]
    graded = results(json.dumps(solve(course, "character", answers)).encode())
    assert graded["score"] == sum(test["score"] for test in graded["tests"]) == 82
    assert sum(test["max_score"] for test in graded["tests"]) == 100
    failed = {
        (t["name"].split()[0], t["visibility"]) for t in graded["tests"] if t["status"] == "failed"
    }
    assert failed == {
        ("Character.update_buffs", "visible"),
        ("Character.update_buffs", "after_published"),
        ("Character.heal", "after_published"),
    }
    assert "Cleric" not in json.dumps(graded)

    broken = results(b"{")
    assert broken["score"] == 0
    assert "cut off" in broken["output"]
