import json
import re

import pytest

from helpers import arena, read_notebook


@pytest.mark.slow
@pytest.mark.thorough
def test_the_demo_grades_a_class_links_to_it_and_keeps_the_visitors_work(tmp_path):
    folder = tmp_path / "demo"
    said = arena("demo", folder, "--no-lab")
    assert re.search(r"synthetic-01 +100 +150 +100", said)
    assert "ungradable" in said
    page = "".join(
        cell["source"] for cell in read_notebook(folder / "notebooks/start.ipynb")["cells"]
    )
    links = re.findall(r"\]\((.*?)\)", page)
    assert {"../reports/report.html", "../work/you/rpsls/rpsls.ipynb"} < set(links)
    assert all((folder / "notebooks" / link).exists() for link in links)

    mine = folder / "work/you/rpsls/rpsls.ipynb"
    mine.write_text(json.dumps(read_notebook(folder / "submitted/synthetic-01/rpsls/rpsls.ipynb")))
    before = mine.read_bytes()
    arena("new", "draft", "--course", folder)
    assert "Keeping" in arena("demo", folder, "--no-lab")
    assert mine.read_bytes() == before
    assert "1 new" in arena("collect", "rpsls", folder / "work", "--course", folder)
    arena("grade", "--course", folder)
    assert "you,rpsls,100," in arena("export", "--course", folder)
