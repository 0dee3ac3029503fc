"""The campaign in JupyterLab, by keyboard and in a narrow window."""

import shutil

import pytest
from playwright.sync_api import expect

from helpers import REPO
from lab import chromium, jupyter_lab

CELL_TYPES = "jupyterapp.shell.currentWidget.content.widgets.map(cell => cell.model.type)"
CUT_OFF = """panel => [...panel.querySelectorAll('button, .la-sheet')]
    .filter(e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 1)
    .map(e => e.innerText)"""


@pytest.mark.thorough
def test_keys_stay_in_the_game_and_it_fits_a_narrow_window(tmp_path):
    shutil.copy(REPO / "notebooks/campaign.ipynb", tmp_path)
    with chromium() as browser, jupyter_lab(browser, tmp_path, tmp_path) as lab:
        page = lab.run_all("campaign.ipynb")
        panel, cells = page.locator(".la-campaign"), page.evaluate(CELL_TYPES)
        expect(panel.locator("button.la-buy-Compiler")).to_contain_text("300 gold")
        for width in (1152, 700):
            page.set_viewport_size({"width": width, "height": 1000})
            page.wait_for_function(f"document.querySelector('#main').offsetWidth == {width}")
            assert panel.evaluate(CUT_OFF) == []
            assert panel.locator(".la-bar").first.bounding_box()["width"] > 80

        panel.locator("button.la-next_fight").click()
        expect(panel.locator(".la-shop")).to_be_hidden()
        expect(panel.locator("button.la-attack")).to_be_focused()
        for key in ("m", "x", "a", "Enter"):
            page.keyboard.press(key)
        panel.get_by_text("15 - 3 defense = 12").wait_for()
        panel.locator(".la-banner").click()
        page.keyboard.press("m")
        assert page.evaluate(CELL_TYPES) == cells

        with page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
            page.keyboard.press("Control+s")
        page.keyboard.press("Escape")
        page.keyboard.press("b")
        page.wait_for_function(f"{CELL_TYPES}.length == {len(cells) + 1}")
