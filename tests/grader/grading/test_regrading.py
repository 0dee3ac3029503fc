"""Running the grader again: after changes, kills, rivals and a full disk."""

import errno
import os
import signal
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import pytest

from arena_grader.course.synthetic import solve, synthetic_work, unfinished
from arena_grader.formats.files import read_files
from helpers import arena, copy_course, edit_source, exported, score, sql, submit, thorough


def grade(course, *flags, **options):
    return arena("grade", "--course", course.root, *flags, **options)


def tables(course):
    names = [name for (name,) in sql(course, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {name: sorted(sql(course, f"SELECT * FROM {name}"), key=repr) for name in names}


def test_only_what_changed_is_regraded_and_ids_are_text(course):
    for student in ("a[1]", "007"):
        submit(course, student, "rpsls", solve(course, "rpsls"))
    assert "unchanged" not in grade(course)
    assert "(2 unchanged)" in grade(course)
    assert "unchanged" not in grade(course, "--force")

    path = course.submitted / "007" / "rpsls" / "rpsls.ipynb"
    before = path.stat()
    submit(course, "007", "rpsls", solve(course, "rpsls", [unfinished("choice_result")]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "(1 unchanged)" in grade(course)
    assert {name: score(row) for name, row in exported(course, "rpsls").items()} == {
        "007": 50,
        "a[1]": 100,
    }

    edit_source(course, "rpsls", "choice_result-five", lambda source: source + "\n# stricter")
    assert "run `arena build`" in grade(course, fails=True)
    arena("build", "rpsls", "--course", course.root)
    for command in ("export", "feedback", "report"):
        assert "changed since it was graded" in arena(command, "--course", course.root, fails=True)
    assert "unchanged" not in grade(course)


def test_manual_work_outlives_a_regrade_and_a_broken_resubmission(course):
    wrong = solve(course, "rpsls", [unfinished("choice_to_number")])
    submit(course, "ada", "rpsls", wrong)
    grade(course)
    sql(course, "UPDATE grade SET manual_score = 2 WHERE auto_score = 0")
    sql(course, "UPDATE comment SET manual_comment = 'See me'")
    submit(course, "ada", "rpsls", b"{")
    grade(course)
    row = exported(course, "rpsls")["ada"]
    assert (row["score"], row["status"]) == ("", "ungradable")
    submit(course, "ada", "rpsls", wrong)
    grade(course)
    row = exported(course, "rpsls")["ada"]
    assert score(row) == 89
    assert "marked by hand" in row["notes"]
    assert set(sql(course, "SELECT manual_comment FROM comment")) == {("See me",)}


def test_odd_folders_stop_nobody(course):
    submit(course, "amy", "rpsls", solve(course, "rpsls"))
    data = submit(course, "amy", "rpsls", b"x", "data")
    submit(course, os.fsdecode("张三".encode("gbk")), "rpsls", b"")
    grade(course)
    data.unlink()
    submit(course, "amy", "rpsls", b"x", "data/a.txt")
    assert "1 graded in" in grade(course)


@pytest.fixture(scope="module")
def classroom(built, tmp_path_factory):
    """An ungraded class, and a copy of it graded without a break."""
    course = copy_course(built, tmp_path_factory.mktemp("class"))
    for number, work in enumerate(islice(synthetic_work(course, "player_boss"), 70)):
        submit(course, f"s{number:02}", "player_boss", work)
    unbroken = copy_course(course, tmp_path_factory.mktemp("unbroken"))
    grade(unbroken)
    return course, unbroken


@pytest.mark.parametrize(
    ("how", "after"),
    [thorough(signal.SIGKILL, 1), (signal.SIGKILL, 25), thorough(signal.SIGINT, 10)],
)
def test_a_run_that_is_cut_short_resumes_to_the_same_gradebook(classroom, tmp_path, how, after):
    course, unbroken = copy_course(classroom[0], tmp_path), classroom[1]
    run = subprocess.Popen(
        [sys.executable, "-m", "arena_grader", "grade"],
        cwd=course.root,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        # A background job hands on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(list(course.autograded.glob("*"))) < after:
        assert run.poll() is None
        time.sleep(0.005)
    run.send_signal(signal.SIGSTOP)
    assert "another arena command" in grade(course, fails=True)
    run.send_signal(how)
    run.send_signal(signal.SIGCONT)
    assert "Traceback" not in run.communicate()[1]
    assert run.returncode != 0
    assert not list(tmp_path.glob("arena-*"))
    grade(course)
    assert tables(course) == tables(unbroken)
    assert read_files(course.autograded) == read_files(unbroken.autograded)


def test_a_full_disk_damages_nothing(classroom, tmp_path, monkeypatch):
    course, write = copy_course(classroom[1], tmp_path), Path.write_bytes
    submit(course, "s01", "player_boss", solve(course, "player_boss"))

    def fills_up(path, content):
        write(path, content[:10])
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    monkeypatch.setattr(Path, "write_bytes", fills_up)
    assert "No space left" in grade(course, fails=True)
    monkeypatch.undo()
    assert tables(course) == tables(classroom[1])
    assert read_files(course.autograded) == read_files(classroom[1].autograded)
    assert "(69 unchanged)" in grade(course)


def test_a_folder_where_the_instructor_has_a_file_stops_nobody(course):
    (course.source / "rpsls" / "data").write_text("ours")
    for student in ("amy", "bo"):
        submit(course, student, "rpsls", solve(course, "rpsls"))
    submit(course, "amy", "rpsls", b"x", "data/mine.txt")
    assert "1 graded, 1 ungradable" in grade(course)
