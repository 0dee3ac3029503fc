"""The static site with no network: a student's journey to a grade, and ways to lose work."""

import json
import re
import shutil
from base64 import b64encode

import pytest

from arena_grader.course.synthetic import solve
from helpers import arena, cell_of, copy_course, edit_source, exported, read_notebook, score, submit
from lab import chromium, command, run_all, select, static_host, until_idle, until_open

LINK = "lab/index.html?path=character/character.ipynb"
MINE = "panels.hand_in()  # 我的笔记 🐍"


def cells(page):
    notebook = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()")
    return {cell["id"]: cell for cell in notebook["cells"]}


def run(page, cell, source=None):
    select(page, cell, source)
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell').catch(() => {})")
    return json.dumps(cells(page)[cell]["outputs"], ensure_ascii=False)


def errors(page):
    outputs = [each for cell in cells(page).values() for each in cell.get("outputs", [])]
    return {each["ename"] for each in outputs if each["output_type"] == "error"}


def verdict(page):
    page.get_by_role("button", name="Check my saved file").click()
    page.get_by_text("Checking…").wait_for()
    return page.locator(".la-hand_in [role=status]").inner_text()


def make_mistakes(page, right):
    looping = re.sub(r"(def heal\(.*\n)", r"\1        while True: pass\n", right)
    run(page, "character", looping)
    assert re.search("Character.heal.*while True", run(page, "heal-restores"))
    run(page, "play")
    page.locator(".la-duel").get_by_role("button", name="Heal").click()
    assert "Character.heal" in page.locator(".la-message").inner_text()

    select(page, "character", "while True: print('again ' * 99)")
    command(page, "notebook:run-cell", wait=False)
    page.get_by_text("Too much was printed").wait_for()
    command(page, "kernelmenu:interrupt")
    page.get_by_text("1 | while True: print('again").wait_for()

    select(page, "character", "while True: print(input('Name? ') * 2)")
    command(page, "notebook:run-cell", wait=False)
    page.locator(".jp-Stdin-input").fill("la")
    page.keyboard.press("Enter")
    page.get_by_text("lala").wait_for()
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.session.kernel.hasPendingInput"
    )
    command(page, "kernelmenu:interrupt")
    page.get_by_text("1 | while True: print(input(").wait_for()


def play_and_check(page, right):
    # This answer works only as long as the kernel remembers a cell that is gone.
    run(page, "character", "LEAST = 0")
    select(page, "character", right.replace("return restored", "return restored + LEAST"))
    run_all(page)
    assert not errors(page)
    assert "100 of 100" in json.dumps(cells(page)["progress"]["outputs"])
    curve = page.locator(".la-duel img")
    before = curve.get_attribute("src")
    page.locator(".la-duel").get_by_role("button", name="Magic").click()
    page.get_by_text("22 - 2 defense = 20").wait_for()
    page.wait_for_function(
        "([img, before]) => img.src != before && img.naturalWidth",
        arg=[curve.element_handle(), before],
    )
    assert page.locator("img[src^='data:image/svg+xml'][alt*=HP]").count() == 2  # the replays

    said = verdict(page)
    assert "85 of 100" in said
    assert "LEAST" in said
    run(page, "character", right)
    assert "Ready to hand in: character.ipynb" in verdict(page)


def download(page):
    with page.expect_download() as coming:
        page.get_by_role("button", name="Download my notebook").click()
    assert coming.value.suggested_filename == "character.ipynb"
    return coming.value.path()


def withhold_python(site):
    """Starting it is the dearest step, and a visit that runs no cell can do without."""
    (site / "static/pyodide/pyodide.js").write_text("await new Promise(() => {})")


@pytest.fixture(scope="module")
def published(built, tmp_path_factory):
    """A course, with its site in site/."""
    course = copy_course(built, tmp_path_factory.mktemp("published"))
    # A package that only some sites get, and a constant that only the browser's Python compiles.
    uses_numpy = "import numpy\n\nTWO = numpy.arange(3)[:2]\n"
    edit_source(course, "character", "heal-limit", lambda text: uses_numpy + text)
    arena("due", "character", "2027-03-01 23:59 UTC", "--course", course.root)
    arena("site", "character", "--lectures", "2", "--course", course.root)
    return course


def test_a_lecture_from_its_link(published):
    with static_host(published.root / "site") as host, chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(host.url)
        page.get_by_role("link", name="2. Inheritance").click()
        until_idle(page)
        run_all(page)
        assert not errors(page)
        assert "└── class Boss: choose_action" in json.dumps(cells(page), ensure_ascii=False)
        select(page, "super-steps")
        page.locator(".la-steps input").fill("4")
        assert "The parent's Character.take_damage runs" in page.locator(".la-said").inner_text()
        select(page, "play-code")
        page.locator(".la-arena button.la-attack").click()
        page.get_by_text("Student attacks Professor Lambda").wait_for()


