"""A student's journey on the site in Firefox, driven through Marionette: `make firefox-test`."""

import json
import re
import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from arena_grader.course.synthetic import solve
from helpers import arena, cell_of, edit_source, exported, score, submit
from lab import static_host

PANEL = "window.jupyterapp?.shell.currentWidget"


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def evaluate(self, expression, *values):
        return self.driver.execute_script(f"return {expression}", values, sandbox=None)

    def until(self, expression, *values):
        wait = Wait(self.driver, timeout=90, interval=0.2)
        wait.until(lambda _: self.evaluate(f"Boolean({expression})", *values), message=expression)

    def until_text(self, text):
        self.until("document.body.textContent.includes(arguments[0])", text)

    def until_open(self):
        self.until(f"{PANEL}?.context?.isReady")

    def until_idle(self):
        self.until(f"{PANEL}?.sessionContext?.kernelDisplayStatus == 'idle'")

    def find(self, selector):
        self.until("document.querySelector(arguments[0])", selector)
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, words):
        path = f"//button[contains(., '{words}') and not(@disabled)]"
        Wait(self.driver, timeout=60).until(lambda driver: driver.find_elements(By.XPATH, path))
        self.driver.find_element(By.XPATH, path).click()

    def command(self, name):
        self.evaluate("void jupyterapp.commands.execute(arguments[0]).catch(() => {})", name)

    def cells(self):
        notebook = json.loads(self.evaluate(f"{PANEL}.model.toString()"))
        return {cell["id"]: cell for cell in notebook["cells"]}

    def select(self, cell, source=None):
        view = "jupyterapp.shell.currentWidget.content"
        self.evaluate(f"{view}.activeCellIndex = {list(self.cells()).index(cell)}")
        if source is not None:
            model = f"{view}.activeCell.model"
            self.evaluate(f"{model}.sharedModel.setSource(arguments[0])", source)

    def start(self, cell, source=None):
        self.select(cell, source)
        self.command("notebook:run-cell")

    def run(self, cell, source=None):
        self.select(cell, source)
        self.evaluate(
            "jupyterapp.commands.execute('notebook:run-cell').catch(() => {}).then(() => 0)"
        )
        return json.dumps(self.cells()[cell]["outputs"], ensure_ascii=False)

    def run_all(self):
        self.command("notebook:clear-all-cell-outputs")
        self.command("notebook:run-all-cells")
        self.until(f"[...{PANEL}.model.cells].findLast(c => c.type == 'code').executionCount")
        outputs = [each for cell in self.cells().values() for each in cell.get("outputs", [])]
        return {each["ename"] for each in outputs if each["output_type"] == "error"}

    def download(self):
        self.press("Download my notebook")
        path = self.downloads / "character.ipynb"
        Wait(self.driver, timeout=30).until(lambda _: path.exists() and path.stat().st_size)
        content = path.read_bytes()
        path.unlink()
        return content


@pytest.fixture
def firefox(tmp_path):
    preferences = {
        "network.dns.disabled": True,  # nothing may leave this machine
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
    }
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    log = str(tmp_path / "firefox.log")
    driver = Marionette(
        bin=program,
        port=0,
        headless=True,
        prefs=preferences,
        gecko_log=log,
        workspace=str(tmp_path),
    )
    try:
        driver.start_session()
        driver.timeout.script = 120
        driver.set_window_rect(width=1280, height=900)
        yield Firefox(driver, tmp_path)
        (tmp_path / "last.png").write_bytes(driver.screenshot(format="binary", full=False))
    finally:
        driver.instance.profile.restore = False  # or it tidies up after Python has shut down
        driver.cleanup()


def make_mistakes(firefox, right):
    firefox.run("character", re.sub(r"(def heal\(.*\n)", r"\1        while True: pass\n", right))
    assert re.search("Character.heal.*while True", firefox.run("heal-restores"))

    firefox.start("character", "while True: print('again ' * 99)")
    firefox.until_text("Too much was printed")
    firefox.command("kernelmenu:interrupt")
    firefox.until_text("1 | while True: print('again")

    firefox.start("character", "while True: print(input('Name? ') * 2)")
    firefox.find(".jp-Stdin-input").send_keys("la", Keys.ENTER)
    firefox.until_text("lala")
    firefox.until(f"{PANEL}.sessionContext.session.kernel.hasPendingInput")
    firefox.command("kernelmenu:interrupt")
    firefox.until_text("1 | while True: print(input(")


def solve_in_another_tab(firefox, right):
    driver = firefox.driver
    first, address = driver.current_window_handle, driver.get_url()
    driver.switch_to_window(driver.open(type="tab")["handle"])
    driver.navigate(address)
    firefox.until_open()
    firefox.select("character", right)
    firefox.until(f"!{PANEL}.model.dirty")
    driver.close()
    driver.switch_to_window(first)
    firefox.until_text("was changed in another tab")
    assert firefox.cells()["character"]["source"] == right


def test_from_the_link_to_the_grade(course, firefox, tmp_path):
    right = cell_of(solve(course, "character"), "character")["source"]
    arena("site", "character", "--course", course.root)
    with static_host(course.root / "site") as host:
        firefox.driver.navigate(host.url)
        firefox.find("a.problem").click()
        firefox.until_idle()
        assert firefox.run_all() == {"NotStarted"}
        make_mistakes(firefox, right)
        solve_in_another_tab(firefox, right)
        assert not firefox.run_all()
        firefox.select("play")
        firefox.press("Magic")
        firefox.until_text("22 - 2 defense = 20")
        firefox.select("hand-in")
        firefox.find(".la-hand_in button").click()
        firefox.until_text("Ready to hand in: character.ipynb")
        submit(course, "first", "character", firefox.download())

        firefox.evaluate(f"{PANEL}.context.rename('mine.ipynb')")
        edit_source(course, "character", "title", lambda text: text + "\n\nNow corrected.")
        arena("site", "character", "--course", course.root)
        wasm = course.root / "site/static/pyodide/pyodide.asm.wasm"
        wasm.rename(tmp_path / "wasm")
        firefox.find("#la-bar a").click()
        firefox.find("a.problem").click()
        firefox.until_text("Your work on this problem is in mine.ipynb")
        firefox.until_open()
        assert firefox.cells()["character"]["source"] == right
        firefox.press("OK")
        firefox.until_text("Python could not be loaded")
        (tmp_path / "wasm").rename(wasm)
        firefox.press("Try again")
        assert firefox.find("#la-bar ins").text == "Now corrected."
        firefox.until_idle()

    arena("grade", "character", "--course", course.root)
    assert score(exported(course, "character")["first"]) == 100
