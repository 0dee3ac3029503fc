"""The lecturer's page."""

import ast
import re
from html import unescape

import pytest

import plain_course
from arena_grader.course.synthetic import Answer, solve
from arena_grader.gradebook import connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.reports.anonymising import Vocabulary, anonymised
from helpers import arena, configure, copy_course, mistake, sql, submit

SIGNED = """
def heal(self, amount, garcia: "Garcia" = 231880103):
    '''By Garcia'''
    global ZhangWei
    import garcia.tools as 王  # Garcia
    if amount:
        print("Garcia was here")
    try:
        zhangwei_result = max(self.max_hp, 王.garcia(garcia=b"Garcia"), 0.25)
    except ValueError as s231880103:
        self.garcia = f"{amount:Garcia} by 王小明", "Exhaustion", "Knight"
    return zhangwei_result
"""
RETOLD = """\
def heal(self, amount, name1: 'text1'=NUMBER1):
    global name2
    import name3 as name4
    if amount:
        pass
    try:
        name5 = max(self.max_hp, name4.name1(name1='text2'), 0.25)
    except ValueError as name6:
        self.name1 = (f'{amount:text1}text3', 'Exhaustion', 'text4')
    return name5"""


def report(course):
    arena("report", "--course", course.root)
    return (course.root / "reports" / "report.html").read_text("utf-8")


def words(html):
    return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]+>", "", html)).split())


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("report"), "c.Arena.language = 'en'")
    skipped = mistake("character", "buff-skipped")
    signed = Answer(skipped.target, f"'By Ada'\n# Ada wrote this\nprint('ada')\n{skipped.body}")
    for student in ("ada", "max"):
        submit(course, student, "character", solve(course, "character", [signed]))
    slips = {
        "bo": ("def __init__", "def _init_"),
        "cy": ("class Character:", "class character:"),
        "di": ("self.buffs = []", "self.di_buffs = []"),
    }
    for student, slip in slips.items():
        notebook = solve(course, "character")
        for cell in notebook["cells"]:
            cell["source"] = cell["source"].replace(*slip)
        submit(course, student, "character", notebook)
    submit(course, "broken", "character", b"", "<img src=x>.ipynb")
    arena("grade", "--course", course.root)
    return course


def test_an_example_holds_only_the_problems_own_words(built):
    with connect(built) as db:
        (template,) = load_assignment(built, db, "character").templates
    assert anonymised(ast.parse(SIGNED).body[0], Vocabulary(template)) == RETOLD


def test_misconceptions_come_first_and_name_nobody(graded):
    html = report(graded)
    lesson, people = words(html).split("Needs a human")
    order = ["2 students Character.update_buffs", "only one student", "full marks", "Median"]
    assert sorted(order, key=lesson.index) == order
    assert "self.buffs.remove(buff)" in lesson
    assert not re.search(r"(?i)\bada\b|di_buffs|print\(", lesson)
    assert "brokenungradable" in people
    assert '<a href="#character">' in html
    assert not re.search("<script|<img|<link|http[s]?://", html)


def test_one_typo_is_one_mistake(graded):
    counts = re.findall(r"(\d+) students? ", words(report(graded)))
    assert sum(map(int, counts)) == 5


def test_headings_follow_the_courses_language(graded, tmp_path):
    chinese = words(report(configure(copy_course(graded, tmp_path), "c.Arena.language = 'zh'")))
    assert "需要再讲的内容" in chinese
    assert not re.search("teach|students|Median|Needs", chinese)
    assert not re.search("[一-鿿]", words(report(graded)))


def test_a_cell_that_waits_for_marks_has_no_pass_rate(plain):
    for student in ("ada", "bo"):
        plain_course.hand_in(plain, student, essay="It multiplies.")
    arena("grade", "--course", plain.root)
    assert "essay 2 waiting for marks style" in words(report(plain))
    sql(
        plain,
        "UPDATE grade SET manual_score = 3 WHERE id = (SELECT min(grade.id) FROM grade "
        "JOIN base_cell ON base_cell.id = cell_id WHERE name = 'essay')",
    )
    assert "essay 1 waiting for marks 100%" in words(report(plain))


def test_the_report_needs_grades(built):
    assert "run `arena grade`" in arena("report", "--course", built.root, fails=True)
