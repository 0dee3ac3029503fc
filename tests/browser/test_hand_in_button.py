"""The hand-in button in JupyterLab, while the notebook is edited, copied and renamed."""

import json

import pytest

from arena_grader.course.synthetic import solve
from handouts import Unzipped
from helpers import cell_of
from lab import chromium, command, jupyter_lab


def verdict(page):
    page.get_by_role("button", name="Check my saved file").last.click()
    page.get_by_text("Checking…").wait_for()
    return page.locator(".la-hand_in [role=status]:visible").inner_text()


def run_answer(page, source):
    page.evaluate(
        """source => {
            const book = jupyterapp.shell.currentWidget.content;
            book.activeCellIndex = book.widgets.findIndex(cell => cell.model.id == 'character');
            book.activeCell.model.sharedModel.setSource(source);
        }""",
        source,
    )
    command(page, "notebook:run-cell")


def give_name(page, action, name):
    command(page, action, wait=False)
    page.locator(".jp-Dialog input").fill(name)
    page.keyboard.press("Enter")
    page.wait_for_function(
        "name => jupyterapp.shell.currentWidget?.context?.path == name", arg=name
    )
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == 'idle'"
    )


@pytest.mark.thorough
def test_it_follows_the_notebook_that_is_open(built, tmp_path):
    folder, notebook = Unzipped(built, tmp_path).folder, solve(built, "character")
    right = cell_of(notebook, "character")["source"]
    (folder / "character.ipynb").write_text(json.dumps(notebook))
    with chromium() as browser, jupyter_lab(browser, folder, tmp_path) as lab:
        page = lab.run_all("character.ipynb")
        command(page, "docmanager:save")
        give_name(page, "docmanager:save-as", "second.ipynb")
        command(page, "notebook:run-all-cells")  # Save As may have started a new kernel
        run_answer(page, right.replace("return restored", "return 0"))
        said = verdict(page)
        assert "Did you save?" in said
        assert "Ready" not in said

        command(page, "docmanager:save")
        said = verdict(page)
        assert "Checked second.ipynb" in said
        assert "85 of 100" in said

        give_name(page, "docmanager:rename", "final.ipynb")
        run_answer(page, right)
        command(page, "docmanager:save")
        (folder / "second.ipynb").write_text(json.dumps(notebook))  # newer, and the kernel's name
        assert "Ready to hand in: final.ipynb" in verdict(page)
