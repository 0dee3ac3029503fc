"""The students' pages."""

import re
from html import unescape

import pytest

from accidents import code, strip
from arena_grader.course.synthetic import Answer, solve
from helpers import arena, copy_course, mistake, sql, submit

SCRIPT = "<script>alert(1)</script>"
# Right on the visible numbers. On a hidden one (47) it tells what it saw, in every way it can.
TELLTALE = """
if damage == 6 * 8 - 1:
    print("saw", damage)
    raise type(f"Saw{damage}", (Exception,), {})(f"saw {damage}")
lost = min(max(damage - self.get_defense(), 0), self.current_hp)
self.current_hp -= lost
return lost
"""


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    course = copy_course(
        built, tmp_path_factory.mktemp("pages"), "c.LateSubmissionPlugin.penalty_method = 'zero'"
    )
    skipped = mistake("character", "buff-skipped")
    signed = Answer(
        skipped.target, f"'By Ada'\n# Ada wrote this\nprint('ada was here')\n{skipped.body}"
    )
    works = {
        "ada": [signed],
        "bo": [skipped, mistake("character", "overkill-returned")],
        "late": [],
        "telltale": [Answer("Character.take_damage", TELLTALE)],
    }
    for student, answers in works.items():
        notebook = solve(course, "character", answers)
        notebook["cells"].append(code(f"# {SCRIPT}"))
        if student == "bo":
            strip(notebook)
        submit(course, student, "character", notebook)
    submit(course, "late", "character", b"2030-01-02 00:00:00 UTC", "timestamp.txt")
    submit(course, "broken", "character", b"", "<img src=x>.ipynb")
    sql(course, "UPDATE assignment SET duedate = '2030-01-01 00:00:00.000000'")
    arena("grade", "--course", course.root)
    sql(course, "UPDATE comment SET manual_comment = ?", f"Good start. {SCRIPT}")
    arena("feedback", "--course", course.root)
    return course


def page(course, student):
    return (course.feedback / student / "character" / "character.html").read_text("utf-8")


def words(html):
    return " ".join(
        unescape(re.sub(r"<style>.*</style>|<[^>]+>", "", html, flags=re.DOTALL)).split()
    )


def test_a_page_gives_scores_diagnosis_code_curve_repairs_and_comments(graded):
    shown = words(page(graded, "bo"))
    for part in (
        "80 / 100",
        "Character.update_buffs 10 / 20",
        "The second buff was skipped",
        "第二个效果被跳过了",
    ):
        assert part in shown
    for part in ("self.buffs.remove(buff)", "Repaired before grading", "Good start.", "应为100"):
        assert part in shown
    assert "<polyline" in page(graded, "bo")
    assert "Late penalty 迟交扣分: −100" in words(page(graded, "late"))
    assert "This is not a zero" in page(graded, "broken")


def test_pages_are_self_contained_and_users_text_stays_text(graded):
    for html in (page(graded, "ada"), page(graded, "broken")):
        assert not re.search("<script|<img|<link|http[s]?://", html)
    assert words(page(graded, "ada")).count(SCRIPT) == 2


def test_hidden_tests_and_inputs_show_only_when_asked_for(graded, tmp_path):
    shown = words(page(graded, "telltale"))
    assert "a hidden test" in shown
    assert not re.search("47|173|Knight|hits_add_up", shown)
    course = copy_course(graded, tmp_path)
    arena("feedback", "--show-hidden", "--course", course.root)
    assert "hero.take_damage(47), 41" in words(page(course, "telltale"))


def test_a_list_shared_by_mistake_does_not_leak_a_hidden_buff(course):
    shared = Answer("Character.heal", "pass", init="self.buffs = SHARED", above="SHARED = []")
    submit(course, "ada", "character", solve(course, "character", [shared]))
    arena("grade", "--course", course.root)
    arena("feedback", "--course", course.root)
    assert "Chant" not in page(course, "ada")


def test_pages_need_grades(built):
    assert "run `arena grade`" in arena("feedback", "--course", built.root, fails=True)
