import io
import json
import os
import subprocess
import zipfile

import pytest

from arena_grader.collect import unpacking
from arena_grader.course.synthetic import solve, unfinished
from arena_grader.formats.files import read_files, write_files, zip_bytes
from helpers import arena, exported, score, sql

ROSTER = "id,first_name,last_name,lms_user_id\na_one,Ann,One,3143\nb2,三,张,77\nabsent,No,Show,78\n"


@pytest.fixture
def work(course):
    (course.root / "roster.csv").write_text(ROSTER, "utf-8")
    arena("roster", course.root / "roster.csv", "--course", course.root)
    notebooks = solve(course, "rpsls"), solve(course, "rpsls", [unfinished("choice_result")])
    return [json.dumps(notebook).encode() for notebook in notebooks]


def collect(course, files, *flags, unpacked=False, **options):
    path = course.root.parent / "download"
    if unpacked:
        write_files(path, files)
    else:
        path.write_bytes(files if isinstance(files, bytes) else zip_bytes(files))
    return arena("collect", "rpsls", path, "--course", course.root, *flags, **options)


def scores(course):
    arena("grade", "--course", course.root)
    return {id: score(row) for id, row in exported(course, "rpsls").items()}


def downloads(right, half):
    zipped = zip_bytes(
        {"hw/我的作业.ipynb": half, "hw/.ipynb_checkpoints/x.ipynb": right, "__MACOSX/hw/._x": b""}
    )
    return {
        "Canvas": {
            "one_ann_3143_99_rpsls.ipynb": half,
            "one_ann_LATE_3143_100_rpsls-1.ipynb": right,
            "anon_77_5_all.zip": zipped,
            "stranger_9_9_rpsls.ipynb": right,
        },
        "Moodle": {
            "Ann One_812_assignsubmission_file_/rpsls (1).ipynb": right,
            "Ann One_812_assignsubmission_onlinetext/onlinetext.html": b"Hi",
            "张三_813_assignsubmission_file_all.zip": zipped,
            "stranger_9_assignsubmission_file/rpsls.ipynb": right,
        },
        "Blackboard": {
            "HW_6_a_one_attempt_2026-10-24-23-41-07_rpsls.ipynb": right,
            "HW_6_a_one_attempt_2026-10-24-23-41-07.txt": b"receipt",
            "HW_6_a_one_attempt_2026-10-23-08-00-00_rpsls.ipynb": half,
            "HW_6_b2_attempt_2026-10-24-01-00-00_all.zip": zipped,
            "HW_6_stranger_attempt_2026-10-24-01-00-00_rpsls.ipynb": right,
        },
        "a folder for each student": {
            "all/rpsls-a_one/week 6/rpsls.ipynb": right,
            "all/rpsls-a_one/week 6/timestamp.txt": b"2001-01-01 00:00:00 UTC",
            "all/张三.zip": zipped,
            "all/stranger/rpsls.ipynb": right,
        },
    }


@pytest.mark.parametrize("unpacked", [False, True])
@pytest.mark.parametrize("system", downloads(b"", b""))
def test_each_system(course, work, system, unpacked):
    files = downloads(*work)[system]
    said = collect(course, files, "--timezone", "Asia/Shanghai", unpacked=unpacked)
    assert f"from {system}: 2 new" in said
    assert "stranger is not on the roster" in said.replace("stranger-9", "stranger")
    assert "__MACOSX: not work" in said
    assert scores(course) == {"a_one": 100, "b2": 50, "absent": None}
    assert (course.submitted / "b2" / "rpsls" / "rpsls.ipynb").exists()
    times = sql(course, "SELECT timestamp FROM submitted_assignment WHERE student_id = 'a_one'")
    assert times == [("2026-10-24 15:41:07.000000" if system == "Blackboard" else None,)]
    assert exported(course, "rpsls")["a_one"]["late"] == "yes" * (system == "Canvas")
    again = collect(course, files, "--timezone", "+8", "--add-unknown", unpacked=unpacked)
    assert "2 unchanged" in again
    assert "1 new" in again


def test_no_attempt_is_lost_and_an_old_download_does_not_win(course, work):
    old, new = {"one_3143_1_rpsls.ipynb": work[1]}, {"one_3143_2_final.ipynb": work[0]}
    for files, outcome in ((old, "1 new"), (new, "1 replaced"), (old, "1 older")):
        assert outcome in collect(course, files)
    assert scores(course)["a_one"] == 100
    assert list(read_files(course.root / "attempts").values()) == [work[1]]


def test_namesakes_are_not_guessed(course, work):
    sql(course, "INSERT INTO student (id, first_name, last_name) VALUES ('a_two', 'Ann', 'One')")
    files = {f"{name}_assignsubmission_file/r.ipynb": work[0] for name in ("Ann One_1", "张 三_2")}
    assert "could be a_one or a_two" in collect(course, files)
    assert course.submitters("rpsls") == ["b2"]


