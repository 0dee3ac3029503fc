"""A course in which every rule has a random new value. ARENA_SEED=7 tries other values."""

import json
import os
import re
import subprocess
import sys
from random import Random

import pytest

from arena_grader import api
from arena_grader.authoring.rules.changing import Undoable, renumber
from arena_grader.authoring.upgrading import upgrade
from arena_grader.course.edits import content_digest
from arena_grader.course.kit import kit_files
from arena_grader.course.rewriting import sources_of
from arena_grader.course.rules import read_rules, with_derived, worked_out
from arena_grader.course.synthetic import solve
from helpers import (
    POINTS,
    REPO,
    arena,
    cell_of,
    copy_course,
    exported,
    read_notebook,
    score,
    source_notebook,
    submit,
)
from lambda_arena.text.setting import NUMBERS_FILE

pytestmark = [pytest.mark.slow, pytest.mark.thorough]

PROBLEMS = ("character", "player_boss")
# How the kit's numbers read, told without the help of the phrases that rewrite them.
OLD_NUMBERS = re.compile(
    r"(?<![\d.])(1\.5|0\.7|999|70%(?![)）]))(?!\d)|-5, -3|attack -5|攻击 -5|level \* 50\b|heal\(50\)"
    r"|up to 50\b|恢复 50 点|Restored 50 |\+40\b|DEF -20\b|300 HP|300 点|, 300,|\b210 (HP|of|/)"
)
RUN_NOTEBOOKS = """
import json, sys
for path in sys.argv[1:]:
    names = {"__name__": "__main__"}
    for cell in json.load(open(path, encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code" and not cell["metadata"].get("nbgrader", {}).get("grade"):
            if "lambda_arena.progress" not in (code := "".join(cell["source"])):
                exec(code, names)
"""


def draw(rng, rule):
    while True:
        is_whole = isinstance(rule.value, int)
        value = (rng.randint if is_whole else rng.uniform)(rule.min, rule.max)
        if (value := round(value, rng.randint(0, 2))) != rule.value and not rule.refusal(value):
            return value


def random_numbers(seed):
    """By problem. Each is drawn again until it meets its problem's needs, and all before it."""
    rng, rules = Random(seed), {name: read_rules(REPO, name) for name in PROBLEMS}
    while True:
        drawn = {name: {n: draw(rng, r) for n, r in rules[name].rules.items()} for name in rules}
        numbers = drawn["character"] | drawn["player_boss"]
        if all(
            worked_out(need, with_derived(each, numbers))
            for each in rules.values()
            for need in each.needs
        ):
            return drawn


def change(course, name, numbers):
    return arena("rules", name, *(f"{n}={v}" for n, v in numbers.items()), "--course", course.root)