def test_from_the_link_to_the_grade(published, tmp_path):
    course = copy_course(published, tmp_path)
    right = cell_of(solve(course, "character"), "character")["source"]
    site = shutil.move(course.root / "site", tmp_path / "www" / "cs" / "autumn term")
    withhold_python(shutil.copytree(site, site.with_name("other")))
    with static_host(tmp_path / "www") as host, chromium() as browser:
        context = browser.new_context(timezone_id="Asia/Shanghai")
        context.set_default_timeout(120_000)
        asked = []
        context.on("request", lambda request: asked.append(request.url))
        page = context.new_page()
        page.goto(f"{host.url}cs/autumn term/")
        problem = page.get_by_role("link", name="Character")
        for words in ("角色", "100 points", "2027-03-01 23:59 UTC", "2027-03-02 07:59"):
            assert words in problem.inner_text()
        problem.click()
        until_idle(page)
        assert "in this browser only" in page.locator("#la-bar").inner_text()
        assert sum("api/drive" in url for url in asked) < 20  # not one for each import
        run_all(page)
        assert errors(page) == {"NotStarted"}
        assert page.evaluate("jupyterapp.shell.leftCollapsed")
        make_mistakes(page, right)
        play_and_check(page, right)

        # Nobody presses Save.
        select(page, "character")
        command(page, "notebook:insert-cell-below")
        run(page, page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.id"), MINE)
        page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
        first = download(page)
        page.goto("about:blank")

        edit_source(course, "character", "title", lambda text: text + "\n\nNow corrected.")
        edit_source(course, "character", "character", lambda text: "# New advice\n" + text)
        arena("site", "character", "-o", site, "--course", course.root)
        withhold_python(site)
        page.goto(f"{host.url}cs/autumn term/{LINK}")
        until_open(page)
        assert "Your answers are kept" in page.locator("#la-bar").inner_text()
        assert page.locator("#la-bar ins").all_inner_texts() == ["Now corrected.", "# New advice"]
        texts = [cell["source"] for cell in cells(page).values()]
        assert texts[0].endswith("Now corrected.")
        note, own = texts[texts.index(right) + 1 :][:2]
        assert "# New advice" in note
        assert own == MINE
        assert "This game or button has stopped" in json.dumps(cells(page))
        assert len(texts) == len(read_notebook(first)["cells"]) + 1
        submit(course, "corrected", "character", download(page).read_bytes())
        submit(course, "first", "character", first.read_bytes())

        page.goto(f"{host.url}cs/other/{LINK}")
        until_open(page)
        assert "raise NotImplementedError" in cells(page)["character"]["source"]
        picker = page.locator("#la-bar input")
        picker.set_input_files(course.release / "rpsls" / "rpsls.ipynb")
        page.get_by_text("is not a notebook of this problem").wait_for()
        picker.set_input_files(first)
        page.get_by_text("What was here before").wait_for()
        assert cells(page)["character"]["source"] == right
        damaged = read_notebook(first)
        damaged["cells"].remove(cell_of(damaged, "character"))
        (tmp_path / "damaged.ipynb").write_text(json.dumps(damaged))
        picker.set_input_files(tmp_path / "damaged.ipynb")
        page.get_by_text("Loaded damaged.ipynb").wait_for()
        assert "raise NotImplementedError" in cells(page)["character"]["source"]

    assert any(url.endswith("pyodide.asm.wasm") for url in asked)  # so the worker's are seen too
    assert not [url for url in asked if not url.removeprefix("blob:").startswith(host.url)]
    assert (
        read_notebook(course.submitted / "first/character/character.ipynb")["metadata"][
            "kernelspec"
        ]["name"]
        == "python3"
    )
    arena("grade", "character", "--course", course.root)
    rows = exported(course, "character")
    assert [score(rows[name]) for name in ("first", "corrected")] == [100, 100]


# As in a tab that the browser has put to sleep.
DEAF_TO_OTHER_TABS = """
    const Channel = BroadcastChannel;
    window.BroadcastChannel = function (name) {
        return new Channel(name.startsWith("arena") ? "nobody" : name);
    };
"""
BACKUPS = """async () => {
    const { contents } = jupyterapp.serviceManager;
    const { content: files } = await contents.get("backups", { content: true });
    return JSON.stringify(await Promise.all(files.map((f) => contents.get(f.path, { content: true }))));
}"""


def open_tab(context, address, script=""):
    page = context.new_page()
    page.add_init_script(script)
    page.goto(address)
    until_open(page)
    return page


def type_and_save(page, cell, text):
    select(page, cell, text)
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")


def stale_tab_undoes_nothing(stale, other):
    type_and_save(other, "character", "SOLVED = 1")
    select(stale, "title")
    stale.evaluate("jupyterapp.shell.currentWidget.activate()")
    stale.keyboard.press("Shift+Enter")
    stale.keyboard.press("Shift+Enter")
    assert cell_of(read_notebook(download(stale)), "character")["source"] == "SOLVED = 1"
    assert not stale.locator(".jp-Dialog").count()

    # Each tab edits a cell of its own, and both edit a third.
    type_and_save(other, "title", "from the other tab")
    type_and_save(other, "character", "SOLVED = 2")
    stale.evaluate("""() => {
        const { sharedModel } = jupyterapp.shell.currentWidget.model;
        sharedModel.cells.find((cell) => cell.id == "character").setSource("SOLVED = 3");
        sharedModel.addCell({ cell_type: "code", id: "extra", source: "EXTRA = 1" });
    }""")
    stale.get_by_text("Both versions are kept").wait_for()
    other.evaluate("jupyterapp.shell.currentWidget.context.save()")
    for page in (stale, other):
        texts = [cell["source"] for cell in cells(page).values()]
        assert (texts[0], texts[-1]) == ("from the other tab", "EXTRA = 1")
        assert "SOLVED = 3" in texts[texts.index("SOLVED = 2") + 1]


def replaced_work_is_backed_up(page, handout):
    type_and_save(page, "character", "BEFORE_REVERTING = 1")
    page.evaluate("jupyterapp.shell.currentWidget.context.restoreCheckpoint()")
    page.evaluate("jupyterapp.shell.currentWidget.context.revert()")
    type_and_save(page, "character", "BEFORE_UPLOADING = 1")
    upload = {"type": "file", "format": "base64", "content": b64encode(handout).decode()}
    page.evaluate(
        "file => jupyterapp.serviceManager.contents.save('character/character.ipynb', file)", upload
    )
    backups = page.evaluate(BACKUPS)
    assert "BEFORE_REVERTING" in backups
    assert "BEFORE_UPLOADING" in backups
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    assert "raise NotImplementedError" in cells(page)["character"]["source"]


def test_no_work_is_lost(published, tmp_path):
    site = shutil.copytree(published.root / "site", tmp_path / "site")
    (site / "static/pyodide/pyodide.asm.wasm").unlink()
    with static_host(site) as host, chromium() as browser:
        context = browser.new_context(viewport={"width": 390, "height": 800})
        context.set_default_timeout(60_000)
        stale = open_tab(context, host.url + LINK, DEAF_TO_OTHER_TABS)
        stale.get_by_role("button", name="Try again").wait_for()
        assert "Python could not be loaded" in stale.locator("#la-bar").inner_text()
        select(stale, "rules")
        rules = stale.locator(".jp-mod-active .jp-RenderedMarkdown", has=stale.locator("table"))
        rules.wait_for()
        width, needed = rules.evaluate("text => [text.clientWidth, text.scrollWidth]")
        assert 300 < needed <= width
        download(stale)
        stale.get_by_text("you have written nothing in it yet").wait_for()

        withhold_python(site)
        other = open_tab(context, host.url + LINK)
        stale_tab_undoes_nothing(stale, other)
        replaced_work_is_backed_up(other, (site / "files/character/character.ipynb").read_bytes())

        # Stored as the first site did, which recorded neither the path nor the stubs.
        other.evaluate("""() => {
            const { model } = jupyterapp.shell.currentWidget;
            const { path, stubs, ...earlier } = model.getMetadata("arena_site");
            model.setMetadata("arena_site", { ...earlier, version: "earlier" });
        }""")
        type_and_save(other, "character", "RENAMED = 1")
        stale.evaluate("jupyterapp.shell.currentWidget.context.save()")
        other.evaluate("jupyterapp.shell.currentWidget.context.rename('mine.ipynb')")
        type_and_save(stale, "title", "typed after the rename")
        other.goto(host.url)
        other.get_by_role("link", name="Character").click()
        other.get_by_text("Your work on this problem is in mine.ipynb").wait_for()
        until_open(other)
        assert cells(other)["character"]["source"] == "RENAMED = 1"
        assert cells(other)["title"]["source"] == "typed after the rename"
        assert other.evaluate("jupyterapp.shell.currentWidget.model.metadata.arena_site.stubs")
