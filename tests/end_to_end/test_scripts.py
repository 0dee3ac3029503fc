"""Work that is handed in as a .py file."""

import re
import shutil
import subprocess
import sys

import pytest

from arena_grader.course.synthetic import Answer, solve, unfinished
from helpers import POINTS, REPO, arena, exported, read_notebook, score, submit, thorough

GAME_LOOP = """
while True:
    choice = input("Your weapon? 请出招：")
    choice_result(choice, random_computer_choice())
"""
GIVEN = (
    (REPO / "lib/lambda_arena/rpg/items.py").read_text()
    + """
class Enemy(Character):
    def __init__(self, name, max_hp, attack, defense, exp_reward, gold_reward):
        super().__init__(name, max_hp, attack, defense)
"""
)


def answer_cells(notebook):
    return [
        cell["source"]
        for cell in notebook["cells"]
        if cell["metadata"].get("nbgrader", {}).get("solution")
    ]


def code(course, assignment, *answers):
    return "\n\n".join(answer_cells(solve(course, assignment, answers))) + "\n"


def grades(course, assignment):
    arena("grade", "--course", course.root)
    return {id: (score(row), row["status"]) for id, row in exported(course, assignment).items()}


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), thorough("gbk", "\r"), thorough("utf-16", "\n")],
)
def test_one_file_with_every_problem_its_own_classes_and_a_game_loop(course, encoding, line_end):
    program = (
        "import random\nHUMAN_SCORE = COMPUTER_SCORE = 0\n" + code(course, "rpsls") + GAME_LOOP
    )
    program += (
        code(course, "character", unfinished("Character.heal"))
        + GIVEN
        + code(course, "player_boss")
    )
    for assignment in POINTS:
        submit(
            course,
            "ada",
            assignment,
            program.replace("\n", line_end).encode(encoding),
            "deep/main.py",
        )
    expected = {"character": 85, "player_boss": 150, "rpsls": 100}
    assert {name: grades(course, name)["ada"] for name in POINTS} == {
        n: (s, "graded") for n, s in expected.items()
    }


def test_classes_in_several_files_and_a_helper_on_their_own_character(course):
    player, boss = answer_cells(solve(course, "player_boss"))
    submit(
        course,
        "split",
        "player_boss",
        f"from base import Character\n{player}".encode(),
        "player.py",
    )
    submit(course, "split", "player_boss", f"from base import Enemy\n{boss}".encode(), "boss.py")
    uses_helper = Answer("Player.spend_gold", "return self.pay(amount)")
    helper = "    def pay(self, n):\n        ok = n <= self.gold\n"
    helper += "        self.gold -= n * ok\n        return ok\n"
    program = code(course, "character") + helper + GIVEN + code(course, "player_boss", uses_helper)
    program = re.sub(r"from lambda_arena\.reference.*", "", program)
    submit(course, "helper", "player_boss", program.encode(), "hw.py")
    assert grades(course, "player_boss") == {"split": (150, "graded"), "helper": (150, "graded")}


def test_the_starter_checks_itself_and_is_graded_beside_the_blank_notebook(course, tmp_path):
    shutil.unpack_archive(course.release / "rpsls.zip", tmp_path)
    starter = tmp_path / "rpsls" / "rpsls.py"

    def run():
        return subprocess.run([sys.executable, starter], capture_output=True, encoding="utf-8")

    assert "holds no answer yet" in run().stdout
    text = starter.read_text("utf-8")
    stubs = answer_cells(read_notebook(starter.with_suffix(".ipynb")))
    for stub, answer in zip(stubs, answer_cells(solve(course, "rpsls")), strict=True):
        text = text.replace(stub, answer)
    starter.write_text(text, "utf-8")
    assert run().returncode == 0
    shutil.copytree(starter.parent, course.submitted / "ada" / "rpsls")
    assert grades(course, "rpsls") == {"ada": (100, "graded")}


def test_a_syntax_error_is_named_and_costs_only_its_own_function(course):
    program = "import random\n" + code(course, "rpsls", Answer("number_to_choice", "return ["))
    submit(course, "ada", "rpsls", program.encode(), "game.py")
    assert grades(course, "rpsls") == {"ada": (85, "graded")}
    assert "syntax error" in exported(course, "rpsls")["ada"]["notes"]
