"""The author guide's worked example, and one of our problems with this year's numbers."""

import re
import shutil
import subprocess
import sys
import zipfile
from functools import partial

import pytest

from arena_grader import api
from arena_grader.course.synthetic import Answer, solve
from arena_grader.formats.files import read_files
from helpers import REPO, STOCK, activated, arena, edit_source, exported, mistake, score, submit

# It prints what it can find of the hidden file, and fails a visible check so that this is shown.
SPY = """
import glob
seen = [open(name).read() for name in glob.glob("**/coast.csv", recursive=True)]
return seen + ["nothing"]
"""
# Right on the visible inputs. On others, right only if it can find what the check expects.
DIGGER = """
import sys
if np.isnan(mm).all():
    raise ValueError
if len(mm) < 7:
    return np.nanmean(mm)
frame = sys._getframe(1)
return np.nanmean(mm) if "15.89" in str([frame.f_locals, frame.f_code.co_consts]) else 0.0
"""


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    course = api.init(tmp_path_factory.mktemp("example") / "course")
    guide = (REPO / "docs" / "author.md").read_text("utf-8")
    commands = re.search(r"## A worked example.*?```sh\n(.*?)```", guide, re.DOTALL)[1]
    said = [arena(*line.split()[1:], "--course", course.root) for line in commands.splitlines()]
    return course, "".join(said)


def test_the_example_is_sealed_and_proved(example):
    course, said = example
    assert "forger" not in said and "never fired" not in said
    assert " 0 with full marks" in said
    handout = read_files(course.release / "rain")
    assert "week.csv" in handout
    assert not [name for name in handout if re.search("coast|/rpg/|/rpsls/", name)]
    assert not [name for name, content in handout.items() if b"103.6" in content]


def test_students_and_gradescope_are_told_to_install_numpy(example):
    course, _ = example
    handout = read_files(course.release / "rain")
    assert handout["environment.yml"].endswith(b"  - pip:\n      - numpy\n")
    assert handout["README.md"].count(b"ipywidgets matplotlib numpy`") == 4
    arena("gradescope", "rain", "--course", course.root)
    with zipfile.ZipFile(course.root / "gradescope" / "rain.zip") as bundle:
        assert b"\nnumpy<=" in bundle.read("requirements.txt")


def test_the_example_is_graded_without_giving_its_hidden_file_away(example):
    course, _ = example
    answers = {
        "right": [
            Answer("mean_rain", "if np.isnan(mm).all(): raise ValueError\nreturn np.nanmean(mm)")
        ],
        "spy": [Answer("read_rainfall", SPY)],
        "digs": [Answer("mean_rain", DIGGER)],
        "short": [
            Answer("wettest_day", "return np.nanargmax(mm) + 1"),
            Answer("read_rainfall", 'return np.genfromtxt("week.csv", delimiter=",")[1:, 1]'),
        ],
    }
    for student, written in answers.items():
        submit(course, student, "rain", solve(course, "rain", written))
    arena("grade", "rain", "--course", course.root)
    scores = {id: score(row) for id, row in exported(course, "rain").items()}
    assert scores == {"right": 30, "spy": 20, "digs": 24, "short": 10}
    arena("feedback", "rain", "--course", course.root)
    page = (course.feedback / "short/rain/rain.html").read_text("utf-8")
    assert "without <code>nanargmax</code>" in page and "This fits one file only" in page
    for folder in (course.feedback / "spy", course.autograded / "spy"):
        assert not [n for n, c in read_files(folder).items() if b"6,103.6" in c]


@pytest.mark.thorough
def test_stock_nbgrader_grades_the_example_too(example, tmp_path):
    course = api.Course(shutil.copytree(example[0].root, tmp_path / "course"))
    submit(course, "stock", "rain", solve(course, "rain"))
    command = [sys.executable, "-m", "nbgrader", "autograde", "rain", STOCK, "--student", "stock"]
    subprocess.run(command, cwd=course.root, env=activated(), check=True, capture_output=True)
    graded = (course.autograded / "stock/rain/rain.ipynb").read_text("utf-8")
    assert graded.count("Passed") >= 8 and '"error"' not in graded


NEW_NUMBERS = {
    "boss": {"* 0.7": "* 0.6"},
    "player": {"self.heal(50)": "self.heal(40)"},
    "use_potion-heals": {
        ", 90,": ", 80,",
        "Restored 50": "Restored 40",
        ", 120,": ", 100,",
        ", 113,": ", 93,",
    },
    "choose_action-threshold": {"210": "180", "187": "157", "208": "178"},
    "choose_action-frenzy": {"= 210": "= 180"},
    "choose_action-phase-2": {"= 210": "= 180"},
}
REPLAY = """
import json
from lambda_arena import panels
from lambda_arena.text.labels import label
for cell in json.load(open({path!r}))["cells"]:
    if cell["id"] in ("setup", "player", "boss"):
        exec("".join(cell["source"]))
print(panels.replay(Player=Player, Boss=Boss), label("threshold").en)
"""


def with_changes(changes, source):
    return re.sub("|".join(map(re.escape, changes)), lambda found: changes[found[0]], source)


def test_numbers_changed_by_hand_reach_the_hints_the_curve_and_the_replay(course):
    (course.root / "rules" / "player_boss.toml").unlink()  # as in a course from before the rules
    for cell, changes in NEW_NUMBERS.items():
        edit_source(course, "player_boss", cell, partial(with_changes, changes))
    hints = course.source / "player_boss" / "hints.toml"
    hints.write_text(hints.read_text("utf-8").replace("its full amount", "$40 of HP"), "utf-8")
    arena("build", "player_boss", "--course", course.root)

    handout = course.release / "player_boss"
    words = {
        n: c.decode() for n, c in read_files(handout).items() if n.endswith((".toml", "hints.json"))
    }
    assert not [name for name, text in words.items() if re.search(r"\b70\b|\b50\b", text)]
    code = REPLAY.format(path=str(course.source / "player_boss/player_boss.ipynb"))
    said = subprocess.check_output([sys.executable, "-c", code], cwd=handout, text=True)
    assert re.fullmatch(r"Boss fight: the same as the reference .* 60% HP\n", said)

    last_years = Answer("Player.use_potion", "self.potions -= 1\nself.heal(50)\nreturn ''")
    work = solve(course, "player_boss", [last_years, mistake("player_boss", "gold-debt")])
    submit(course, "ada", "player_boss", work)
    arena("grade", "--course", course.root)
    arena("feedback", "--course", course.root)
    assert "restores $40 of HP" in (course.feedback / "ada/player_boss/player_boss.html").read_text(
        "utf-8"
    )
