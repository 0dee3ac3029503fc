"""JupyterLab on a loopback port, and Chromium to drive it."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

from arena_grader.publish.site.serving import Handler, local_server

# Formgrader asks a CDN for MathJax: nothing may leave this machine.
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
QUIET = [OFFLINE, "--disable-background-networking", "--disable-component-update", "--disable-sync"]
THRIFTY = "--disable-gpu"  # or a machine without one spends its cores on imitating it
SETTINGS = {
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextmanager
def chromium():
    """Skips the test where there is no browser, except in CI."""
    named = [os.environ.get("ARENA_BROWSER", ""), "chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, named)), None)
    if not program:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("no Chromium on PATH: install it, or set ARENA_BROWSER to its path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*QUIET, THRIFTY])
        yield browser
        browser.close()


class Lab:
    def __init__(self, browser, url, token):
        self.browser, self.url, self.token = browser, url, token

    def visit(self, address, dark=False):
        page = self.browser.new_page(
            viewport={"width": 1280, "height": 1000}, color_scheme="dark" if dark else "light"
        )
        page.set_default_timeout(30_000)
        page.goto(f"{self.url}login?token={self.token}&next=/api")
        page.goto(self.url + address)
        return page

    def open(self, path, dark=False):
        page = self.visit(f"lab/workspaces/{secrets.token_hex(4)}/tree/{path}", dark)
        until_idle(page)
        return page

    def run_all(self, path, dark=False):
        page = self.open(path, dark)
        run_all(page)
        return page


def command(page, name, wait=True):
    page.evaluate(
        f"async () => {{ {'await' if wait else ''} jupyterapp.commands.execute({name!r}) }}"
    )


@contextmanager
def jupyter_lab(browser, folder, scratch):
    scratch, token = Path(scratch), secrets.token_hex(16)
    settings = SETTINGS | {"@jupyterlab/apputils-extension:themes": {"adaptive-theme": True}}
    for plugin, values in settings.items():
        path = scratch / "settings" / (plugin.replace(":", "/") + ".jupyterlab-settings")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    environment = os.environ | {
        "JUPYTER_RUNTIME_DIR": str(scratch / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(scratch / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(scratch / "workspaces"),
        "JUPYTER_TOKEN": token,
    }
    flags = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
    ]
    flags.append("--LabApp.extension_manager=readonly")
    with (scratch / "lab.log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *flags],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
        )
    try:
        info = scratch / "runtime" / f"jpserver-{server.pid}.json"
        while not (info.exists() and info.read_text().endswith("}")):
            assert server.poll() is None, (scratch / "lab.log").read_text()
            time.sleep(0.1)
        yield Lab(browser, json.loads(info.read_text())["url"], token)
    finally:
        server.terminate()
        server.wait()


@contextmanager
def static_host(folder):
    """Serve a folder with no special header. Yields the server, whose `sent` adds up its bytes."""
    with local_server(folder, 0) as server:
        server.url, server.sent = f"http://127.0.0.1:{server.server_port}/", []

        class Counting(Handler):
            def send_header(self, keyword, value):
                if keyword == "Content-Length":
                    server.sent.append(int(value))
                super().send_header(keyword, value)

        server.RequestHandlerClass = partial(Counting, directory=str(folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def until_open(page):
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")


def until_idle(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )


def select(page, cell, source=None):
    """Make the cell with this id the active one, and perhaps give it a new text."""
    page.evaluate(
        """([id, source]) => {
            const book = jupyterapp.shell.currentWidget.content;
            book.activeCellIndex = book.widgets.findIndex(cell => cell.model.id == id);
            if (source !== null) book.activeCell.model.sharedModel.setSource(source);
        }""",
        [cell, source],
    )


def run_all(page):
    command(page, "notebook:clear-all-cell-outputs")
    command(page, "notebook:run-all-cells", wait=False)
    page.locator(".jp-CodeCell .jp-InputPrompt").last.filter(has_text=re.compile(r"\d")).wait_for()
