"""The students' pages."""

import re
from html import unescape

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

import plain_course
from accidents import code, strip
from arena_grader.course import stock
from arena_grader.course.late_policy import LatePolicy, rule_in_words
from arena_grader.course.synthetic import Answer, solve
from arena_grader.reports.hp_chart import hp_chart
from arena_grader.reports.pages import rendering, safe_html
from helpers import arena, cell_of, configure, copy_course, mistake, read_notebook, sql, submit
from lambda_arena.engine.score import Scorer

SCRIPT = "<script>alert(1)</script>"
MARKDOWN = "**Copy** `self.buffs` in __init__,\nnot a*b*c.\n\n- first"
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
        "weak": [Answer("Character.magic_attack", "target.take_damage(1)")],
        "telltale": [Answer("Character.take_damage", TELLTALE)],
    }
    for student, written in works.items():
        notebook = solve(course, "character", written)
        notebook["cells"].append(code(f"# {SCRIPT}"))
        if student == "ada":  # whose handout is older than today's notebook
            cell_of(notebook, "title")["source"] = "# An earlier title"
            cell_of(notebook, "play")["source"] += "\n# an earlier remark"
            notebook["cells"].insert(
                0, {"cell_type": "markdown", "metadata": {}, "source": "Since removed"}
            )
        if student == "bo":
            strip(notebook)
        submit(course, student, "character", notebook)
    submit(course, "late", "character", b"2030-01-02 00:00:00 UTC", "timestamp.txt")
    submit(course, "broken", "character", b"", "<img src=x>.ipynb")
    submit(course, "unread", "character", b"")
    script = cell_of(solve(course, "character", [skipped]), "character")["source"]
    submit(
        course,
        "script",
        "character",
        script.replace("class ", "# Mine\nclass ", 1).encode(),
        "character.py",
    )
    sql(course, "UPDATE assignment SET duedate = '2030-01-01 00:00:00.000000'")
    arena("grade", "--course", course.root)
    sql(course, "UPDATE comment SET manual_comment = ?", f"Good start. {SCRIPT}\n\n{MARKDOWN}")
    mark(course, "unread", "%", "manual_score = 1")
    arena("feedback", "--course", course.root)
    return course


def mark(course, student, cell, change):
    sql(
        course,
        f"UPDATE grade SET {change} WHERE cell_id IN (SELECT id FROM base_cell WHERE name LIKE ?) "
        "AND notebook_id IN (SELECT n.id FROM submitted_notebook n "
        "JOIN submitted_assignment s ON s.id = n.assignment_id WHERE student_id = ?)",
        cell,
        student,
    )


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


def test_your_work_is_only_what_the_student_wrote(graded):
    assert words(page(graded, "script")).split("你的作答")[1].startswith(" # Mine")
    unread = words(page(graded, "unread"))
    assert "marked it by hand" in unread
    assert "Your work" not in unread + words(page(graded, "broken"))


def test_your_work_holds_nothing_of_an_earlier_handout(graded):
    shown = words(page(graded, "ada")).split("你的作答")[1]
    assert shown.startswith(" from lambda_arena import Buff class Character")
    assert not re.search("earlier|Since removed", shown)


def test_a_markers_markdown_is_rendered_and_their_python_is_kept(graded):
    shown = page(graded, "bo")
    assert "<strong>Copy</strong> <code>self.buffs</code> in __init__,<br />\nnot a*b*c." in shown
    assert "<li>first</li>" in shown


def test_a_repair_notice_counts_the_other_cells_in_words(graded):
    shown = words(page(graded, "bo"))
    assert re.search(
        r"setup, character, [\w-]+ and \d+ more\..*setup、character、[\w-]+ 等 \d+ 项。", shown
    )


def test_the_chart_marks_the_first_difference_and_the_first_in_hp(graded):
    assert re.search(
        r"1 .*first differs at turn \d+, in Character.update_buffs. \w+.buffs should be",
        words(page(graded, "ada")),
    )
    replay = {
        "names": ["Knight", "Mage"],
        "reference": [[9, 9, 9, 9, 9], [8, 8, 8, 5, 5]],
        "yours": [[9, 9, 9, 9, 7], [8, 8, 8, 2, 2]],
        "parted_at": 1,
    }
    buff, hp = hp_chart([replay | {"verdict": ["A buff stayed.", "效果没有消失。"]}]).differences
    assert (buff.x, buff.words.en, hp.x) == (0.25, "A buff stayed.", 0.75)
    assert hp.words.en == "Turn 3: the HP first differs. Mage should have 5, but has 2."
    assert hp_chart([replay]).differences == [hp]  # from an earlier release's library


