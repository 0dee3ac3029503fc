"""Right work beside a backup copy, or in an odd wrapper, gets full marks."""

import json
from copy import deepcopy
from itertools import product

import nbformat
from nbconvert import PythonExporter
from nbformat.v4 import new_notebook

from accidents import answer, code, dump
from arena_grader.course import Course
from arena_grader.course.synthetic import solve
from arena_grader.formats.files import write_files
from helpers import POINTS, arena, cell_of, exported, nbgrader, read_notebook, score, submit
from plain_course import cell

# For two answer cells of each problem, a piece of the model answer and a wrong one.
SPOILT = {
    "player_boss": {"player": ("gold -= amount", "gold -= 1"), "boss": ("0.7", "0.2")},
    "rpsls": {"choice_to_number": ('"spock": 3', '"spock": 4'), "choice_result": ("% 5", "% 3")},
}


def with_backup(notebook, name, spoil, labelled, below, backup_is_right):
    original = cell_of(notebook, name)
    backup = deepcopy(original) | {"id": f"{name}-copy"} if labelled else code(original["source"])
    wrong = original if backup_is_right else backup
    assert spoil[0] in wrong["source"]
    wrong["source"] = wrong["source"].replace(*spoil)
    notebook["cells"].insert(notebook["cells"].index(original) + below, backup)


def scores(course, assignment):
    return {student: score(row) for student, row in exported(course, assignment).items()}


def test_backups_cost_nothing_whichever_version_is_right(course):
    ways = list(product([False, True], repeat=3))
    for assignment, spoils in SPOILT.items():
        for number, (labelled, below, backup_is_right) in enumerate(ways):
            notebook = solve(course, assignment)
            first, second = spoils.items()
            with_backup(notebook, *first, labelled, below, backup_is_right)
            with_backup(notebook, *second, labelled, below, not backup_is_right)
            submit(course, f"s{number}", assignment, notebook)
    arena("grade", "--course", course.root)
    for assignment in SPOILT:
        assert list(scores(course, assignment).values()) == [POINTS[assignment]] * len(ways)


def test_exports_of_a_cell_that_starts_with_a_magic(course):
    scripts = {}
    for name, magics in {"time": "%%time", "both": "%%capture out\n%%time"}.items():
        notebook = solve(course, "character")
        answer(notebook)["source"] = f"{magics}\n{answer(notebook)['source']}"
        scripts[name] = PythonExporter().from_notebook_node(nbformat.from_dict(notebook))[0]
        assert "run_cell_magic" in scripts[name]
    right = answer(solve(course, "character"))["source"]
    commented = "".join(f"# {line}\n" for line in f"%%time\n{right}".split("\n"))
    scripts["colab"] = f"# Commented out IPython magic to ensure Python compatibility.\n{commented}"
    scripts["jupytext"] = f"# %%\n# %%time\n{right}\n\n# %%\n# !ls\n"
    scripts["vscode"] = f"# %%\n%%time\n{right}\n\n# %%\n!ls\n"
    for name, script in scripts.items():
        submit(course, name, "character", script.encode(), "character.py")
    arena("grade", "--course", course.root)
    assert scores(course, "character") == dict.fromkeys(scripts, 100)


def test_a_notebook_is_known_by_its_content_and_other_json_stays_data(course, tmp_path):
    right = solve(course, "character")
    script = answer(right)["source"].encode()
    blank = (course.release / "character/character.ipynb").read_bytes()
    data = {"save.json": b'{"cells": [{"alive": true}]}', "bad.json": b"{", "notes.txt": script}
    handed_in = {
        "alone": {"character.json": dump(right)},
        "text": {"hw.txt": dump(right).decode().encode("utf-16")},
        "beside-the-blank": {"character.ipynb": blank, "character.json": dump(right), **data},
        "data": {"character.py": script, "character.json": b'{"name": "Mage"}', **data},
        "cut-off": {"character.json": dump(right)[:9000]},
        "only-data": data,
    }
    for student, files in handed_in.items():
        write_files(course.submitted / student / "character", files)
        write_files(tmp_path / "download" / f"sent-{student}", files)
    arena("collect", "character", tmp_path / "download", "--course", course.root)
    arena("grade", "--course", course.root)
    rows = exported(course, "character")
    for student in handed_in:
        for row in (rows[student], rows[f"sent-{student}"]):
            assert score(row) == (None if student in ("cut-off", "only-data") else 100), student
    assert "cut off" in rows["cut-off"]["notes"]
    assert rows["data"]["notes"] == "The work was found in character.py."
    assert (course.submitted / "sent-alone/character/character.ipynb").exists()


