"""`arena rules`, `arena new --from` and `arena build --accept`, on a small problem of one's own."""

import re
import shutil

import pytest

from arena_grader import api
from arena_grader.course.rewriting import sources_of, with_sources
from arena_grader.course.synthetic import solve
from arena_grader.formats.files import read_files
from helpers import REPO, arena, copy_course, edit_source, exported, score, submit

pytestmark = pytest.mark.slow

GUIDE = (REPO / "docs/rules.md").read_text("utf-8")
TEXT = "A spell costs 12 mana for each level, so level 3 takes 36. You have 120 mana."
ANSWER = """def mana_for(level):
    ### BEGIN SOLUTION
    return level * 12
    ### END SOLUTION"""
CHECK = """@lambda_arena.check("mana_for")
def levels(test):
    test.equal(mana_for({0}), {1}, "Multiply.", {{{2}: "Do not square it."}})
    ### BEGIN HIDDEN TESTS
    for level, mana in [(1, 12), (11, 132)]:
        test.equal(mana_for(level), mana)
    ### END HIDDEN TESTS"""


@pytest.fixture(scope="module")
def with_spells(tmp_path_factory):
    course = api.init(tmp_path_factory.mktemp("spells") / "course")
    for name in course.assignments():
        shutil.rmtree(course.source / name)
    api.new_problem(course, "spells")
    cells = {
        "about-is_critical": TEXT,
        "is_critical": ANSWER,
        "is_critical-first": CHECK.format(2, 24, 4),
        "is_critical-later": CHECK.format(5, 60, 25),
    }
    for cell, source in cells.items():
        edit_source(course, "spells", cell, lambda _, source=source: source)
    (course.root / "rules/spells.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", GUIDE)[1])
    return course


@pytest.fixture
def course(with_spells, tmp_path):
    return copy_course(with_spells, tmp_path)


def run(course, command, **options):
    return arena(*command.split(), "--course", course.root, **options)


def text_of(course, name="spells"):
    return "\n".join(sources_of((course.source / name / f"{name}.ipynb").read_bytes()))


def edit(course, old, new):
    path = course.source / "spells/spells.ipynb"
    path.write_bytes(with_sources(path.read_bytes(), lambda text: text.replace(old, new)))


def written(course):
    return {name: each for name, each in read_files(course.root).items() if name[0] != "."}


def test_the_guides_example_changes_the_text_the_answer_and_the_checks(course):
    assert "cost = 12  mana for each level" in run(course, "rules")
    said = run(course, "rules spells cost = 5")
    assert "the answer to the old numbers scores 0 of 10" in said
    assert "lost its point in is_critical-later: mana_for(5) is 25" in said
    assert "lost its point in is_critical-first" not in said
    for words in ("costs 5 mana", "takes 15. You have 120", "level * 5", "[(1, 5), (11, 55)]"):
        assert words in text_of(course)
    assert "costs 5 mana" in (course.release / "spells/spells.ipynb").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("spells cost=-1", "must be at least 1 and at most 99, not -1"),
        ("spells cost=many", "must be a number, not many"),
        ("spells cost=1.5", "must be a whole number"),
        ("spells price=3", "no rule 'price': it has cost"),
        ("spells cost", "write each rule as name=value"),
        ("spells cost=3 cost=4", "two values"),
        ("cost=3", "name the problem first"),
    ],
)
def test_a_senseless_value_is_refused(with_spells, words, complaint):
    before = written(with_spells)
    assert complaint in run(with_spells, f"rules {words}", fails=True)
    assert written(with_spells) == before


@pytest.mark.parametrize("command", ["rules spells", "new resit --from spells"])
@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("costs 12 mana", "uses 12 mana", "no longer says 'costs 12 mana'.*rules/spells.toml"),
        ("    ### END HIDDEN", "    assert mana_for(1) < 13\n    ### END HIDDEN", "levels"),
    ],
)
def test_a_step_that_fails_changes_nothing(course, command, old, new, complaint):
    edit(course, old, new)
    before = written(course)
    assert re.search(
        f"{complaint}.*Nothing was changed", run(course, f"{command} cost=15", fails=True)
    )
    assert written(course) == before


def test_work_that_was_handed_in_needs_a_variant_or_force(course):
    api.build(course)
    submit(course, "ada", "spells", solve(course, "spells"))
    assert "has 1 submission" in run(course, "rules spells cost=15", fails=True)
    run(course, "new resit --from spells cost=15")
    assert "costs 12 mana" in text_of(course)
    assert "hand in `resit.ipynb`" in text_of(course, "resit")
    submit(course, "ada", "resit", solve(course, "spells"))
    submit(course, "bo", "resit", solve(course, "resit"))
    run(course, "grade resit")
    assert {n: score(row) for n, row in exported(course, "resit").items()} == {"ada": 0, "bo": 10}
    run(course, "rules spells cost=20 --force")
    assert "costs 20 mana" in text_of(course)


def test_a_course_from_before_the_rules_is_told_to_upgrade(tmp_path):
    course = api.init(tmp_path / "course")
    shutil.rmtree(course.root / "rules")
    assert "arena upgrade" in run(course, "rules character magic_factor=2", fails=True)
    assert "rules/rpsls.toml would declare them" in run(course, "rules")


@pytest.mark.parametrize("flag", ["", "--accept"])
def test_a_number_changed_by_hand_stops_the_build_before_any_value_is_accepted(course, flag):
    edit(course, "level * 12", "level * 15")
    before = written(course)
    assert "arena rules spells cost=15" in run(course, f"build {flag}", fails=True)
    assert written(course) == before


def test_the_build_names_each_failed_check_and_accepts_the_answers_values(course):
    right = text_of(course)
    edit(course, "mana_for(2), 24,", "mana_for(2), ...,")
    edit(course, "(11, 132)", "(11, 0)")
    edit(course, "    ### BEGIN HIDDEN", "    test.equal(mana_for(7))\n    ### BEGIN HIDDEN")
    with pytest.raises(api.ArenaError, match="--accept") as refusal:
        api.build(course)
    assert [each.reason for each in refusal.value.failures if each.cell == "is_critical-first"] == [
        "mana_for(2) is 24, and no value is expected yet",
        "mana_for(7) is 84, and no value is expected yet",
        "mana_for(level) is 132, not 0",
    ]
    assert "+ test.equal(mana_for(7), 84)" in run(course, "build --accept")
    assert text_of(course).replace("    test.equal(mana_for(7), 84)\n", "") == right