def test_a_card_leaves_out_the_checks_own_variable(graded):
    shown = page(graded, "weak")
    assert "<code>[22]</code>" in shown
    assert "<code>sent</code>" not in shown


def test_the_late_rule_is_given_for_each_kind_of_policy(graded):
    assert "Deadline 截止时间 2030-01-01 00:00:00 UTC Late work scores 0." in words(
        page(graded, "late")
    )
    assert "12 days, so it loses 100%" in rule_in_words(LatePolicy(0, 10), 11.5 * 86400).en
    assert "own late rule" in rule_in_words(lambda student, score, seconds: 1, 60).en


PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
TESTS = """assert square(2) == 4, "two squared is four"
assert square(3) == 9, f"three gave {square(3)}"
### BEGIN HIDDEN TESTS
assert square(7331) == 53743561, "a secret"
### END HIDDEN TESTS"""
# It keeps what it is asked, for the manual cell to print and for its own error to quote.
KEEPER = """asked = []
def square(x):
    asked.append(x)
    assert x < 10, asked
    return x * x"""
PLOT = f"""import base64, IPython.display
print("asked", globals().get("asked"))
IPython.display.Image(base64.b64decode("{PIXEL}"))"""


@pytest.fixture(scope="module")
def asserts(shared_plain, tmp_path_factory):
    """A course of plain asserts, with the ids that nbgrader's toolbar gives."""
    course = copy_course(
        shared_plain,
        tmp_path_factory.mktemp("asserts"),
        "c.LateSubmissionPlugin.penalty_method = 'none'",
        "c.AssignLatePenalties.plugin_class = 'arena_grader.stock.LatePolicy'",
        "c.Arena.late_policy = {'grace_minutes': 15, 'percent_per_day': 10}",
        "c.Arena.timezone = 'Asia/Shanghai'",
        "c.Arena.language = 'both'",
    )
    path = course.source / "ps1" / "first.ipynb"
    source = nbformat.read(path, 4)
    source.cells = [
        cell_of(source, "square"),
        plain_course.cell("cell-5cbd6eeb", TESTS, 2),
        new_markdown_cell("## Drawing", id="heading"),
        plain_course.cell("cell-0a1b2c3d", "pass", 3, solution=True),
        cell_of(source, "essay"),
    ]
    nbformat.write(source, path)
    stock.generate(course, "ps1", course.release, register=True)
    for student, square in {
        "doubles": "def square(x):\n    return x + x",
        "zero": "def square(x):\n    return 0",
        "keeper": KEEPER,
        "right": plain_course.RIGHT,
    }.items():
        folder = plain_course.hand_in(course, student, square)
        if student == "keeper":
            notebook = read_notebook(folder / "first.ipynb")
            cell_of(notebook, "cell-0a1b2c3d")["source"] = PLOT
            cell_of(notebook, "essay").update(
                source="It **multiplies**: $x_1 < x^2$ or x<sup>2</sup>\n\n"
                "![graph](attachment:my%20graph.png)",
                attachments={"my graph.png": {"image/png": PIXEL}},
            )
            submit(course, student, "ps1", notebook, "first.ipynb")
            (folder / "timestamp.txt").write_text("2030-01-03 01:00:00 UTC")
    arena("due", "ps1", "2030-01-01 08:00", "--course", course.root)
    arena("due", "ps1", "2030-01-02 08:00", "--student", "keeper", "--course", course.root)
    reruns, rerun = [], Scorer._visible_run
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Scorer, "_visible_run", lambda *given: reruns.append(1) or rerun(*given))
        arena("grade", "--course", course.root)
    assert len(reruns) == 3  # right work with no manual output runs only once
    mark(course, "keeper", "cell-5cbd6eeb", "manual_score = 1.5, extra_credit = 0.5")
    mark(course, "keeper", "essay", "manual_score = 2")
    sql(course, "UPDATE comment SET manual_comment = 'Seen.'")
    assert "No values" not in arena("feedback", "--course", course.root)
    return course


