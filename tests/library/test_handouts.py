"""A handout holds what its notebook needs, and no other game."""

import json
import shutil
import subprocess
import sys

import pytest

from arena_grader.course.library import needed_files, write_grading_library
from helpers import POINTS, arena, read_notebook

# Runs the cells with the installed package out of reach, and presses two buttons of each panel.
SHELL = """
import json, os, sys
from importlib.machinery import PathFinder
from IPython.core.interactiveshell import InteractiveShell
sys.path[:] = [os.getcwd(), *(p for p in sys.path if not PathFinder.find_spec("lambda_arena", [p]))]
shell = InteractiveShell.instance()
for source in [*json.load(sys.stdin), "from lambda_arena import *"]:
    result = shell.run_cell(source)
    result.raise_error()
    panel = result.result
    if hasattr(panel, "buttons"):
        panel.buttons.get("next_fight", list(panel.buttons.values())[3]).click()
        panel.buttons["language"].click()
        assert panel.game is not None and not panel.message.value, panel.message.value
        print("played", panel.title)
    elif hasattr(panel, "report"):
        panel.button.click()
        print(panel.report.value)
"""


@pytest.mark.parametrize(
    ("name", "game", "panels"),
    [
        ("character", {"rpg"}, ["duel"]),
        ("player_boss", {"rpg", "reference"}, ["arena", "campaign"]),
        ("rpsls", {"rpsls"}, ["rpsls"]),
        ("mine", set(), []),
    ],
)
def test_an_unzipped_handout_runs_alone(built, tmp_path, name, game, panels):
    root = built.root
    if name not in POINTS:
        root = shutil.copytree(built.root, tmp_path / "course")
        arena("new", name, "--course", root)
        arena("build", name, "--course", root)
    shutil.unpack_archive(root / "release" / f"{name}.zip", tmp_path)
    folder = tmp_path / name
    shipped = {path.name for path in (folder / "lambda_arena").iterdir()}
    assert shipped & {"rpg", "rpsls", "reference"} == game

    notebook = read_notebook(folder / f"{name}.ipynb")
    models = read_notebook(root / "source" / name / f"{name}.ipynb")["cells"]
    for cell, model in zip(notebook["cells"], models, strict=True):
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = model["source"]
    (folder / f"{name}.ipynb").write_text(json.dumps(notebook))
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", SHELL],
        input=json.dumps([c["source"] for c in notebook["cells"] if c["cell_type"] == "code"]),
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    assert all(f"played {title}" in done.stdout for title in panels)
    points = POINTS.get(name, 10)
    assert f"\n{points} of {points} points" in done.stdout
    assert "Ready to hand in" in done.stdout


@pytest.mark.parametrize(
    ("cell", "needed", "spared"),
    [
        ("import lambda_arena\nlambda_arena.props.punchbag", "rpg/props.py", "rpsls/props.py"),
        ("import lambda_arena as la\nla.props.new_game", "rpsls/props.py", "rpg/__init__.py"),
        ("from lambda_arena.props import buffs_of", "rpg/props.py", "rpsls/props.py"),
        (
            "from lambda_arena import panels as p\np.duel(C)",
            "rpg/panels/fights.css",
            "rpsls/match.py",
        ),
        ("from lambda_arena.plots import weapon_wheel", "rpsls/names.toml", "rpg/__init__.py"),
        ("from lambda_arena import battle", "rpg/battle.py", "rpsls/match.py"),
        ("import lambda_arena.replay", "rpg/replay.json", "reference/__init__.py"),
        ("from lambda_arena import *", "rpg/items.py", "reference/__init__.py"),
        ("from lambda_arena import plots", "rpg/plots/hp.py", "reference/__init__.py"),
        ("from lambda_arena import props\ngetattr(props, x)", "rpsls/props.py", "rpg/battle.py"),
        ("from lambda_arena import check", "checks/hints.toml", "rpg/items.py"),
    ],
)
def test_old_paths_and_short_names_are_followed(cell, needed, spared):
    files = needed_files(cell.split("\n"))
    assert needed in files
    assert spared not in files


def test_an_earlier_copy_gives_its_data_and_answers_but_no_code_of_ours(tmp_path):
    earlier = {
        "checks/running.py": b"raise ImportError",
        "mine.py": b"from lambda_arena.supervision import EndlessLoop",
        "reference/__init__.py": b"WHOSE = 'theirs'",
        "text/language.json": b'"zh"',
    }
    write_grading_library(tmp_path / "lambda_arena", earlier)
    code = (
        "from lambda_arena import mine, reference, text\n"
        "print(reference.WHOSE, text.course_language(), mine.EndlessLoop.__module__)"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said == "theirs zh lambda_arena.guard.clock\n"
    assert not (tmp_path / "lambda_arena/reference/rpsls.py").exists()
