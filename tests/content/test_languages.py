"""Our notebooks split cleanly, and hold nothing that breaks when it is pasted into code."""

import re

import pytest

from arena_grader.course.languages import cell_in
from helpers import REPO, read_notebook

NOTEBOOKS = [
    *sorted(REPO.glob("source/*/*.ipynb")),
    *sorted(REPO.glob("notebooks/*.ipynb")),
    REPO / "autograder/arena_grader/new.ipynb",
]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
# Dashes, operators and spaces that pass for ASCII ones.
LOOKALIKES = re.compile("[\u2010-\u2013\u2212\u00d7\u00f7\u2260\u2264\u2265\u00a0\u200b\u3000]")


@each_notebook
@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_cell_splits_and_keeps_its_tables(path, language):
    for cell in read_notebook(path)["cells"]:
        source, is_clean = cell_in(cell["cell_type"], cell["source"], language)
        assert is_clean, cell["id"]
        for mark in ("|", "```", "<details>", "</details>", "<p>"):
            assert source.count(mark) == cell["source"].count(mark), cell["id"]


@each_notebook
def test_what_a_student_may_copy_is_ascii(path):
    for cell in read_notebook(path)["cells"]:
        assert not LOOKALIKES.findall(cell["source"]), cell["id"]
        if cell["cell_type"] == "markdown":
            for code in re.finditer(r"`[^`\n]+`|<code>.*?</code>", cell["source"]):
                assert code[0].isascii(), cell["id"]


def test_no_hint_holds_a_lookalike():
    for path in [*REPO.glob("lib/lambda_arena/*/hints.toml"), REPO / "docs/student.md"]:
        assert not LOOKALIKES.findall(path.read_text("utf-8")), path
