"""Where else students work: with Colab's ipywidgets, without matplotlib, on an older Python."""

import ast
import os
import subprocess
import sys

import pytest

from helpers import REPO

pytestmark = pytest.mark.slow

LIBRARY = REPO / "lib"
# Plays each panel in a real kernel, and says what the front end was sent.
PLAY = """
import sys
{prelude}
import ipywidgets
from lambda_arena import panels
from lambda_arena.reference import rpsls
from lambda_arena.reference.enemies import TA, Character
from lambda_arena.reference.player_boss import Boss, Player

assert ipywidgets.__version__.startswith("{version}."), ipywidgets.__version__
for panel, moves in [
    (panels.duel(Character), "magic undo attack"),
    (panels.arena(Player, Boss, TA), "attack restart attack"),
    (panels.campaign(Player, Boss, TA), "buy-Pencil next_fight attack"),
    (panels.rpsls(rpsls.choice_result, rpsls.random_computer_choice), "rock paper"),
]:
    display(panel)
    opening = panel.stage.value
    for move in moves.split():
        panel.buttons[move].click()
    assert panel.stage.value != opening
    panel.buttons["language"].click()
    assert not panel.message.value, panel.message.value
    assert bytes(panel.picture.value).startswith(b"<svg")
display(panels.hand_in())
panels.replay(Character=Character)._repr_html_()
"""


def outputs_of(code, *path):
    from jupyter_client.manager import run_kernel

    messages = []
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([*path, os.environ["PYTHONPATH"]])}
    with run_kernel(env=environment) as kernel:
        kernel.execute_interactive(code, output_hook=messages.append, timeout=120)
    return [(message["msg_type"], message["content"]) for message in messages]


@pytest.mark.parametrize(("version", "prelude"), [(7, ""), (8, "sys.modules['matplotlib'] = None")])
def test_every_panel_plays(tmp_path, version, prelude):
    if version == 7:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path]
        subprocess.run([*pip, "ipywidgets==7.7.1", "ipython-genutils==0.2.0"], check=True)
    sent = outputs_of(PLAY.format(version=version, prelude=prelude), str(tmp_path))
    assert not [content for kind, content in sent if kind in ("error", "stream")]
    opened = {content["comm_id"] for kind, content in sent if kind == "comm_open"}
    views = [
        content["data"]["application/vnd.jupyter.widget-view+json"]["model_id"]
        for kind, content in sent
        if kind == "display_data" and "text/plain" in content["data"]
    ]
    assert len(opened.intersection(views)) == 5


def test_an_older_python_is_told_before_anything_else_is_read():
    for name in ("__init__.py", "python_version.py"):
        ast.parse((LIBRARY / "lambda_arena" / name).read_bytes(), feature_version=(3, 6))
    code = """
import sys
sys.version_info, sys.version, sys.modules["tomllib"] = (3, 10, 12), "3.10.12 (main)", None
import lambda_arena
"""
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True)
    english, chinese = done.stderr.decode().splitlines()
    assert "needs Python 3.11 or newer, but this is Python 3.10.12" in english
    assert "需要 Python 3.11" in chinese
