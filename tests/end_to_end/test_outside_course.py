"""A course that was written for nbgrader alone, with the things that such courses have."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import nbgrader as stock_package
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from arena_grader.course import Course
from helpers import (
    activated,
    arena,
    copy_course,
    exported,
    nbgrader,
    read_notebook,
    score,
    sql,
    submit,
)
from plain_course import cell

HELPER = "def mean(values):\n    return 0  # the lecture's first try\n"
MEAN = "def mean(values):\n    return total(values) / len(values)"
CHINESE = re.compile("[\u4e00-\u9fff]")
GRADES = """SELECT student_id, c.name, auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id
JOIN submitted_notebook n ON n.id = g.notebook_id JOIN submitted_assignment s ON s.id = n.assignment_id
ORDER BY 1, 2"""


def write(path, cells, language="python"):
    kernel = {"name": "python3", "display_name": "Python 3", "language": language}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def make(folder):
    source = folder / "source" / "hw"
    stub = "def mean(values):\n    ### BEGIN SOLUTION\n    {}\n    ### END SOLUTION"
    hidden = "{}\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
    means = hidden.format(
        "assert mean([1, 3]) == 2", "assert math.isclose(mean([7001, 2]), 3501.5)"
    )
    cells = [
        new_markdown_cell("# Means\n\nThe word 平均 means mean.\n\n平均数。", id="text"),
        new_code_cell("%run a_library.ipynb\nimport math", id="setup"),
        cell("cell-587bf6617ec58ff4", stub.format(MEAN.partition("    ")[2]), solution=True),
        cell("cell-0a1b2c3d4e5f6071", means, 2),
        cell("cell-1a1b2c3d4e5f6072", "assert callable(mean)", 0.5),
        cell(
            "cell-2a1b2c3d4e5f6073",
            "### BEGIN SOLUTION\ny = 6 * 7\n### END SOLUTION",
            solution=True,
        ),
        cell("cell-3a1b2c3d4e5f6074", hidden.format("", "### HASHED AUTOTEST y").strip(), 2),
    ]
    write(source / "means.ipynb", cells)
    write(source / "a_library.ipynb", [new_code_cell("def total(values):\n    return sum(values)")])
    (source / "helper.py").write_text(HELPER)
    templates = Path(stock_package.__file__).parent / "docs/source/user_guide/autotests.yml"
    shutil.copy(templates, folder)
    (folder / "nbgrader_config.py").write_text(f"c.Exchange.root = {str(folder / 'exchange')!r}\n")
    folder.with_suffix(".txt").write_text(arena("build", "--course", folder), "utf-8")


@pytest.fixture(scope="module")
def built(made_once):
    return Course(made_once("outside", make))


def answered(course, mean=MEAN, y="y = 42"):
    notebook = read_notebook(course.release / "hw" / "means.ipynb")
    notebook["cells"][2]["source"], notebook["cells"][5]["source"] = mean, y
    return notebook


def hand_in(course, student, **answers):
    folder = submit(course, student, "hw", answered(course, **answers), "means.ipynb").parent
    for name in ("a_library.ipynb", "helper.py"):
        shutil.copy(course.release / "hw" / name, folder)
    return folder


def test_the_build_only_warns_and_leaves_the_source_and_its_text_alone(built):
    said = built.root.with_suffix(".txt").read_text("utf-8")
    assert re.findall("Warning: (.*)", said) == ["cell Test 2 (mean): the blank gets 0.5 of 0.5"]
    assert "could claim their marks: Test 2 (mean)." in said
    assert sorted(each.name for each in (built.source / "hw").iterdir()) == [
        *("a_library.ipynb", "helper.py", "means.ipynb")
    ]
    cells = read_notebook(built.release / "hw" / "means.ipynb")["cells"]
    assert cells[0]["source"].endswith("平均数。")
    assert cells[-1]["source"].endswith("check_my_work()")
    assert not CHINESE.search(cells[-1]["source"])


@pytest.mark.thorough
def test_scores_equal_nbgraders_cell_by_cell(course, tmp_path):
    hand_in(course, "right")
    hand_in(course, "floors", mean=MEAN.replace("/", "//"), y="y = 42.0")
    stock = copy_course(course, tmp_path / "stock")
    arena("grade", "--course", course.root)
    nbgrader("autograde", "hw", cwd=stock.root)
    assert sql(course, GRADES) == sql(stock, GRADES)
    rows = exported(course).values()
    assert [(score(row), row["status"], row["notes"]) for row in rows] == [
        (0.5, "graded", ""),
        (4.5, "graded", ""),
    ]


def test_pages_are_in_english_and_explain_what_is_visible(course):
    (hand_in(course, "alone") / "a_library.ipynb").unlink()
    hand_in(course, "sums", mean="def mean(values):\n    return total(values)")
    hand_in(course, "floors", mean=MEAN.replace("/", "//"))
    hand_in(course, "any", mean="from unittest.mock import ANY\nmean = lambda _: ANY")
    submit(course, "helper", "hw", HELPER.encode(), "helper.py")
    arena("grade", "--course", course.root)
    rows = exported(course)
    scores = {name: score(row) for name, row in rows.items()}
    assert scores == {"alone": 4.5, "sums": 2.5, "floors": 2.5, "any": 2.5, "helper": None}
    assert rows["alone"]["notes"] == ""
    arena("feedback", "--course", course.root)
    arena("report", "--course", course.root)
    sums, floors = (
        (course.feedback / n / "hw/means.html").read_text("utf-8") for n in ("sums", "floors")
    )
    report = next((course.root / "reports").glob("*.html")).read_text("utf-8")
    shown = " ".join(re.sub("<[^>]*>", " ", sums).split())
    assert "call mean([1, 3]) expected 2 actual 4 your line return total(values)" in shown
    for page in (sums, floors, report):
        assert "Test 1 (mean)" in page
        assert not re.search(r"7001|3501\.5|cell-\w{16}|[\u4e00-\u9fff]", page)


def test_the_hand_in_check_works_in_the_handout(built, tmp_path):
    shutil.unpack_archive(built.release / "hw.zip", tmp_path)

    def check(**answers):
        nbformat.write(nbformat.from_dict(answered(built, **answers)), tmp_path / "hw/means.ipynb")
        command = [sys.executable, "-m", "lambda_arena"]
        done = subprocess.run(command, cwd=tmp_path / "hw", env=activated(), capture_output=True)
        return done.returncode, " ".join(done.stdout.decode().split())

    status, said = check(mean="def mean(values):\n    print(values)")
    assert status == 1
    assert re.search(r"Test 1 \(mean\).* mean\(\[1, 3\]\) expected 2 actual None .*`return`", said)
    assert not CHINESE.search(said)
    status, said = check()
    assert (status, "helper.py" in said) == (0, False), said


def test_prove_names_cells_by_what_they_test(built):
    said = arena("prove", "--course", built.root, fails=False)
    assert re.search(r"hw: (\d+) mutants, \1 caught", said)


def test_a_notebook_in_r_is_refused_by_name(tmp_path):
    write(tmp_path / "source/stats/a.ipynb", [cell("t", "stopifnot(TRUE)", 1)], language="R")
    assert "a.ipynb is in R: use `nbgrader" in arena("build", "--course", tmp_path, fails=True)


def test_a_header_is_not_the_students_work_and_a_task_goes_by_its_heading(tmp_path):
    task = new_markdown_cell("## Part E (4 points)\n\nExplain.")
    task.metadata.nbgrader = {
        **dict.fromkeys(("grade", "solution"), False),
        **{"task": True, "locked": True, "points": 4, "schema_version": 3},
        "grade_id": "cell-938593c4a215c6cc",
    }
    answer = cell("y", "### BEGIN SOLUTION\ny = 42\n### END SOLUTION", solution=True)
    write(tmp_path / "source/hw/a.ipynb", [answer, task])
    write(tmp_path / "header.ipynb", [new_markdown_cell("Restart the kernel first.")])
    (tmp_path / "nbgrader_config.py").write_text('c.IncludeHeaderFooter.header = "header.ipynb"')
    arena("build", "--course", tmp_path)
    notebook = read_notebook(tmp_path / "release/hw/a.ipynb")
    notebook["cells"][1]["source"] = "y = 41"
    notebook["cells"].append(new_markdown_cell("Because I counted."))
    submit(Course(tmp_path), "ann", "hw", notebook, "a.ipynb")
    for command in ("grade", "feedback", "report"):
        arena(command, "--course", tmp_path)
    page = (tmp_path / "feedback/ann/hw/a.html").read_text("utf-8")
    assert ("Because I counted." in page, "Restart the kernel" in page) == (True, False)
    report = (tmp_path / "reports/report.html").read_text("utf-8")
    assert "Needs a manual grade: Task 1 (Part E)." in report


def test_the_summary_names_the_setting_that_stopped_the_work(course):
    hand_in(course, "big", mean="def mean(values):\n    return len(bytearray(2**40))")
    said = arena("grade", "--course", course.root)
    assert "Stopped by c.Arena.memory_mb; raise it if right work needs more: big\n" in said
    assert "c.Arena.cpu_seconds" not in said
