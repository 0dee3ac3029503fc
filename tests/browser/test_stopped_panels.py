"""In JupyterLab, a panel that has stopped says so, and a verdict does not outlive an edit."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from arena_grader.course.synthetic import solve
from lab import chromium, command, jupyter_lab, run_all, select, until_idle

SESSION = "jupyterapp.shell.currentWidget.sessionContext"
COLOUR = "button => getComputedStyle(button).backgroundColor"


@pytest.mark.thorough
def test_after_an_edit_a_restart_a_reload_and_a_shutdown(built, tmp_path):
    for name in ("character", "rpsls"):
        shutil.unpack_archive(built.release / f"{name}.zip", tmp_path)
        (tmp_path / name / f"{name}.ipynb").write_text(json.dumps(solve(built, name)))
    with chromium() as browser, jupyter_lab(browser, tmp_path, tmp_path) as lab:
        page = lab.run_all("character/character.ipynb")
        duel, hand_in = page.locator(".la-duel"), page.locator(".la-hand_in")
        stopped = page.get_by_text("Python was restarted or closed").locator("visible=true")
        expect(duel.get_by_text("Your move.")).to_be_visible()
        expect(stopped).to_have_count(0)

        command(page, "docmanager:save")
        hand_in.locator("button").click()
        hand_in.get_by_text("Ready to hand in").wait_for()
        page.locator(".cm-content").filter(has_text="class Character:").first.click()
        page.keyboard.press("End")
        page.keyboard.type(" ")
        expect(hand_in.get_by_text("Ready to hand in")).to_be_hidden()
        expect(hand_in.get_by_text("has changed since the last check")).to_be_visible()

        page.evaluate(f"{SESSION}.restartKernel()")
        expect(stopped).to_have_count(2)
        expect(duel.get_by_text("Your move.")).to_be_hidden()

        command(page, "docmanager:save")
        page.reload()
        until_idle(page)
        expect(stopped).to_have_count(2, timeout=30_000)
        expect(page.get_by_text("Error displaying widget: model").first).to_be_hidden()

        run_all(page)
        expect(stopped).to_have_count(0)
        select(page, "character")
        command(page, "notebook:run-cell")
        expect(duel.get_by_text("There is a new version of Character")).to_be_visible()
        page.evaluate(f"{SESSION}.shutdown()")
        expect(stopped).to_have_count(1)

        attack = duel.locator("button.la-attack")
        colour = attack.evaluate(COLOUR)
        page.evaluate(
            "jupyterapp.commands.execute('docmanager:open', {path: 'rpsls/rpsls.ipynb'}).then(() => {})"
        )
        until_idle(page)
        command(page, "notebook:run-all-cells")
        page.locator(".la-rpsls").wait_for()
        assert attack.evaluate(COLOUR) == colour
