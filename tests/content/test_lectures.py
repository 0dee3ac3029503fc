"""nbval runs the lectures. These tests hold them to what a lecturer is promised."""

import re
from base64 import b64decode
from itertools import pairwise, product

import pytest

from arena_grader.course import regions
from helpers import POINTS, REPO, cell_of, read_notebook, source_notebook
from lambda_arena import Armor, Weapon, panels
from lambda_arena.plots.drawing import Drawing
from lambda_arena.reference import rpsls
from lambda_arena.reference.enemies import TA
from lambda_arena.reference.player_boss import Boss, Player
from lambda_arena.rpg import strategies
from lambda_arena.rpg.battle import PLAYER_ACTIONS, fight
from lambda_arena.rpg.campaign import Cast
from lambda_arena.text.bilingual import halves
from visible import rpsls_answers_in

LECTURES = sorted((REPO / "notebooks").glob("lecture_*.ipynb"))
PAUSE = "<!-- pause -->"
each_lecture = pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)


@each_lecture
def test_no_line_of_a_graded_answer_is_shown(built, path):
    shown = "\n".join(cell["source"] for cell in read_notebook(path)["cells"])
    for cell in (cell for name in POINTS for cell in source_notebook(name)["cells"]):
        for region in regions.answers(built, cell["source"]):
            assert not [
                line
                for line in region.text.split("\n")
                if len(line.strip()) > 20 and line.strip() in shown
            ]


@each_lecture
def test_no_answer_to_rpsls_is_shown_in_other_words(path):
    shown = "\n".join(cell["source"] for cell in read_notebook(path)["cells"])
    assert not rpsls_answers_in(shown)


@each_lecture
def test_it_is_a_bilingual_deck_with_notes_and_a_picture_for_its_panel(path):
    cells = read_notebook(path)["cells"]
    assert {cell["metadata"]["slideshow"]["slide_type"] for cell in cells} >= {
        "slide",
        "fragment",
        "skip",
    }
    texts = [c["source"] for c in cells if c["cell_type"] == "markdown" and c["source"] != PAUSE]
    assert all(re.search("[\u4e00-\u9fff]", text) for text in texts)
    (panel,) = [cell for cell in cells if "panels." in cell["source"]]
    assert panel["outputs"][-1]["data"].keys() == {"image/png", "text/plain"}


@each_lecture
def test_shift_enter_skips_the_notes_and_stays_on_each_result(path):
    def kind(cell):
        return cell["metadata"]["slideshow"]["slide_type"]

    cells = read_notebook(path)["cells"]
    notes = [cell for cell in cells if cell["source"].startswith("> **Notes.**")]
    assert {kind(cell) for cell in notes} == {"skip"}
    for cell, landing in pairwise(cell for cell in cells if cell not in notes):
        if cell.get("outputs"):
            # The deck does not move for a layer.
            is_layer = "layer" in landing["metadata"].get("jupyterlab-slideshow", {})
            assert is_layer or kind(landing) == "fragment", cell["id"]


@each_lecture
def test_it_has_no_sub_slides_which_the_deck_passes_over_on_the_way_back(path):
    cells = read_notebook(path)["cells"]
    assert "subslide" not in {cell["metadata"]["slideshow"]["slide_type"] for cell in cells}


@each_lecture
def test_the_title_slide_folds_its_imports(path):
    setup = cell_of(read_notebook(path), "setup")
    assert setup["metadata"]["jupyter"]["source_hidden"]
    assert halves(setup["source"].partition("\n")[0])  # the line that stays in sight


@each_lecture
def test_each_language_has_its_own_line_except_in_headings_and_tables(path):
    texts = [c["source"] for c in read_notebook(path)["cells"] if c["cell_type"] == "markdown"]
    lines = re.split("\n|<br>", "\n".join(texts))
    assert not [line for line in lines if line[:1] not in "#|" and halves(line)]


def test_the_moves_to_repeat_stand_above_the_game():
    notebook = read_notebook(REPO / "notebooks/lecture_4_strategy.ipynb")
    found, above = (cell_of(notebook, name)["outputs"][0] for name in ("hardest", "play-code"))
    assert above == found
    assert above["text"][0].startswith("Level 2")


def test_the_picture_of_a_match_that_has_not_begun_has_no_empty_chart(monkeypatch):
    charts = []
    monkeypatch.setattr(Drawing, "frame", lambda _, *axes: charts.append(axes))
    picture = panels.rpsls(rpsls.choice_result, rpsls.random_computer_choice).still()
    assert not charts
    stored = cell_of(read_notebook(REPO / "notebooks/lecture_3_modular.ipynb"), "play-code")
    size = slice(16, 24)  # of a PNG's bytes. With the chart it was wider.
    assert b64decode(stored["outputs"][0]["data"]["image/png"])[size] == picture[size]


def test_the_search_finds_the_shortest_win():
    def hero():
        return Cast(Player, Boss, TA).veteran("S", 4, Weapon("W", 25), Armor("A", 18))

    def wins(plan):
        return (
            fight(hero(), Boss(), strategies.in_order(plan), turn_limit=2 * len(plan))["outcome"]
            == "won"
        )

    plan = strategies.quickest_win(hero(), Boss())
    assert wins(plan)
    assert not any(map(wins, product(PLAYER_ACTIONS, repeat=len(plan) - 1)))


def test_the_start_page_links_to_files_that_exist():
    links = re.findall(
        r"\]\((.*?)\)", read_notebook(REPO / "notebooks/start.ipynb")["cells"][0]["source"]
    )
    assert {path.name for path in LECTURES} < set(links)
    assert all((REPO / "notebooks" / link).exists() for link in links)
