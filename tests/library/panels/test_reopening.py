"""A game's cell, run first on a new kernel."""

import subprocess
import sys

import pytest

from helpers import POINTS, cell_of, run_cell, source_notebook
from lambda_arena.panels.reopening import NotRunYet


def test_a_game_says_what_to_run_first():
    code = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("from lambda_arena import panels\\npanels.duel(Character)")
shell.run_cell("a_slip_elsewhere")
"""
    said = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], encoding="utf-8")
    assert "`Character` does not exist yet" in said
    assert said.count("Run All Above Selected Cell,") == 1


def test_so_does_one_in_a_handout_that_calls_needs():
    with pytest.raises(NotRunYet) as stopped:
        run_cell("from lambda_arena.panels.reopening import needs\nneeds('Character')", {})
    english, _ = stopped.value._render_traceback_()
    assert "`Character`" in english
    assert "Run All Above Selected Cell" in english


@pytest.mark.parametrize("assignment", POINTS)
def test_the_hand_in_cell_needs_no_other(assignment):
    *opening, last = cell_of(source_notebook(assignment), "hand-in")["source"].splitlines()
    panel = eval(last, run_cell("\n".join(opening), {}))
    assert "Check my saved file" in panel.button.description