def test_a_later_attempt_saved_as_json_replaces_the_earlier_and_data_does_not(course, tmp_path):
    right = solve(course, "character")
    wrong = deepcopy(right)
    answer(wrong)["source"] = answer(wrong)["source"].replace("1.5", "2")
    files = {
        "ada_1_10_character.ipynb": dump(wrong),
        "ada_1_11_character.json": dump(right),
        "bo_2_20_character.ipynb": dump(right),
        "bo_2_21_character.json": b'{"name": "Mage"}',
    }
    write_files(tmp_path / "canvas", files)
    arena("collect", "character", tmp_path / "canvas", "--course", course.root)
    arena("grade", "--course", course.root)
    assert scores(course, "character") == {"ada-1": 100, "bo-2": 100}


def test_async_answers_plain_statements_and_windows_line_ends(tmp_path):
    def solution(head, body):
        return f"{head}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"

    cells = [
        cell("given", "import asyncio\nLIMIT = 7"),
        cell("double", solution("async def double(x):", "return 2 * x"), solution=True),
        cell("doubles", "value = await double(LIMIT)\nassert value == 14", 2),
        cell("total", "### BEGIN SOLUTION\ntotal = 6\n### END SOLUTION", solution=True),
        cell(
            "sum",
            "assert total\n### BEGIN HIDDEN TESTS\nassert total == 6\n### END HIDDEN TESTS",
            1,
        ),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    for each in cells:
        each.source = each.source.replace("\n", "\r\n")
    source = json.dumps(new_notebook(cells=cells, metadata=kernel)).encode()
    config = f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n".encode()
    write_files(tmp_path, {"source/ps/ps.ipynb": source, "nbgrader_config.py": config})
    nbgrader("generate_assignment", "ps", cwd=tmp_path)
    course = Course(tmp_path)

    double = "async def double(x):\n    return x + x"
    notebook = read_notebook(course.release / "ps/ps.ipynb")
    cell_of(notebook, "double")["source"] = double
    cell_of(notebook, "total")["source"] = "total = 6"
    submit(course, "plain", "ps", notebook)
    submit(course, "script", "ps", f"{double}\n\ntotal = 6\n".encode(), "ps.py")
    for labelled, below, backup_is_right in product([False, True], repeat=3):
        backed_up = deepcopy(notebook)
        with_backup(backed_up, "total", ("6", "5"), labelled, below, backup_is_right)
        submit(course, f"backup-{labelled}-{below}-{backup_is_right}", "ps", backed_up)
    arena("grade", "--course", course.root)
    assert list(scores(course, "ps").values()) == [3] * 10
    assert exported(course, "ps")["plain"]["status"] == "graded"


def test_a_source_notebook_with_windows_line_ends_builds_and_grades(course):
    right = solve(course, "rpsls")
    path = course.source / "rpsls/rpsls.ipynb"
    notebook = read_notebook(path)
    for each in notebook["cells"]:
        each["source"] = each["source"].replace("\n", "\r\n")
    path.write_text(json.dumps(notebook))
    arena("build", "rpsls", "--course", course.root)
    submit(course, "earlier-handout", "rpsls", right)
    submit(course, "this-handout", "rpsls", solve(course, "rpsls"))
    arena("grade", "--course", course.root)
    assert [(score(r), r["status"]) for r in exported(course, "rpsls").values()] == [
        (100, "graded")
    ] * 2
