"""Wrong downloads, undoing, resubmissions, fixes by hand, one student's files, and names."""

import json
import zipfile

import pytest

from arena_grader import api
from arena_grader.course.synthetic import solve, unfinished
from arena_grader.formats import archives
from arena_grader.formats.files import read_files, zip_bytes
from arena_grader.formats.names import portable, readable
from arena_grader.gradebook.backups import backups
from helpers import arena, exported, score, sql
from plain_course import hand_in

ROSTER = "id,name,lms_user_id\nann,Ann One,101\nbo,Bo Two,102\n20270002,郑伟,103\n"


@pytest.fixture(scope="module")
def work(built):
    notebooks = {
        "right": solve(built, "rpsls"),
        "half": solve(built, "rpsls", [unfinished("choice_result")]),
        "character": solve(built, "character"),
        "player_boss": solve(built, "player_boss"),
    }
    return {name: json.dumps(notebook).encode() for name, notebook in notebooks.items()}


@pytest.fixture(autouse=True)
def enrolled(course, monkeypatch):
    monkeypatch.chdir(course.root)
    (course.root / "roster.csv").write_text(ROSTER, "utf-8")
    arena("roster", "roster.csv")


def download(files, name="download.zip", day=1):
    with zipfile.ZipFile(name, "w") as archive:
        for file, content in files.items():
            archive.writestr(zipfile.ZipInfo(file, (2027, 3, day, 0, 0, 0)), content)
    return name


def collect(files, *flags, day=1, **options):
    return arena("collect", "rpsls", download(files, day=day), *flags, **options)


def held(course, student="ann"):
    return read_files(course.submitted / student / "rpsls")


def canvas(content, attachment):
    return {f"{n}_{attachment}{n[-1]}_hw.ipynb": content for n in ("oneann_101", "twobo_102")}


@pytest.mark.parametrize(
    ("name", "other"),
    [("rpsls", "character"), ("character", "player_boss"), ("player_boss", "character")],
)
def test_another_problems_download_is_stopped(course, work, name, other):
    said = arena("collect", name, download(canvas(work[other], 9)), fails=True)
    assert f"looks like work for {other}, not {name}" in said
    assert not course.submitters(name)


def test_one_students_wrong_file_does_not_stop_the_class(course, work):
    assert "3 new" in collect(canvas(work["right"], 1) | {"郑伟_103_5_a.ipynb": work["character"]})


def test_a_forced_mistake_is_undone_and_the_right_download_is_taken(course, work):
    collect({"oneann_101_11_hw.ipynb": work["half"]})
    wrong = canvas(work["character"], 9) | {"stranger_7_7_hw.ipynb": work["character"]}
    assert "1 replaced, 1 new" in collect(canvas(work["character"], 9), "--force", "--dry-run")
    collect(wrong, "--force", "--add-unknown")
    arena("grade")
    assert "1 restored" in arena("collect", "rpsls", "--undo", "--dry-run")
    assert len(course.submitters("rpsls")) == 3
    assert "2 removed" in arena("collect", "rpsls", "--undo")
    assert held(course)["rpsls.ipynb"] == work["half"]
    assert list(read_files(course.root / "attempts").values()).count(work["character"]) == 3
    arena("grade")
    rows = exported(course, "rpsls")
    assert {id: score(row) for id, row in rows.items()} == {"ann": 50, "bo": None, "20270002": None}
    assert "1 replaced, 1 new" in collect(canvas(work["right"], 2))
    for _ in range(2):
        arena("collect", "rpsls", "--undo")
    assert not course.submitters("rpsls")
    assert "no collection of rpsls to undo" in arena("collect", "rpsls", "--undo", fails=True)


def test_a_dry_run_changes_nothing_and_a_real_one_is_backed_up(course, work):
    path = download(canvas(work["right"], 1) | {"stranger_7_7_hw.ipynb": work["right"]})
    before, book = read_files(course.root), sql(course, "SELECT * FROM student")
    assert "3 new" in arena("collect", "rpsls", path, "--add-unknown", "--dry-run")
    assert read_files(course.root) == before
    assert sql(course, "SELECT * FROM student") == book
    arena("collect", "rpsls", path, "--add-unknown")
    assert [each.contents["students"] for each in backups(course)[-3:]] == [0, 3, 4]


def test_a_then_b_then_a_again_is_graded_on_a(course, work):
    for day, name, outcome in [
        (1, "right", "new"),
        (2, "half", "replaced"),
        (1, "right", "older"),
        (3, "right", "replaced"),
        (2, "half", "older"),
    ]:
        files = {"Ann One_8_assignsubmission_file/r.ipynb": work[name]}
        assert f"1 {outcome}" in collect(files, day=day)
    assert held(course)["rpsls.ipynb"] == work["right"]


def test_a_fix_by_hand_stays_until_new_work_comes(course, work):
    broken = {"oneann_101_1_rpsls.ipynb": work["right"][:-9]}
    collect(broken)
    (course.submitted / "ann/rpsls/rpsls.ipynb").write_bytes(work["right"])
    assert "1 kept" in collect(broken, day=2)
    assert held(course)["rpsls.ipynb"] == work["right"]
    assert "changes by hand went to attempts/" in collect({"oneann_101_2_r.ipynb": work["half"]})
    assert list(read_files(course.root / "attempts").values()) == [work["right"]]


def test_an_emailed_notebook(course, work):
    collect(canvas(work["half"], 1))
    (course.root / "mail.ipynb").write_bytes(work["right"])
    emailed = "collect", "rpsls", "mail.ipynb"
    assert "add --student" in arena(*emailed, fails=True)
    assert "did you mean ann?" in arena(*emailed, "--student", "annn", fails=True)
    assert "1 replaced" in arena(*emailed, "--student", "ann")
    assert "1 older, 1 unchanged" in collect(canvas(work["half"], 1), day=2)
    assert held(course)["rpsls.ipynb"] == work["right"]
    assert "Canvas: 1 replaced\n" in collect(canvas(work["right"], 2), "--student", "bo")
    assert "none of 20270002's" in collect(canvas(b"", 3), "--student", "20270002", fails=True)


