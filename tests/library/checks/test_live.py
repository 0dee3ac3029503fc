"""What a student sees below a cell, in an IPython that has only the handout."""

import json
import os
import subprocess
import sys

import pytest

from arena_grader.course import Course
from arena_grader.course.synthetic import Answer, catalogue, solve, unfinished
from helpers import POINTS, answers_of, arena, cell_of, edit_source, failures_of, mistake, run_cell
from lambda_arena.checks import CheckFailed, handout, prompt, running, tally

# Runs each cell, and prints what each showed: its text, and then its HTML.
SHELL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
shell, shown = InteractiveShell.instance(), []
for source in json.load(sys.stdin):
    with capture_output() as captured:
        shell.run_cell(source, store_history=True)
    parts = [each.data.get(f"text/{k}", "") for k in ("plain", "html") for each in captured.outputs]
    shown.append("\\n".join([captured.stdout, *parts]))
print(json.dumps(shown))
"""


def run(built, tmp_path, assignment, answers, *cells, **environment):
    notebook = solve(built, assignment, answers)
    ids = {cell["id"]: cell["source"] for cell in notebook["cells"]}
    done = subprocess.run(
        [sys.executable, "-c", SHELL],
        input=json.dumps([ids.get(cell, cell) for cell in cells]),
        cwd=built.release / assignment,
        env=os.environ | {"IPYTHONDIR": str(tmp_path), "PYTHONUTF8": "1"} | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def test_the_answer_shows_how_each_method_stands_even_on_a_new_kernel(built, tmp_path):
    answers = [unfinished("Player.get_attack"), Answer("Player.spend_gold", "print('<hi>')")]
    cells = ("player", "spend_gold-pays", "replay", "boss", "progress")
    answer, check, _, boss, table = run(built, tmp_path, "player_boss", answers, *cells)
    for words in (
        "○ Player.get_attack: Not started",
        "✓ Player.get_defense: Passed",
        "✗ Player.spend_gold: Not right yet",
        ">>> player.spend_gold(30)\n  # expected  应为  True\n  # actual    实为  None",
        "&lt;hi&gt;",
        "data-steps",
    ):
        assert words in answer
    assert "Boss" not in answer
    assert "data-steps" in check
    assert "passes all its visible checks" in boss
    assert "120 of 150 points" in table


def test_a_check_on_a_new_kernel_says_what_to_run(built, tmp_path):
    blank = [unfinished("choice_result")]
    cells = ("choice_result-five", "progress", "setup", "HUMAN_SCORE = 7", "choice_result")
    check, table, *_, answer, names = run(
        built, tmp_path, "rpsls", blank, *cells, "print(dir(), HUMAN_SCORE)"
    )
    assert "Run All Above Selected Cell" in check
    assert "NameError" not in check + table
    assert "Next, write `choice_result`" in answer
    assert names.strip().endswith("] 7")
    assert "the_winner" not in names


def test_a_replay_steps_through_the_call_at_fault(built, tmp_path):
    wrong = [mistake("character", "overkill-returned")]
    shown = "display(panels.replay(Character=Character))"
    _, replay = run(built, tmp_path, "character", wrong, "character", shown)
    assert "<code>Character.take_damage</code> is called" in replay


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plain_test", "said"),
    [
        ("assert is_critical(99) == True", ">>> is_critical(99)"),
        ("print('seen')\nassert is_critical(99)", "Run the checks below"),
    ],
)
def test_plain_tests_count_towards_the_standing(tmp_path, plain_test, said):
    arena("init", tmp_path / "course")
    course = Course(tmp_path / "course")
    arena("new", "crits", "--course", course.root)
    edit_source(course, "crits", "is_critical-later", lambda _: plain_test)
    arena("build", "crits", "--course", course.root)
    wrong = Answer("is_critical", "return turn % 3 == 0 and turn < 99")
    (answer,) = run(course, tmp_path, "crits", [wrong], "is_critical")
    assert said in answer
    assert "passes all" not in answer
    assert ("data-steps" in answer) == (">>>" in said)


def test_a_grader_gets_none_of_it(built, tmp_path):
    wrong = [mistake("character", "overheal")]
    loaded = "import sys; print([m for m in sys.modules if m.endswith(('.live', '.stepper'))])"
    cells = ("setup", "character", "heal-limit", loaded)
    shown = run(built, tmp_path, "character", wrong, *cells, NBGRADER_EXECUTION="autograde")
    assert [each.strip() for each in (shown[1], shown[3])] == ["", "[]"]
    assert ">>>" not in shown[2]


@pytest.mark.parametrize("assignment", POINTS)
def test_a_pasted_session_gives_what_the_failure_says(built, assignment, monkeypatch, capsys):
    from IPython.core.inputtransformer2 import TransformerManager

    from lambda_arena.checks.showing import show

    monkeypatch.setattr(running, "is_watching", lambda: True)
    wrong = [a for a in catalogue(assignment) if a.mistake not in ("", "endless-loop")]
    compared = 0
    for answer in wrong[::5]:
        notebook = solve(built, assignment, [answer])
        for failure in list(failures_of(notebook, assignment, answer.target).values())[:1]:
            if type(failure) is not CheckFailed or "error" in failure.report:
                continue
            assert failure.stepper
            namespace = answers_of(notebook)
            monkeypatch.setattr(prompt.test, "_namespace", namespace)
            pasted = TransformerManager().transform_cell("\n".join(failure.facts()))
            *before, last = [line for line in pasted.splitlines() if line[0] != "#"]
            is_repeatable = "random" not in answer.target and "set(" not in answer.body
            if last in map(failure.report.get, ("checked", "call")) and is_repeatable:
                value = eval(last, run_cell("\n".join(before), namespace))
                assert show(value) == failure.report["actual"], pasted
                compared += 1
    assert compared >= 5


def test_the_table_counts_plain_and_manual_cells(built, monkeypatch):
    notebook = solve(built, "character")
    flags = {"grade": True, "points": 5}, {"grade": True, "solution": True, "points": 3}
    cells = [cell_of(notebook, "get_attack-bonus")] + [
        {"cell_type": "code", "source": "assert x", "metadata": {"nbgrader": each}}
        for each in flags
    ]
    monkeypatch.setattr(tally, "notebooks", lambda: [list(handout._cells({"cells": cells}))])
    run_cell(cells[0]["source"], answers_of(notebook))
    for table in map(repr, (tally.progress(), tally.progress({"Character.get_attack": 4}))):
        assert "\n4 of 12 points" in table
        assert "(5): See each cell" in table
        assert "(3): Marked by hand" in table