def first_page(course, student):
    return (course.feedback / student / "ps1" / "first.html").read_text("utf-8")


def test_a_visible_assert_gives_its_message_and_a_hidden_one_nothing(asserts):
    assert "AssertionError: two squared is four" in words(first_page(asserts, "zero"))
    doubles, keeper = (words(first_page(asserts, name)) for name in ("doubles", "keeper"))
    for part in ("Test 1 (square) a visible test", "square(3)", "return x + x", "three gave 6"):
        assert part in doubles
    assert "a hidden test" in keeper
    assert not re.search("7331|secret|cell-", keeper + doubles)


def test_a_manual_answer_keeps_its_markdown_pictures_and_outputs(asserts):
    shown = first_page(asserts, "keeper")
    assert shown.count(f'<img src="data:image/png;base64,{PIXEL}"') == 2
    for part in (
        "<strong>multiplies</strong>",
        "x_1 &lt; x^2",
        "x<sup>2</sup>",
        "asked [2, 3]",
        "Answer 2 (Drawing)",
    ):
        assert part in shown


def test_lateness_and_every_mark_by_hand_are_explained(asserts):
    shown = words(first_page(asserts, "keeper"))
    for part in (
        "2030-01-03 09:00:00 Asia/Shanghai",
        "Your extended deadline 延期后的截止时间 2030-01-02 08:00:00 Asia/Shanghai",
        "counts as 2 days, so it loses 20%. Work that is at most 15 min late",
        "按 2 天计，共扣 20%",
        "changed this mark from 0 to 1.5",
        "extra credit of 0.5",
        "essay 2 / 3 Marked by your instructor",
        "Other notebooks 其他笔记本 1.5 / 1.5",
        "Total 总分 4.4 / 9.5",
    ):
        assert part in shown
    assert "changed" not in first_page(asserts, "zero")
    assert "essay 0 / 3 No answer was written" in words(first_page(asserts, "zero"))


def test_work_from_another_grader_shows_only_the_instructors_words(asserts, tmp_path):
    course = configure(copy_course(asserts, tmp_path), "c.Arena.language = 'zh'")
    sql(course, "DELETE FROM arena_result WHERE student != 'right'")
    said = arena("feedback", "--course", course.root).splitlines()[1]
    assert "for doubles, keeper, zero," in said
    assert "run `arena grade ps1`" in said
    assert "two squared is four" in first_page(course, "zero")
    assert "three gave" not in first_page(course, "doubles")
    keeper = words(first_page(course, "keeper"))
    assert "asked [" not in keeper
    assert "测试 1（square）" in keeper
    assert not re.search("Late|instructor|Total", keeper)


@pytest.mark.parametrize(
    "source",
    [
        SCRIPT,
        f"text {SCRIPT} ${SCRIPT}$ `{SCRIPT}` <b>open",
        f"$$\n{SCRIPT}\n$$",
        f"[{SCRIPT}](javascript:alert(1)) <https://example.invalid>",
        f"![{SCRIPT}](https://example.invalid/a.png) <img src='a.png' onerror='alert(1)'>",
        "![](attachment:drawn) ![](attachment:false) ![](attachment:odd)",
        ">" * 5000,
    ],
    ids=range(7),
)
def test_markdown_is_inert(source):
    attachments = {"drawn": {"image/svg+xml": "<svg/>"}, "false": {"image/png": "AAAA"}, "odd": 1}
    tags = set(re.findall(r"<(\w+)", safe_html.markdown(source, attachments, "en")))
    assert set() < tags <= {"p", "pre", "code", "span", "div", "blockquote"}


def test_colouring_keeps_every_line_of_the_code():
    source = 'class A:\n\n    def f(self):\n        """<b>\ndef g(): """\n\n\ndef h(): pass\n'
    coloured = str(rendering._coloured(source))
    assert "<b>" not in coloured
    assert unescape(re.sub("<.*?>", "", coloured)) == source
