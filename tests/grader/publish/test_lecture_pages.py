"""`arena lectures`"""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from arena_grader import api
from helpers import arena

pytestmark = pytest.mark.slow


@pytest.fixture
def root(tmp_path):
    root = api.init(tmp_path / "course").root
    for path in (root / "notebooks").glob("lecture_[234]*"):
        path.unlink()
    return root


def add_lecture(root, *cells):
    nbformat.write(new_notebook(cells=list(cells)), root / "notebooks/lecture_5.ipynb")


def page(root, name):
    return BeautifulSoup((root / "lectures" / name).read_text("utf-8"), "html.parser")


def test_a_page_needs_no_other_file_and_holds_no_notes(root):
    links = "[game](campaign.ipynb) [one](lecture_1_objects.ipynb#Play) [web](https://example.org)"
    notes = new_markdown_cell("Private", metadata={"slideshow": {"slide_type": "notes"}})
    add_lecture(root, new_markdown_cell(links), notes)
    arena("lectures", "--course", root)
    first, added = page(root, "lecture_1_objects.html"), page(root, "lecture_5.html")
    assert "3 of 8 bags:" in first.text
    assert "Why objects? · 为什么需要对象？" in first.text
    assert "Notes." not in str(first)
    assert "white-space: pre-wrap" in first.select("head style")[-1].text
    assert not first.select("script, link")
    assert [each["src"][:15] for each in first.select("[src]")] == ["data:image/png;"]
    assert added.body.text.split() == ["game", "one", "web"]
    targets = [link["href"] for link in added.select("a")]
    assert targets == ["lecture_1_objects.html#Play", "https://example.org"]


def test_the_pages_follow_the_courses_language(root):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write('\nc.Arena.language = "zh"\n')
    arena("lectures", "--course", root)
    text = page(root, "lecture_1_objects.html").text
    assert "为什么需要对象？" in text
    assert "Why objects" not in text
    assert "讲稿" not in text


def test_a_lecture_that_fails_or_is_missing_is_named(root):
    (root / "notebooks/lecture_1_objects.ipynb").unlink()
    assert "holds no lecture_" in arena("lectures", "--course", root, fails=True)
    add_lecture(root, new_code_cell("1 / 0"))
    complaint = arena("lectures", "--course", root, fails=True)
    assert "lecture_5.ipynb stops with ZeroDivisionError" in complaint
    (root / "notebooks/lecture_5.ipynb").write_text("{")
    assert "not a readable notebook" in arena("lectures", "--course", root, fails=True)
    assert not (root / "lectures").exists()
