"""Make course.tar.xz and export.csv: a synthetic class, as the released commit a8f84be left it.

It is format 1's class, with a withdrawn grade, a group, a regrade request and an edited problem.
Run this with the Python of an environment in which that commit is installed.
"""

import json
import lzma
import runpy
import tarfile
import tempfile
from pathlib import Path

from arena_grader import api

HERE = Path(__file__).resolve().parent
FORMAT_1 = runpy.run_path(str(HERE.parent / "1" / "make.py"))
arena, notebook, write = (FORMAT_1[name] for name in ("arena", "notebook", "write"))

# In place of a hidden check of `heal`: its expected value is worked out, not written out.
EDITED_CHECK = """\
@lambda_arena.check("Character.heal")
def small_heals_add_up(test):
    hero = Character("Cleric", 87, 9, 6)
    hero.current_hp = 11
    amounts = [37, 0, 1]
    test.equal(sum(map(hero.heal, amounts)), sum(amounts), "heal-sum")
### END HIDDEN TESTS"""


def edit_problem(course):
    path = course.source / "character" / "character.ipynb"
    content = json.loads(path.read_bytes())
    cell = next(cell for cell in content["cells"] if cell["id"] == "heal-restores")
    visible, marker, _ = "".join(cell["source"]).partition("### BEGIN HIDDEN TESTS\n")
    cell["source"] = visible + marker + EDITED_CHECK
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False), "utf-8")


def carry_on(course):
    write(course.root / "groups.csv", "id,group\ns5,Team A\ns7,Team A\n")
    write(course.root / "more.csv", "id,name\ns7,Synthetic Seven\n")
    write(course.root / "team/Team A/rpsls.ipynb", notebook(course, "rpsls", "wrong"))
    arena(course, "roster", "more.csv")
    arena(course, "collect", "rpsls", "team", "--groups", "groups.csv")
    arena(course, "grade")
    mark = ["--cell", "choice_result-five", "--mark", "12", "--comment", "Only the sign is wrong."]
    arena(course, "regrade", "rpsls", "--student", "s5", "--reason", "Nearly right", *mark)
    arena(course, "withdraw", "player_boss", "--student", "s1")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        course = api.init(Path(scratch) / "course")
        edit_problem(course)
        FORMAT_1["teach"](course)
        carry_on(course)
        (HERE / "export.csv").write_bytes(arena(course, "export").replace(b"\r\n", b"\n"))
        with tarfile.open(HERE / "course.tar.xz", "w:xz", preset=9 | lzma.PRESET_EXTREME) as tar:
            tar.add(course.root, "course", filter=FORMAT_1["anonymous"])
