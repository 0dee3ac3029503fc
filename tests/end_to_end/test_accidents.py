"""One batch with every accident in it: each gets its right grade, and none stops another."""

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from accidents import ACCIDENTS, code, files_for, insert_after
from arena_grader.course.synthetic import Answer, solve
from arena_grader.formats.files import read_files, write_files
from helpers import arena, copy_course, exported, score, submit

QUICK_LIMITS = ("c.Arena.cpu_seconds = 1.5", "c.Arena.wall_seconds = 12")
IN_A_KERNEL = [
    "untouched_layout",
    "writes_to_stderr",
    "crash_below_the_class",
    "endless_inside_c",
    "exit_in_a_method",
    "syntax_error_in_the_class",
    "own_module_beside_it",
    "imports_the_reference",
]


def grade_accidents(built, folder, names, *flags):
    course = copy_course(built, folder, *QUICK_LIMITS)
    right = solve(course, "character")
    for name in names:
        write_files(course.submitted / name / "character", files_for(name, right))
    before = read_files(course.submitted)
    summary = arena("grade", "--course", course.root, *flags)
    assert read_files(course.submitted) == before
    return course, exported(course, "character"), summary


@pytest.fixture(scope="module")
def batch(built, tmp_path_factory):
    return grade_accidents(built, tmp_path_factory.mktemp("accidents"), ACCIDENTS)


@pytest.mark.parametrize("name", ACCIDENTS)
def test_the_grade(batch, name):
    course, rows, summary = batch
    _, points, status, note = ACCIDENTS[name]
    assert (score(rows[name]), rows[name]["status"]) == (points, status), rows[name]["notes"]
    assert note in rows[name]["notes"]
    assert status != "ungradable" or f"{name} (ungradable)" in summary
    notebook = nbformat.read(course.autograded / name / "character" / "character.ipynb", 4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)


@pytest.mark.thorough
def test_real_kernels_agree(built, tmp_path):
    _, rows, _ = grade_accidents(built, tmp_path, IN_A_KERNEL, "--kernel")
    for name in IN_A_KERNEL:
        assert (score(rows[name]), rows[name]["status"]) == ACCIDENTS[name][1:3], name


def test_accidents_with_functions(course):
    backwards = Answer(
        "choice_to_number", "return [number_to_choice(n) for n in range(5)].index(choice)"
    )
    submit(course, "calls-a-later-answer", "rpsls", solve(course, "rpsls", [backwards]))
    spoilt = solve(course, "rpsls")
    insert_after(
        spoilt, "random_computer_choice", code("from random import random\nprint = 'hello'")
    )
    submit(course, "spoilt", "rpsls", spoilt)
    arena("grade", "--course", course.root)
    assert {(score(row), row["status"]) for row in exported(course, "rpsls").values()} == {
        (100, "repaired")
    }
