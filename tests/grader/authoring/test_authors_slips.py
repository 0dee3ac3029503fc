"""What an author gets wrong stops the build, and what they edit is never lost."""

import json

import nbformat
import pytest

from arena_grader.authoring.building.misspellings import refuse_misspellings
from arena_grader.authoring.building.promised_points import refuse_wrong_points
from arena_grader.authoring.building.vetting import exact_floats
from arena_grader.course import ArenaError
from arena_grader.course.packages import imported_packages
from arena_grader.grading.planning import ModelFails
from helpers import arena, cell_of, copy_course, edit_source, source_notebook
from lambda_arena.engine.read.reading import Cell
from lambda_arena.engine.read.template import Slot, Template


@pytest.fixture(scope="module")
def with_crits(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("crits"))
    arena("new", "crits", "--course", course.root)
    (course.source / "crits" / "data.txt").write_text("given")
    arena("build", "crits", "--course", course.root)
    return course


@pytest.fixture
def crits(with_crits, tmp_path):
    return copy_course(with_crits, tmp_path)


def build(course, *words, **options):
    return arena("build", "crits", *words, "--course", course.root, **options)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (
            "for h in ['wordng']: test.equal(1, 1, h)",
            "no hint named 'wordng': did you mean 'wording'?",
        ),
        ("assert 1, 'off-by-one'", "no hint named 'off-by-one': add it to hints.toml"),
        ("assert critical, f'Not {critcal}.'", "message uses 'critcal', which is not defined"),
        ("test.equal(1, 1, ('one', 'two', 'three'))", "a hint is a name, a sentence or"),
        ("test.about(5, 5, chance=1, hint='wording')", "a chance between 0 and 1"),
        ("test.pin(type('Die', (), {}), roll=6)", "one object, not the class Die"),
    ],
)
def test_a_slip_in_a_hidden_check(crits, line, complaint):
    last = "    test.equal(critical, [141"
    edit_source(
        crits, "crits", "is_critical-later", lambda s: s.replace(last, f"    {line}\n{last}")
    )
    said = build(crits, fails=True)
    assert "cell is_critical-later" in said
    assert complaint in said


def test_a_hints_file_that_cannot_be_read(crits):
    (crits.source / "crits" / "hints.toml").write_text('late.english = "x"')
    assert "hints.toml: write the hint late as late.en" in build(crits, fails=True)


@pytest.mark.parametrize(
    ("cell", "was", "now", "complaint"),
    [
        ("title", "**150 points", "**140 points", "the whole problem 140 points, .* give 150"),
        ("title", "满分 150", "满分 100", "the whole problem 100"),
        ("player-rules", "| 35 |", "| 30 |", "Player.add_experience 30 points, .* give 35"),
        ("about-use_potion", "· 20 分", "· 25 分", "Player.use_potion 25"),
        ("boss-rules", "(50 points)", "(40 points)", "Boss.choose_action 40"),
        ("progress", "()", "({'Player.get_attack': 10})", "Player.get_attack 10"),
    ],
)
def test_points_in_words_are_those_of_the_cells(cell, was, now, complaint):
    notebook = source_notebook("player_boss")
    cell_of(notebook, "predict")["source"] += "\n`spend_gold` earns a player 3 points, in 5 分钟."
    refuse_wrong_points("it", {"it": notebook})
    cell_of(notebook, cell)["source"] = cell_of(notebook, cell)["source"].replace(was, now)
    with pytest.raises(ArenaError, match=f"cell {cell}: it gives {complaint}"):
        refuse_wrong_points("it", {"it": notebook})


def test_edits_to_built_files_are_named_and_kept(crits):
    hints = crits.source / "crits/lambda_arena/checks/hints.toml"
    hints.write_text(hints.read_text("utf-8") + "# mine\n", "utf-8")
    (crits.release / "crits/README.md").write_text("mine")
    said = build(crits, fails=True)
    assert str(hints) in said and "source/crits/hints.toml" in said
    assert "kept copies in" in build(crits, "--force")
    copies = [path for path in (crits.private / "replaced").rglob("*") if path.is_file()]
    assert sorted(path.name for path in copies) == ["README.md", "hints.toml"]
    assert all("mine" in path.read_text("utf-8") for path in copies)


def test_a_file_that_becomes_hidden_leaves_the_release(crits):
    (crits.source / "crits/hidden").mkdir()
    (crits.source / "crits/data.txt").rename(crits.source / "crits/hidden/data.txt")
    assert "kept copies" not in build(crits)
    assert not list(crits.release.rglob("data.txt"))
    assert "data.txt" not in json.dumps(
        [p.read_text("utf-8") for p in crits.release.rglob("*.json")]
    )


@pytest.mark.parametrize(
    ("call", "is_named"),
    [
        ("equal(f(), [0.15])", True),
        ("equal(f(), 1 / 3)", True),
        ("equal(f(0.1), 2.5)", False),
        ("close(f(), 0.15)", False),
    ],
)
def test_a_float_that_is_compared_exactly(call, is_named):
    source = f"@check('f')\ndef it(test):\n    test.{call}"
    cell = nbformat.v4.new_code_cell(source, metadata={"nbgrader": {"grade_id": "mean"}})
    assert list(exact_floats([cell])) == ["mean"] * is_named


def test_the_packages_that_a_problem_needs(tmp_path):
    source = "%matplotlib inline\nimport os, psutil, absent\ndef f():\n    import pandas.api as pd"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbformat.write(notebook, tmp_path / "it.ipynb")
    (tmp_path / "psutil.py").write_text("from dateutil import tz")
    assert imported_packages(tmp_path) == ["pandas", "python-dateutil"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("def it(test): ...", "it never runs"),
        ("assert (average(), 'No.')", "always true"),
        ("if not average(): print(averge())", "did you mean 'average'"),
        ("@check('avrage')\ndef it(test): ...", "did you mean 'average'"),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_slip_that_the_model_answer_never_meets(source, complaint):
    def vet(test):
        cell = Cell("code", test, metadata={"nbgrader": {"grade": True, "grade_id": "t"}})
        given = "def average(): ..."
        refuse_misspellings(
            Template("it", [Slot(Cell("code", given), given), Slot(cell, test)], {})
        )

    vet("def shared(test): ...\n@check('Part one')\ndef it(test): shared(test)")
    with pytest.raises(ModelFails, match=f"cell t: .*{complaint}"):
        vet(source)


def test_a_mistyped_solution_marker(crits):
    edit_source(crits, "crits", "is_critical", lambda s: s.replace("BEGIN SOLUTION", "BEGIN"))
    assert "cell is_critical: its solution ends, but never begins" in build(crits, fails=True)
