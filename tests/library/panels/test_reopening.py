"""A game's cell, run first on a new kernel."""

import pytest

from helpers import POINTS, cell_of, run_cell, source_notebook
from lambda_arena.panels.reopening import NotRunYet


@pytest.mark.parametrize("assignment", POINTS)
def test_a_game_says_what_to_run_first(assignment):
    cells = [c for c in source_notebook(assignment)["cells"] if c["cell_type"] == "code"]
    games = [c["source"] for c in cells if "panels." in c["source"] and c["id"] != "hand-in"]
    assert games
    for source in games:
        assert "from lambda_arena import panels" in source
        with pytest.raises(NotRunYet) as stopped:
            run_cell(source, {})
        english, _ = stopped.value._render_traceback_()
        assert f"`{stopped.value.name}`" in english
        assert "Run All Above Selected Cell" in english


@pytest.mark.parametrize("assignment", POINTS)
def test_the_hand_in_cell_needs_no_other(assignment):
    *opening, last = cell_of(source_notebook(assignment), "hand-in")["source"].splitlines()
    panel = eval(last, run_cell("\n".join(opening), {}))
    assert "Check my saved file" in panel.button.description
