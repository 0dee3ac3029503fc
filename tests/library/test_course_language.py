"""A notebook in a course folder follows the course's config."""

import re

import pytest

from arena_grader.formats.files import read_files
from helpers import arena, copy_course
from lambda_arena import progress
from lambda_arena.checks import CheckFailed
from lambda_arena.text import Text, course_language


@pytest.fixture
def teach(tmp_path, monkeypatch):
    def configure(config):
        (tmp_path / "nbgrader_config.py").write_text(config)
        course_language.cache_clear()

    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    yield configure
    course_language.cache_clear()


def test_the_config_is_read_and_never_run(teach):
    teach('raise SystemExit\nc.Arena.language = "en"\nc.Arena.language = "zh"')
    assert course_language() == "zh"
    teach('# c.Arena.language = "zh"')
    assert course_language() == "both"
    teach('c.Arena.language = "Chinese"')
    with pytest.raises(ValueError, match="not 'Chinese'"):
        course_language()


@pytest.mark.parametrize(
    ("language", "report"),
    [
        ("en", "✗ Not right yet · f\n  Add up.\n  expected   a sum\n\n  hint: Why?"),
        ("zh", "✗ 还不对 · f\n  求和。\n  应为  总和\n\n  提示: Why?"),
    ],
)
def test_a_report_in_one_language_keeps_a_hint_that_has_only_the_other(teach, language, report):
    teach(f"c.Arena.language = {language!r}")
    facts = {"target": "f", "claim": "Add up. 求和。", "expected": "a sum · 总和", "hint": "Why?"}
    assert str(CheckFailed(facts)) == report
    assert Text("", "为何？").shown() == ["为何？"]


def test_the_progress_table(teach):
    for language, kept, gone in (("en", "points", "分"), ("zh", "分", "points")):
        teach(f"c.Arena.language = {language!r}")
        table = progress({"f": 10})
        for shown in (repr(table), table._repr_html_()):
            assert kept in shown
            assert gone not in shown


@pytest.mark.parametrize("flags", [[], ["--example"]])
def test_a_new_problem_in_an_english_course_holds_no_chinese(built, tmp_path, flags):
    course = copy_course(built, tmp_path, 'c.Arena.language = "en"')
    arena("new", "mine", *flags, "--course", course.root)
    for name, content in read_files(course.source / "mine").items():
        assert not re.search("[\u4e00-\u9fff]", content.decode()), name
