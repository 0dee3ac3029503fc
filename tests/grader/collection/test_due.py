import pytest

from arena_grader.course import ArenaError
from arena_grader.course.synthetic import solve
from arena_grader.formats.times import in_utc, read_instant
from helpers import STOCK, arena, configure, copy_course, exported, nbgrader, score, sql, submit


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2026-10-24 23:59:00 MDT", "2026-10-25 05:59:00"),
        ("2026-10-24 23:59:00 +0800", "2026-10-24 15:59:00"),
        ("2026-10-24T23:59-03:30", "2026-10-25 03:29:00"),
        ("2026-10-24 23:59 UTC+8", "2026-10-24 15:59:00"),
        ("2026-10-24 23:59:00.250000 UTC", "2026-10-24 23:59:00.250000"),
        ("2026-10-24T23:59:00Z", "2026-10-24 23:59:00"),
        ("Oct 24 2026 11:59 pm america/new_york", "2026-10-25 03:59:00"),
        ("24/10/2026 5pm GMT-5", "2026-10-24 22:00:00"),
        ("2026年3月4日 23：59", "2026-03-04 15:59:00"),
        ("2026-11-01 01:30 EST", "2026-11-01 06:30:00"),
    ],
)
def test_instants(text, utc):
    assert str(in_utc(read_instant(text, "Asia/Shanghai"))) == utc


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2026-10-24 23:59", "no time zone"),
        ("2026-10-24", "time of day"),
        ("2026-10-24 +08:00", "not a date"),
        ("2026-10-24 23:59 CST", "several meanings"),
        ("2026-07-01 23:59 EST", "keeps EDT"),
        ("03/04/2027 23:59 UTC", "more than one day"),
        ("Friday 23:59 UTC", "more than one day"),
        ("2026-02-30 23:59 UTC", "not a date"),
        ("2026-11-01 01:30 America/New_York", "twice or never"),
        ("2026-03-08 02:30 America/New_York", "twice or never"),
        ("2026-10-24 23:59 +25", "not an offset"),
        ("9999-12-31 23:59 -12:00", "out of range"),
        ("0001-01-01 00:00 +14:00", "out of range"),
    ],
)
def test_what_is_ambiguous_is_refused(text, cause):
    with pytest.raises(ArenaError, match=cause):
        read_instant(text, None)


@pytest.mark.thorough
def test_one_policy_for_both_graders_and_extensions_need_no_regrade(course, tmp_path):
    course = configure(course, "c.Arena.late_policy = {'grace_minutes': 15, 'percent_per_day': 10}")

    def due(*words, **options):
        return arena("due", "rpsls", *words, "--course", course.root, **options)

    assert "due 2026-10-24 12:00:00 UTC" in due("2026-10-24 20:00 +0800")
    sql(course, "INSERT INTO student (id) VALUES ('excused')")
    due("2026-10-27 12:00 UTC", "--student", "excused")
    assert exported(course, "rpsls")["excused"]["status"] == "missing"
    for student, time in {"grace": "24 12:15", "late": "25 12:01", "excused": "26 00:00"}.items():
        submit(course, student, "rpsls", solve(course, "rpsls"))
        submit(course, student, "rpsls", f"2026-10-{time}:00 UTC".encode(), "timestamp.txt")
    stock = copy_course(course, tmp_path / "stock")
    arena("grade", "--course", course.root)
    nbgrader("autograde", "rpsls", STOCK, cwd=stock.root)
    penalties = "SELECT late_submission_penalty FROM submitted_notebook ORDER BY 1"
    assert sql(course, penalties) == sql(stock, penalties) == [(None,), (None,), (20,)]
    assert score(exported(course, "rpsls")["late"]) == 80

    due("2026-10-26 00:00 UTC", "--student", "late")
    assert sql(course, penalties) == [(None,)] * 3
    assert "for excused: 2026-10-27 12:00:00 UTC" in due("2026-10-24 18:00 UTC")
    assert "no student" in due("2026-10-27 12:00 UTC", "--student", "typo", fails=True)
    assert "before the deadline" in due("2026-10-01 12:00 UTC", "--student", "late", fails=True)
