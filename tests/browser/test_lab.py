"""JupyterLab in Chromium, used as a student would."""

import json

import pytest

from arena_grader.course.synthetic import solve, unfinished
from helpers import POINTS, arena, copy_course, exported, score, sql, submit
from lab import chromium, command, jupyter_lab


@pytest.fixture(scope="module")
def lab(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("lab"))
    root = course.root
    for assignment in POINTS:
        solved = root / "release" / assignment / "solved.ipynb"
        solved.write_text(json.dumps(solve(built, assignment)))
    submit(course, "ada", "character", solve(built, "character", [unfinished("Character.heal")]))
    arena("grade", "--course", root)
    with chromium() as browser, jupyter_lab(browser, root, root.parent) as server:
        server.course = course
        yield server


def press(panel, name):
    """Click, and wait for the kernel's answer to show."""
    before = panel.inner_text()
    panel.locator(f"button.la-{name}").click()
    panel.page.wait_for_function(
        "([e, text]) => e.innerText != text", arg=[panel.element_handle(), before]
    )


def attack_until(panel, *words):
    while not any(word in panel.locator(".la-banner").inner_text() for word in words):
        press(panel, "attack")


def assert_fits(panel):
    assert panel.evaluate("e => e.scrollWidth <= e.clientWidth")
    assert panel.evaluate("e => e.getBoundingClientRect().right <= innerWidth")
    assert panel.locator("img").evaluate("e => e.decode().then(() => e.naturalWidth)") > 0


@pytest.mark.thorough
def test_a_duel_by_keyboard_and_mouse(lab):
    page = lab.run_all("release/character/solved.ipynb")
    panel = page.locator(".la-duel")
    panel.locator("button.la-attack").focus()
    page.keyboard.press("Enter")
    panel.get_by_text("15 - 2 defense = 13").wait_for()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    panel.get_by_text("22 - 2 defense = 20").wait_for()
    attack_until(panel, "Victory")
    assert_fits(panel)
    press(panel, "language")
    panel.get_by_text("胜利").wait_for()
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    command(page, "notebook:run-all-cells")
    panel.get_by_text("轮到你了").wait_for()  # a new duel, in the language that was chosen
    assert panel.count() == 1


@pytest.mark.thorough
def test_the_boss_and_the_campaign_in_the_dark_theme(lab):
    page = lab.run_all("release/player_boss/solved.ipynb", dark=True)
    assert page.locator("body").get_attribute("data-jp-theme-light") == "false"
    panel = page.locator(".la-arena")
    attack_until(panel, "FRENZY")
    attack_until(panel, "Defeated")
    assert_fits(panel)
    panel = page.locator(".la-campaign")
    for name in ("buy-Pencil", "next_fight"):
        press(panel, name)
    for name in ("attack", "defense_up"):
        press(panel, name)
    attack_until(panel, "+35 gold")
    press(panel, "next_fight")
    attack_until(panel, "+50 gold", "Defeated")
    assert_fits(panel)


@pytest.mark.thorough
def test_five_weapons(lab):
    panel = lab.run_all("release/rpsls/solved.ipynb").locator(".la-rpsls")
    press(panel, "spock")
    assert "Your code printed" in panel.inner_text()
    assert "got this wrong" not in panel.inner_text()
    assert_fits(panel)


@pytest.mark.thorough
def test_a_blank_notebook_runs_to_its_end_and_says_what_is_missing(lab):
    page = lab.run_all("release/character/character.ipynb")
    page.locator(".la-duel button.la-attack").click()
    assert "Character.get_attack is not written yet" in page.locator(".la-message").inner_text()
    assert page.get_by_text("Not started 尚未开始 · Character.heal").count() == 2


def test_formgrader_opens_and_edits_what_we_graded(lab):
    ((notebook,),) = sql(lab.course, "SELECT id FROM submitted_notebook")
    page = lab.visit(f"formgrader/submissions/{notebook}/")
    page.get_by_text("Not started 尚未开始 · Character.heal").first.wait_for()
    page.wait_for_load_state("networkidle")
    for field, value in (("input#heal-limit", "5"), ("textarea#character-comment", "Nearly.")):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(field).fill(value)
            page.locator(field).blur()
    arena("grade", "--force", "--course", lab.course.root)
    assert score(exported(lab.course, "character")["ada"]) == 90
    assert sql(lab.course, "SELECT manual_comment FROM comment") == [("Nearly.",)]


@pytest.mark.thorough
def test_the_hand_in_button_checks_the_saved_file(lab):
    page = lab.run_all("release/rpsls/solved.ipynb")
    page.get_by_role("button", name="Check my saved file").click()
    report = page.locator(".la-hand_in [role=status]").inner_text()
    assert "Ready to hand in" in report
    assert "Checked solved.ipynb" in report
