"""What Formgrader is given to show."""

import base64
import json
import re
import sys

import nbformat
import pytest
from nbconvert import HTMLExporter

import plain_course
from arena_grader.grading import inert
from helpers import arena, cell_of, read_notebook, submit
from lambda_arena.checks import REPORT_MIME, progress

PNG = "iVBORw0KGgo="
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" onload="run()">'
    '<script>run()</script><a x:href="javascript:run()"><circle r="7"/></a>'
    '<set attributeName="onclick" to="run()"/><foreignObject><iframe/></foreignObject></svg>'
)
HTML = (
    '<table onclick="run()"><tr><td>kept</td></tr></table><script src="run()"></script>'
    '<iframe srcdoc="run()"></iframe><a href=" JaVa&#115;cript:run()">link</a>'
    f'<img src="data:image/png;base64,{PNG}" onerror="run()">{SVG.replace(">run()<", "><")}'
)
OUTPUTS = {
    "text/html": HTML,
    "text/markdown": "[link](javascript:run())",
    "text/latex": r"$\href{javascript:run()}{x}$",
    "image/svg+xml": SVG,
    "image/png": '" onerror="run()',
    "application/javascript": "run()",
    "application/vnd.jupyter.widget-view+json": {"model_id": "run()"},
}


def test_graded_folders_hold_nothing_that_runs_and_a_blank_says_why(plain):
    shows = f"\nfor item in {OUTPUTS!r}.items():\n    display(dict([item]), raw=True)"
    essay = f"**Bold** ![plot](attachment:a.png)\n\n{HTML}\n\n[x][y]\n\n[y]: javascript:run()"
    folder = plain_course.hand_in(plain, "ada", plain_course.RIGHT + shows, essay)
    notebook = read_notebook(folder / "first.ipynb")
    cell_of(notebook, "essay")["attachments"] = {
        "a.png": {"image/png": PNG},
        "b.svg": {"image/svg+xml": base64.b64encode(SVG.encode()).decode()},
        "c.html": {"text/html": "run()"},
    }
    notebook["cells"].append({"cell_type": "raw", "metadata": {}, "source": HTML})
    submit(plain, "ada", "ps1", notebook, "first.ipynb")
    for name, content in (("page.html", HTML), ("plot.svg", SVG), ("data.csv", "1")):
        (folder / name).write_text(content)
    submit(plain, "bo", "ps1", b"", "first.ipynb")
    arena("grade", "--course", plain.root)

    graded = plain.autograded / "ada" / "ps1"
    notebook = nbformat.read(graded / "first.ipynb", as_version=4)
    nbformat.validate(notebook)
    cell_of(notebook, "square").source = ""  # code is shown as text
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    (attached,) = cell_of(notebook, "essay").attachments["b.svg"].values()
    drawings = [base64.b64decode(attached).decode(), (graded / "plot.svg").read_text()]
    for shown in (json.dumps(notebook), page, *drawings):
        assert not re.search(r"run\(\)|<script|<iframe|widget-view", shown)
    assert all('<circle r="7"' in drawing for drawing in drawings)
    assert page.count("<td>kept</td>") == 3
    assert page.count(f"data:image/png;base64,{PNG}") == 4
    assert "<strong>Bold</strong>" in page
    assert (graded / "data.csv").exists()
    assert not (graded / "page.html").exists()

    blank = nbformat.read(plain.autograded / "bo" / "ps1" / "first.ipynb", as_version=4)
    nbformat.validate(blank)
    assert re.search("not the student’s work.*first.ipynb.* empty", blank.cells[0].source)


@pytest.mark.parametrize(
    "source", ["> a < b & $x<1$", "`a<b` and [docs](https://example.org)", "```\n<script>\n```"]
)
def test_markdown_without_html_stays_as_it_was_typed(source):
    assert inert.markdown(source, {}) == source


def test_pictures_and_our_own_data_stay():
    data = {"image/png": PNG, "text/plain": "<Figure>", REPORT_MIME: {"actual": "<b>"}}
    output = {"data": data, "metadata": {"image/png": {"width": 300}}}
    assert inert.output(output) == output


def test_without_nbconvert_markup_becomes_text(monkeypatch):
    for module in ("nbconvert.preprocessors.sanitize", "nbconvert.filters.markdown_mistune"):
        monkeypatch.setitem(sys.modules, module, None)
    inert._sanitizer.cache_clear()
    table = progress({"Character.heal": 15})._repr_html_()
    assert inert.html(table) == table  # so ordinary grading never loads it
    assert inert.html("<script>") == "&lt;script&gt;"
    assert inert.markdown("<script>", {}) == "<div><pre>&lt;script&gt;</pre></div>"