def test_names_in_gbk(course, work):
    placeholder = zip_bytes({"XXXX_5_assignsubmission_file/rpsls.ipynb": work[0]})
    collect(course, placeholder.replace(b"XXXX_5", "张三_5".encode("gbk")))
    assert course.submitters("rpsls") == ["b2"]


def test_unsafe_entries_and_bombs_are_refused_and_the_rest_is_placed(course, work, monkeypatch):
    monkeypatch.setattr(unpacking, "STUDENT_BYTES", 10**6)
    nested = work[0]
    for name in ("rpsls.ipynb", "1.zip", "2.zip", "3.zip"):
        nested = zip_bytes({name: nested})
    files = {"a_one/rpsls.ipynb": work[0], "a_one/../../out": b"x", "/abs": b"x"}
    buffer = io.BytesIO(
        zip_bytes(files | {"b2/bomb.zip": zip_bytes({"z": bytes(10**7)}), "b2/deep.zip": nested})
    )
    with zipfile.ZipFile(buffer, "a") as archive:
        link = zipfile.ZipInfo("a_one/link.py")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "../../gradebook.db")
    said = collect(course, buffer.getvalue())
    for reason in (
        "out: it points outside",
        "/abs: it points outside",
        "is a link",
        "too large unpacked",
        "nested more",
    ):
        assert reason in said
    assert list(read_files(course.submitted)) == [
        "a_one/rpsls/rpsls.ipynb",
        "b2/rpsls/nothing_usable.txt",
    ]
    assert scores(course)["b2"] is None
    monkeypatch.setattr(unpacking, "DOWNLOAD_ENTRIES", 2)
    assert "2 entries" in collect(course, files, fails=True)
    assert "nor a whole zip" in collect(course, zip_bytes(files)[:-30], fails=True)


def test_a_fork_takes_its_time_from_its_last_commit(course, work):
    fork = course.root.parent / "download" / "b2"
    write_files(fork, {"src/game/rpsls.ipynb": work[0], "README.md": b"Mine"})
    environment = os.environ | {"GIT_COMMITTER_DATE": "2026-10-24T23:00:00+08:00"}
    identity = ["-c", "user.name=s", "-c", "user.email=s@example.org"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Done"]):
        subprocess.run(["git", *words], cwd=fork, env=environment, check=True)
    assert "README.md: it is not beside" in collect(course, {}, unpacked=True)
    assert (
        course.submitted / "b2/rpsls/timestamp.txt"
    ).read_text() == "2026-10-24 15:00:00.000000 UTC"

    write_files(fork, {"src/game/notes.txt": b"For another problem"})
    environment["GIT_COMMITTER_DATE"] = "2026-11-30T12:00:00Z"
    for words in (["add", "."], [*identity, "commit", "-qm", "More"]):
        subprocess.run(["git", *words], cwd=fork, env=environment, check=True)
    collect(course, {}, unpacked=True)
    assert (course.submitted / "b2/rpsls/timestamp.txt").read_text().startswith("2026-10-24")


def test_blackboard_times_change_only_with_a_zone(course, work):
    files = {"HW_b2_attempt_2026-10-24-12-00-00_rpsls.ipynb": work[0]}
    for flags, hour in ((["--timezone", "+8"], "04"), ([], "04"), (["--timezone", "+1"], "11")):
        collect(course, files, *flags)
        assert f" {hour}:00" in (course.submitted / "b2/rpsls/timestamp.txt").read_text()


def test_a_match_on_part_of_a_name_is_cautious_and_reported(course, work):
    sql(course, "INSERT INTO student (id, first_name) VALUES ('20210009', 'Nine')")
    files = {"b2-friend/x.ipynb": work[0], "20210009郑一.ipynb": work[0], "a_one/x.ipynb": work[0]}
    said = collect(course, files | {"old-a_one/x.ipynb": work[1], "rpsls.ipynb": work[0]})
    assert course.submitters("rpsls") == ["20210009", "a_one"]
    assert "20210009: matched by a part of the name" in said
    assert "named after nobody" in said


def test_work_that_was_displaced_does_not_come_back_with_its_download(course, work):
    old, new = ({"张三_5_assignsubmission_file/r.ipynb": each} for each in reversed(work))
    assert ["1 older" in collect(course, files) for files in (old, new, old)] == [
        False,
        False,
        True,
    ]


def test_a_roster_claims_those_who_were_collected_before_it(course):
    collect(
        course,
        {"Ann One_8_assignsubmission_file/r.ipynb": json.dumps(solve(course, "rpsls")).encode()},
    )
    (course.root / "roster.csv").write_text(ROSTER, "utf-8")
    assert "1 already known" in arena("roster", course.root / "roster.csv", "--course", course.root)
    assert scores(course) == {"ann-one-8": 100, "b2": None, "absent": None}