def test_dropped_and_withdrawn_work_is_filed_but_named(course, work):
    collect(canvas(work["half"], 1))
    arena("drop", "ann")
    arena("withdraw", "rpsls", "--student", "bo")
    said = collect(canvas(work["half"], 1))
    assert "ann: dropped, so not graded" in said
    assert "bo: this work stays withdrawn" in said
    assert "bo: their grade was withdrawn, but this new" in collect(canvas(work["right"], 2))
    assert "--undo`: ann" in arena("roster", "roster.csv")


def test_a_student_whom_nbgrader_removed_is_not_brought_back(course, work):
    collect(canvas(work["half"], 1))
    sql(course, "INSERT INTO arena_result VALUES ('rpsls', 'ann', 'graded', '{}', '')")
    sql(course, "DELETE FROM student WHERE id = 'ann'")
    assert api.import_roster(course, "roster.csv").dropped == ["ann"]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("20270002.ipynb", "20270002_v2.ipynb"),
        ("20270002_v9.ipynb", "20270002_v10.ipynb"),
        ("20270002.ipynb", "20270002 (1).ipynb"),
        ("20270002_v2.ipynb", "20270002_final.ipynb"),
        ("20270002/a.ipynb", "20270002_v2/a.ipynb"),
    ],
)
def test_the_later_version_is_taken(course, work, older, newer):
    collect({newer: work["right"], older: work["half"], "ann.ipynb": work["half"]})
    assert held(course, "20270002") == {"rpsls.ipynb": work["right"]}


def test_a_later_script_beats_an_earlier_notebook(course, work):
    cells = json.loads(work["right"])["cells"]
    answers = [c["source"] for c in cells if c["metadata"].get("nbgrader", {}).get("solution")]
    script = "\n\n".join(answers).encode()
    collect({"oneann_101_1_rpsls.ipynb": work["half"], "oneann_101_2_rpsls.py": script})
    assert held(course) == {"rpsls.py": script}
    collect({"twobo_102_1_rpsls.ipynb": work["half"], "twobo_102_2_helper.py": b"X = 1"})
    assert set(held(course, "bo")) == {"rpsls.ipynb", "helper.py"}


def test_a_file_that_is_too_large_is_called_so(course, work, monkeypatch):
    monkeypatch.setattr(archives, "STUDENT_BYTES", 1000)
    said = collect({"oneann_101_1_rpsls.ipynb": work["right"]})
    assert "it is over" in said
    assert "handed in" not in said
    assert b"it is over" in held(course)["nothing_usable.txt"]
    assert "could not be collected (oneann_101_1_rpsls.ipynb: it is over" in arena("grade", "rpsls")


@pytest.mark.parametrize("name", ["郑伟", "谢强", "张三", "陆平", "卢萍"])
def test_names_in_gbk_that_may_be_valid_utf8(name):
    assert readable(f"{name}_5_file".encode("gbk")) == f"{name}_5_file"


@pytest.mark.parametrize("name", ["José Muñoz", "Иван", "Łukasz Żółć", "Νίκος", "郑伟", "Şükrü"])
def test_names_in_utf8_stay(name):
    assert readable(name.encode()) == name


def test_an_id_with_a_backslash(course, work):
    (course.root / "more.csv").write_text("id,name\nAD\\amy,Amy A\n")
    arena("roster", "more.csv")
    collect({"HW_AD\\amy_尝试_2027-03-01-08-00-00_rpsls.ipynb": work["right"]})
    assert course.submitters("rpsls") == ["AD_amy"]
    assert "1 unchanged" in collect({"r.ipynb": work["right"]}, "--student", "AD\\amy")


def test_names_suit_windows_and_cannot_steer_the_terminal(course, work):
    files = {f"ann/{name}": b"x" for name in ("aux.txt", "a:b?.txt", "end.", "\x1b[2Jred.txt")}
    said = collect(files | {"ann/r.ipynb": work["right"], "\x1b]0;x\x07/r.ipynb": work["right"]})
    assert set(held(course)) == {"aux_.txt", "a_b_.txt", "end_", "rpsls.ipynb"}
    assert "\x1b" not in said
    assert "\x1b" not in arena("collect", "rpsls", "\x1b[2J.zip", fails=True)
    assert portable("COM1") == "COM1_"


def test_one_of_two_notebooks(plain, tmp_path):
    first = (hand_in(plain, "draft") / "first.ipynb").read_bytes()
    (tmp_path / "one.zip").write_bytes(zip_bytes({"amy_1_2_first.ipynb": first}))
    (warning,) = api.collect(plain, "ps1", tmp_path / "one.zip").warnings
    assert "second.ipynb" in warning
    assert "first.ipynb" in read_files(plain.submitted / "amy-1" / "ps1")


def test_a_github_classroom_roster(course, work):
    (course.root / "classroom.csv").write_text(
        "identifier,github_username,github_id,name\n"
        "ann,octo-ann,9001,Nickname\nBo Two,bo2,9002,\ncy@example.edu,,,\n"
    )
    assert "1 new, 2 already known" in arena("roster", "classroom.csv")
    collect({f"rpsls-{login}/r.ipynb": work["right"] for login in ("octo-ann", "bo2")})
    assert course.submitters("rpsls") == ["ann", "bo"]
    assert sql(course, "SELECT first_name FROM student WHERE id = 'ann'") == [("Ann",)]
