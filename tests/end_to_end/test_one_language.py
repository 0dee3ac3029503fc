"""A course in English or in Chinese alone, from the build to the feedback."""

import json
import re
import shutil
from html import unescape

import pytest
from bs4 import BeautifulSoup

from arena_grader.course import Course
from arena_grader.course.synthetic import solve
from arena_grader.formats.files import read_files
from handouts import Unzipped
from helpers import (
    STOCK,
    arena,
    cell_of,
    configure,
    copy_course,
    edit_source,
    exported,
    mistake,
    nbgrader,
    read_notebook,
    score,
    sql,
    submit,
)

CHINESE = re.compile("[\u3001-\u303f\u4e00-\u9fff\uff01-\uff5e]")
ENGLISH = re.compile(r"\b[A-Za-z]+ [a-z]+ [a-z]+\b")
CODE = re.compile(r"<(style|pre|code)>.*?</\1>|```.*?```|`[^`]*`|<[^<>]*>|“.*?”", re.DOTALL)


def assert_only(language, words):
    if language == "en":
        assert not CHINESE.findall(words)
    else:
        assert CHINESE.search(words)
        assert not ENGLISH.findall(CODE.sub("|", words))


def handout_of(course):
    return read_notebook(course.release / "character" / "character.ipynb")


def answered(course, *mistakes):
    """The handout as it is, with only its answer cell changed."""
    notebook = handout_of(course)
    solved = solve(course, "character", [mistake("character", name) for name in mistakes])
    answer = cell_of(solved, "character")["source"]
    cell_of(notebook, "character")["source"] = re.sub(r'""".*"""|# .*', "", answer)
    return notebook


@pytest.fixture(scope="module", params=["en", "zh"])
def taught(request, built, made_once):
    def make(folder):
        course = copy_course(built, folder, f"c.Arena.language = {request.param!r}")
        said = arena("build", "character", "--course", course.root)
        assert "still hold" not in said

    return Course(made_once(f"taught-{request.param}", make) / "course")


def test_the_handout_and_the_lectures(taught):
    lectures = sorted((taught.root / f"notebooks-{taught.language}").glob("*.ipynb"))
    assert len(lectures) == 6
    for notebook in [handout_of(taught), *map(read_notebook, lectures)]:
        words = []
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown" or taught.language == "en":
                words.append(cell["source"])
            else:
                words += re.findall(r'""".*"""|# .*', cell["source"])
        assert_only(taught.language, "\n".join(words))
    files = read_files(taught.release / "character")
    assert_only(taught.language, files["README.md"].decode())
    starter = files["character.py"].decode()
    compile(starter, "starter", "exec")
    assert_only(taught.language, starter if taught.language == "en" else starter[:200])


def test_the_checks_and_the_hand_in_check(taught, tmp_path):
    check = Unzipped(taught, tmp_path)
    status, said = check({"character.ipynb": json.dumps(answered(taught, "buff-skipped")).encode()})
    assert status == 1
    assert {"en": "hint: ", "zh": "提示: "}[taught.language] in said
    assert_only(taught.language, re.sub(r"(?m)^ *(代码|检查) .*", "", said))
    status, said = check({"character.ipynb": json.dumps(answered(taught)).encode()})
    assert status == 0
    assert_only(taught.language, said)


def test_grades_and_pages(taught, built, tmp_path):
    course = copy_course(taught, tmp_path)
    wrong = answered(course, "buff-skipped")
    submit(course, "wrong", "character", wrong)
    submit(course, "both", "character", answered(built, "buff-skipped"))
    submit(course, "blank", "character", handout_of(course))
    # The whole folder, with the answers in the script and the notebook untouched.
    submit(course, "script", "character", handout_of(course))
    script = "from lambda_arena import Buff\n" + cell_of(answered(course), "character")["source"]
    submit(course, "script", "character", script.encode(), "character.py")
    # The answers in a renamed notebook, beside the untouched script.
    submit(course, "renamed", "character", answered(course), "mine.ipynb")
    shutil.copy(course.release / "character/character.py", course.submitted / "renamed/character")
    # The starter, with one method half written.
    starter = (course.release / "character/character.py").read_text("utf-8")
    submit(
        course,
        "starter",
        "character",
        starter.replace("raise NotImplementedError", "return 77", 1).encode(),
        "character.py",
    )
    arena("grade", "character", "--course", course.root)
    rows = exported(course, "character")
    assert 0 < score(rows["wrong"]) == score(rows["both"]) < 100
    assert rows["wrong"]["status"] == rows["both"]["status"]
    assert [score(rows[name]) for name in ("blank", "script", "renamed")] == [0, 100, 100]

    arena("feedback", "character", "--show-hidden", "--course", course.root)
    for student in ("wrong", "blank", "script", "renamed", "starter"):
        page = (course.feedback / student / "character" / "character.html").read_text("utf-8")
        assert_only(course.language, page)
        assert "Predict first" not in page  # our text is not passed off as the student's work
    work = BeautifulSoup(page, "html.parser").select_one(".work").text.strip()
    assert work.startswith("class Character")
    assert "return 77" in work
    assert "__main__" not in work
    arena("report", "character", "--course", course.root)
    report = unescape((course.root / "reports" / "character.html").read_text("utf-8"))
    assert_only(course.language, re.search('class="hint">(.*)</span>', report)[1])

    course = configure(course, 'c.Arena.language = "both"')
    arena("build", "character", "--course", course.root)
    assert exported(course, "character") == rows


@pytest.mark.slow
@pytest.mark.thorough
def test_stock_nbgrader_grades_it(taught, tmp_path):
    course = copy_course(taught, tmp_path)
    submit(course, "right", "character", answered(course))
    nbgrader("autograde", "character", STOCK, cwd=course.root)
    assert sql(course, "SELECT sum(auto_score) FROM grade") == [(100,)]


def test_the_build_names_what_it_cannot_split_and_keeps_a_lecturers_edits(course):
    course = configure(course, 'c.Arena.language = "en"')
    arena("build", "rpsls", "--course", course.root)
    copies = course.root / "notebooks-en"
    edited = (copies / "start.ipynb").read_text("utf-8").replace("# Lambda Arena", "# Week 1")
    (copies / "start.ipynb").write_text(edited, "utf-8")
    source = course.root / "notebooks" / "campaign.ipynb"
    source.write_text(source.read_text("utf-8").replace("The campaign", "The quest"), "utf-8")
    edit_source(course, "rpsls", "title", lambda _: "attack 攻击 20")

    said = arena("build", "rpsls", "--course", course.root)
    assert "source/rpsls/rpsls.ipynb, cell 1 ('attack 攻击 20')" in said
    assert "kept your edits to start.ipynb" in said
    assert (copies / "start.ipynb").read_text("utf-8") == edited
    assert "The quest" in (copies / "campaign.ipynb").read_text("utf-8")


def test_another_language_is_refused(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.Arena.language = "fr"\n')
    said = arena("build", "--course", course.root, fails=True)
    assert """c.Arena.language must be "en", "zh" or "both", not 'fr'""" in said
