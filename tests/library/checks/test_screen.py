"""The checks, the table and the replay never speak for an answer that is no longer on the screen."""

import json
import subprocess
import sys

import pytest

from arena_grader.course.synthetic import solve
from helpers import cell_of

# Runs [cell id, source] pairs in an IPython of its own, and prints what the last three showed.
SHELL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
shell, shown = InteractiveShell.instance(), []
for cell, source in json.load(sys.stdin):
    with capture_output(display=False) as captured:
        shell.run_cell(source, cell_id=cell)
    shown.append(captured.stdout)
print(json.dumps(shown[-3:]))
"""


def screen(built, tmp_path, *edits, checks_again=True):
    """Solve `character` and run it, run each edit of the answer, then a check, the table and the replay."""
    notebook = solve(built, "character")
    tests = [cell["id"] for cell in notebook["cells"] if "check(" in cell["source"]]
    cells = [(name, cell_of(notebook, name)["source"]) for name in ("setup", "character", *tests)]
    cells += [("character", cells[1][1].replace(*edit)) for edit in edits]
    last = ("heal-limit" if checks_again else "setup", "progress", "replay")
    cells += [(name, cell_of(notebook, name)["source"]) for name in last]
    done = subprocess.run(
        [sys.executable, "-c", SHELL],
        input=json.dumps(cells),
        cwd=built.release / "character",
        env={"IPYTHONDIR": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("def heal(self, amount):", "def heal(self, amount)"), "def heal(self, amount)"),
        (("min(amount, ", "min(amount，"), "，"),
        (("    def heal", "    oops\n    def heal"), "`oops`, raised NameError"),
        (("class Character", "class character"), "capitals"),
        (("class Character", "clas Character"), "clas Character"),
    ],
)
def test_an_answer_cell_that_did_not_run_is_named(built, tmp_path, edit, words):
    check, table, replay = screen(built, tmp_path, edit)
    assert all(words in each for each in (check, table, replay))
    assert "答题单元格没有运行成功" in check
    assert "\n0 of 100 points" in table
    assert "the same as the reference" not in replay


def test_mending_it_clears_the_way(built, tmp_path):
    check, table, replay = screen(built, tmp_path, ("amount):", "amount)"), ("", ""))
    assert "Passed" in check
    assert "did not run" not in table
    assert "the same as the reference" in replay


def test_the_table_follows_the_latest_version(built, tmp_path):
    _, table, _ = screen(built, tmp_path, ("return restored", "return 0"), checks_again=False)
    assert "\n85 of 100 points" in table
