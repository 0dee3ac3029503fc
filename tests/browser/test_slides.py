"""Every lecture, presented on a 1280x720 projector from its first slide to its last."""

import shutil
from itertools import cycle

import pytest

from arena_grader import api
from helpers import REPO, read_notebook
from lab import chromium, command, jupyter_lab

LECTURES = sorted(path.name for path in (REPO / "notebooks").glob("lecture_*.ipynb"))
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session?.kernel"
ACTIVE = "jupyterapp.shell.currentWidget.content.activeCell.model.id"
LESSONS = {"shared-steps": "mine[0], yours[0]", "super-steps": "Character.take_damage"}
COUNT = "jupyterapp.shell.currentWidget.model.cells.length"
NEWS = "{message: 'Would you like to get notified about news?', options: {autoClose: false}}"
# What is off the screen, cut short, or too small for the back row.
FAULTS = """id => [...document.querySelectorAll('.jp-deck-mod-visible')].flatMap(cell => {
    const box = cell.getBoundingClientRect(), all = query => [...cell.querySelectorAll(query)];
    const isWords = node => node.nodeType == Node.TEXT_NODE && node.data.trim();
    const texts = all(':not(.jp-Placeholder *)').filter(e => [...e.childNodes].some(isWords));
    const faults = {
        notes: cell.innerText.includes('Notes.'),
        stderr: all('[data-mime-type$=stderr]').length,
        tall: box.top < 0 || box.bottom > innerHeight,
        wide: all('.cm-scroller, .jp-OutputArea-output').some(e => e.scrollWidth > e.clientWidth),
        cut: all('.la-panel, .la-page').some(e => e.scrollHeight > e.clientHeight + 1),
        small: texts.some(e => e.checkVisibility() && (
            parseFloat(getComputedStyle(e).fontSize) * e.currentCSSZoom
            < (e.closest('.la-panel, .la-steps, code') ? 20 : 24))),
    };
    return Object.keys(faults).filter(f => faults[f]).map(f => `${cell.dataset.jpfCellId}: ${f}`);
}).concat(
    document.querySelector(`.jp-deck-mod-visible[data-jpf-cell-id=${id}]`) ? [] : `${id}: gone`
)"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    pytest.importorskip("jupyterlab_slideshow")
    root = api.init(tmp_path_factory.mktemp("slides") / "course").root
    with chromium() as browser, jupyter_lab(browser, root, root.parent) as server:
        server.settings = root.parent / "settings"
        yield server


def shown(page, cell):
    return page.locator(f"[data-jpf-cell-id='{cell['id']}'].jp-deck-mod-visible")


def press(page, key):
    """Returns the id of the cell where the key lands."""
    page.keyboard.press(key)
    return page.evaluate(ACTIVE)


def see_result(page, cell):
    outputs = shown(page, cell).locator(".jp-OutputArea-output")
    for number, saved in enumerate(cell["outputs"]):
        lines = "".join(saved.get("text", "")).strip()
        outputs.nth(number).filter(has_text=lines).wait_for()


def play(page, cell):
    panel = shown(page, cell).locator(".la-panel")
    before = panel.inner_text()
    panel.locator("button.la-magic, button.la-spock").click()
    page.wait_for_function(
        "([e, text]) => e.innerText != text", arg=[panel.element_handle(), before]
    )


def step_through(page, cell):
    """Yields what is wrong at each step."""
    stepper = shown(page, cell).locator(".la-steps")
    said = ""
    for _ in range(int(stepper.locator("input").get_attribute("max"))):
        said += stepper.inner_text()
        yield from page.evaluate(FAULTS, cell["id"])
        stepper.get_by_role("button", name="Next").click()
    assert LESSONS[cell["id"]] in said


# Half the lectures move on with Space, and half with Shift+Enter alone.
@pytest.mark.parametrize(
    ("name", "onward"), list(zip(LECTURES, cycle(["Space", "Shift+Enter"]), strict=False))
)
def test_the_room_sees_every_slide_and_result(lab, name, onward):
    cells = read_notebook(REPO / "notebooks" / name)["cells"]
    slides = [cell for cell in cells if cell["metadata"]["slideshow"]["slide_type"] != "skip"]
    # Lab remembers that a deck was showing, and would start the next one unasked.
    shutil.rmtree(lab.settings / "jupyterlab-slideshow", ignore_errors=True)
    page = lab.visit(f"lab/workspaces/{name.partition('.')[0]}/tree/notebooks/{name}")
    try:
        page.set_default_timeout(60_000)
        page.set_viewport_size({"width": 1280, "height": 720})
        page.locator("blockquote", has_text="Notes.").first.wait_for()
        page.wait_for_function(f"{KERNEL}?.connectionStatus == 'connected'")
        command(page, "notebook:clear-all-cell-outputs")
        page.evaluate(f"jupyterapp.commands.execute('apputils:notify', {NEWS})")
        page.get_by_text("notified about news").wait_for()
        page.locator("[data-command='deck:toggle']").click()
        page.locator(".jp-Deck .jp-deck-mod-visible").first.wait_for()
        page.get_by_text("notified about news").wait_for(state="hidden")
        assert not list(walk(page, slides, onward))
        for _ in range(3):
            press(page, "Shift+Enter")
        assert page.evaluate(COUNT) == len(cells)
        ids = [cell["id"] for cell in slides]
        assert [press(page, "Shift+Space") for _ in ids[1:]] == ids[-2::-1]
        assert [press(page, "Space") for _ in ids[1:]] == ids[1:]
        page.keyboard.press("Escape")
        page.locator(".jp-Deck").wait_for(state="detached")
    finally:
        page.close()


def walk(page, slides, onward):
    """Yields what is wrong with each slide."""
    active = page.evaluate(ACTIVE)
    for cell in slides:
        if active != cell["id"]:
            active = press(page, onward)
        assert active == cell["id"]
        if cell["cell_type"] == "code":
            yield from page.evaluate(FAULTS, cell["id"])
            active = press(page, "Shift+Enter")
            if not cell["outputs"]:
                continue
        is_panel, has_steps = ("panels." in cell["source"]), ("steps()" in cell["source"])
        if is_panel:
            for _ in range(3):  # each adds a buff
                play(page, cell)
        elif has_steps:
            yield from step_through(page, cell)
        elif cell.get("outputs"):
            see_result(page, cell)
        yield from page.evaluate(FAULTS, cell["id"])
        if is_panel or has_steps:
            page.locator(".jp-deck-mod-direction-forward").click()
            active = page.evaluate(ACTIVE)