def run(folder, code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def numbers():
    return random_numbers(int(os.environ.get("ARENA_SEED", 0)))


@pytest.fixture(scope="module")
def changed(built, tmp_path_factory, numbers):
    course = copy_course(built, tmp_path_factory.mktemp("numbers"))
    course.said = {name: change(course, name, numbers[name]) for name in reversed(PROBLEMS)}
    return course


def test_the_model_answer_gets_full_marks_and_last_years_does_not(changed, tmp_path):
    course = copy_course(changed, tmp_path)
    for name in PROBLEMS:
        submit(course, "new", name, solve(course, name))
        submit(course, "old", name, source_notebook(name))
    arena("grade", "--course", course.root)
    for name in PROBLEMS:
        scores = {student: score(row) for student, row in exported(course, name).items()}
        assert scores["old"] < scores["new"] == POINTS[name]
        foretold = f"{name}: the answer to the old numbers scores {scores['old']:g} of"
        assert foretold in changed.said[name]
    assert re.search("The campaign (can still be won|may be too hard)", changed.said["character"])


def test_no_old_number_is_left(changed):
    for name in kit_files():
        if name.startswith(("source/", "catalogue/", "notebooks/")):
            text = "\n".join(sources_of((changed.root / name).read_bytes()))
            assert not [line for line in text.split("\n") if OLD_NUMBERS.search(line)], name


def test_the_worked_examples_are_what_the_model_answer_gives(changed):
    examples = {
        "character": """
mage, goblin = names["Character"]("Mage", 80, 15, 5), names["Character"]("Goblin", 50, 8, 2)
print(f'>>`"{mage.magic_attack(goblin)}"`<br>Goblin HP `{goblin.current_hp}`')
""",
        "player_boss": """
import re
text = open(path, encoding="utf-8").read()
for hp, call in re.findall(r"\\| HP (\\d+) \\| `(.*?)`", text):
    player = names["Player"]("Student")
    player.current_hp = int(hp)
    print(f'>>`"{eval("player." + call)}"`<br>HP `{player.current_hp}`')
boss, player = names["Boss"](), names["Player"]("Student")
for hp in re.findall(r"\\| (\\d+) \\| `..Professor", text):
    boss.current_hp = int(hp)
    print(f'>>| {hp} | `"{boss.choose_action(player)}"` | `{player.current_hp}` |')
""",
    }
    for (name, code), count in zip(examples.items(), (1, 5), strict=True):
        folder = changed.source / name
        # In the handout, so that the classes that it is given are those that students get.
        said = run(changed.release / name, RUN_NOTEBOOKS + code, folder / f"{name}.ipynb")
        text = "\n".join(sources_of((changed.release / name / f"{name}.ipynb").read_bytes()))
        rows = re.findall("^>>(.*)", said, re.MULTILINE)
        assert len(rows) == count
        assert [row for row in rows if row not in text] == []


def test_the_lectures_run_with_the_new_numbers(changed, numbers):
    folder = changed.root / "notebooks"
    said = run(folder, RUN_NOTEBOOKS, "campaign.ipynb", *folder.glob("lecture_[124]*"))
    loss = min(int(15 * numbers["character"]["magic_factor"]) - 2, 50 - 13)
    assert f"Mage uses magic attack on Goblin for {loss} damage!" in said
    table = cell_of(read_notebook(folder / "lecture_2_inheritance.ipynb"), "machine")["source"]
    assert f"HP < {numbers['player_boss']['frenzy_percent']}%" in table


def test_no_audit_of_the_game_is_waived(changed):
    for name in PROBLEMS:
        recorded = json.loads((changed.release / name / "lambda_arena" / NUMBERS_FILE).read_bytes())
        assert recorded["waived_audits"] == []


def test_the_checks_are_still_proven(changed):
    for name in PROBLEMS:
        arena("prove", name, "--course", changed.root)


def test_an_upgrade_keeps_the_numbers_and_sees_no_edit(changed, tmp_path, monkeypatch):
    course, name, kit = (
        copy_course(changed, tmp_path),
        "source/character/character.ipynb",
        kit_files(),
    )
    before = (course.root / name).read_bytes()
    next_release = kit | {name: kit[name].replace(b"Problem 2.2", b"Problem 9")}
    monkeypatch.setattr(upgrade, "kit_files", lambda: next_release)
    monkeypatch.setattr(upgrade, "released_digests", lambda each: {content_digest(kit[each])})
    done = api.upgrade(course)
    assert (done.added, done.replaced, done.kept) == ([], [course.root / name], [])
    assert done.rebuilt == ["character"]
    expected = sources_of(before.replace(b"Problem 2.2", b"Problem 9"))
    assert sources_of((course.root / name).read_bytes()) == expected


def test_changing_back_restores_every_word(changed, tmp_path):
    course = copy_course(changed, tmp_path)
    renumber(course, {name: read_rules(REPO, name).numbers for name in PROBLEMS}, Undoable())
    for name, content in kit_files().items():
        assert sources_of((course.root / name).read_bytes()) == sources_of(content), name
