"""Every mistyped answer in the catalogue, graded in one batch."""

import tomllib

import pytest

from accidents import BLANK, answer, code
from arena_grader.course.synthetic import solve
from helpers import POINTS, REPO, arena, copy_course, exported, read_notebook, score, submit

MISTYPED = tomllib.loads((REPO / "catalogue/mistyped.toml").read_text(encoding="utf-8"))
ALSO_PASTED = ["full-width-comma", "tab", "given-class-line", "class-without-its-capital"]
HANDED_IN = [(name, form) for name in MISTYPED for form in ("notebook", "script")]
HANDED_IN += [(name, "pasted") for name in ALSO_PASTED]


def answer_cells(notebook):
    return [c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]


def mistyped(course, name):
    notebook = solve(course, MISTYPED[name]["assignment"])
    for right, typed in MISTYPED[name]["edits"]:
        (cell,) = [cell for cell in answer_cells(notebook) if right in cell["source"]]
        cell["source"] = cell["source"].replace(right, typed)
    return notebook


@pytest.fixture(scope="module")
def batch(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("mistyped"))
    for name, form in HANDED_IN:
        work, file = mistyped(course, name), None
        if form == "script":
            work, file = "\n\n".join(c["source"] for c in answer_cells(work)).encode(), "mine.py"
        elif form == "pasted":
            work["cells"].append(code(answer(work)["source"]))
            answer(work)["source"] = BLANK["source"]
        submit(course, f"{name}-{form}", MISTYPED[name]["assignment"], work, file)
    arena("grade", "--course", course.root)
    return course, {assignment: exported(course, assignment) for assignment in POINTS}


@pytest.mark.parametrize(("name", "form"), HANDED_IN)
def test_a_slip_costs_its_own_method_at_most_and_is_explained(batch, name, form):
    expected = MISTYPED[name]
    row = batch[1][expected["assignment"]][f"{name}-{form}"]
    assert score(row) == expected["score"], row["notes"]
    assert expected["says"] in row["notes"]
    assert "No answer" not in row["notes"]


def test_the_notes_name_the_place_and_the_graded_notebook_is_as_typed(batch):
    course, rows = batch
    notebook = mistyped(course, "full-width-comma")
    typed = answer(notebook)["source"]
    line = typed[: typed.index("amount，")].count("\n") + 1
    for form, place in [
        ("notebook", f"cell {notebook['cells'].index(answer(notebook)) + 1} (character)"),
        ("pasted", f"cell {len(notebook['cells']) + 1}"),
        ("script", "mine.py"),
    ]:
        student = f"full-width-comma-{form}"
        assert f"In {place}: Line {line}, character 30," in rows["character"][student]["notes"]
        graded = read_notebook(course.autograded / student / "character/character.ipynb")
        assert typed in [cell["source"] for cell in graded["cells"]]
