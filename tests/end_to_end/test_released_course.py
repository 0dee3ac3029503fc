"""The courses that earlier releases built and graded, in today's hands: one for each format."""

import csv
import io
import itertools
import re
import shutil
import tarfile
from pathlib import Path

import pytest

from arena_grader.course import Course
from arena_grader.course.kit import kit_files
from arena_grader.formats.files import read_files
from forgeries import FORGERIES, grade_forgeries
from helpers import (
    POINTS,
    arena,
    configure,
    copy_course,
    edit_source,
    exported,
    score,
    sql,
    thorough,
)

RELEASED = Path(__file__).with_name("released")
ENTERED_BY_PEOPLE = [
    "SELECT * FROM student",
    "SELECT * FROM arena_alias",
    "SELECT name, duedate FROM assignment",
    "SELECT id, student_id, timestamp, extension FROM submitted_assignment",
    "SELECT id, late_submission_penalty FROM submitted_notebook WHERE late_submission_penalty",
    "SELECT id, manual_score FROM grade WHERE manual_score NOT NULL",
    "SELECT id, manual_comment FROM comment WHERE manual_comment NOT NULL",
]
ENTERED_SINCE_FORMAT_2 = [
    f"SELECT * FROM arena_{table}" for table in ("withdrawn", "request", "shared")
]
STAGES = ["opened", "regraded", thorough("rebuilt")]


def unpack(folder, version):
    with tarfile.open(RELEASED / version / "course.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return Course(folder / "course")


@pytest.fixture(scope="module", params=["1", "2"])
def version(request):
    return request.param


@pytest.fixture(scope="module")
def opened(tmp_path_factory, version):
    return unpack(tmp_path_factory.mktemp("opened"), version)


@pytest.fixture(scope="module")
def regraded(tmp_path_factory, version):
    """Not rebuilt, so the checks run on the course's old copy of the library."""
    course = unpack(tmp_path_factory.mktemp("regraded"), version)
    said = arena("grade", "--course", course.root)
    assert "unchanged" not in said
    assert version == "1" or re.search("Not sealed.*: heal-restores\n", said)
    return course


@pytest.fixture(scope="module")
def rebuilt(regraded, tmp_path_factory):
    course = copy_course(regraded, tmp_path_factory.mktemp("rebuilt"))
    arena("build", "--course", course.root)
    assert "unchanged" not in arena("grade", "--course", course.root)
    return course


@pytest.fixture(params=STAGES)
def old(request, version):
    return request.getfixturevalue(request.param)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def page(course, assignment):
    return (course.feedback / "s2" / assignment / f"{assignment}.html").read_text("utf-8")


def test_the_export_is_as_it_was(old, version):
    before = rows((RELEASED / version / "export.csv").read_text("utf-8"))
    now = rows(arena("export", "--course", old.root))
    for was, row in zip(before, now, strict=True):
        # A stored note ends a list with "(+14)", and one that is written anew with "and 14 more".
        then, today = (re.sub(r"\(\+(\d+)\)", r"and \1 more", r.pop("notes")) for r in (was, row))
        assert then in today
        assert list(row.items())[: len(was)] == list(was.items())


def test_what_people_entered_is_whole(old, version, tmp_path):
    untouched = unpack(tmp_path, version)
    for query in ENTERED_BY_PEOPLE + (ENTERED_SINCE_FORMAT_2 if version != "1" else []):
        assert set(sql(old, query)) == set(sql(untouched, query)) != set(), query
    assert "for s3: 2026-10-27 12:00:00 UTC" in arena("due", "character", "--course", old.root)


def test_the_pages_give_hints_comments_and_penalties(old, version):
    arena("feedback", "--course", old.root)
    arena("report", "--course", old.root)
    for part in ("The second buff was skipped", "遍历副本", "−18.8"):
        assert part in page(old, "character")
    assert len(list(old.feedback.glob("*/*/*.html"))) == {"1": 12, "2": 13}[version]
    assert "The second buff was skipped" in (old.root / "reports/report.html").read_text("utf-8")


def test_feedback_draws_the_replay(old):
    arena("feedback", "--course", old.root)
    assert "<polyline" in page(old, "character")
    assert "<polyline" in page(old, "player_boss")


@pytest.mark.parametrize("old", ["regraded", thorough("rebuilt")], indirect=True)
def test_work_on_an_old_handout_is_collected_by_its_alias(old, tmp_path):
    course = copy_course(old, tmp_path)
    for assignment in POINTS:
        download = course.root / "downloads" / assignment
        arena("collect", assignment, download, "--course", course.root)
    arena("grade", "--course", course.root)
    for assignment, points in POINTS.items():
        row = exported(course, assignment)["s6"]
        assert (score(row), row["status"], row["notes"]) == (points, "graded", "")


@pytest.mark.thorough
def test_in_an_old_course_forgeries_earn_only_in_the_cells_that_are_named(regraded, tmp_path):
    course = copy_course(regraded, tmp_path)
    said = grade_forgeries(course, POINTS, FORGERIES)
    named = ", ".join(re.findall("Not sealed, .*: (.*)", said)).split(", ")
    paid = sql(
        course,
        "SELECT DISTINCT c.name, student_id FROM grade g JOIN base_cell c ON c.id = g.cell_id "
        "JOIN submitted_notebook n ON n.id = g.notebook_id "
        "JOIN submitted_assignment s ON s.id = n.assignment_id WHERE auto_score > 0",
    )
    # These two old checks leave the judging to a helper, and seal only what is easy to guess.
    guessed = {
        ("random_computer_choice-names", "helpers-replaced"),
        ("choice_result-prints", "helpers-replaced"),
    }
    forged = {(cell, student) for cell, student in paid if student in FORGERIES}
    assert {cell for cell, _ in forged - guessed} <= set(named)
    assert len(named) <= 3
    for assignment in POINTS:
        graded = exported(course, assignment)
        assert all("may interfere" in graded[name]["notes"] for name in FORGERIES)


def test_an_upgrade_takes_what_is_unedited_and_leaves_the_grades(tmp_path):
    course = unpack(tmp_path, "1")

    def upgrade(*words, **options):
        return arena("upgrade", *words, "--course", course.root, **options)

    edit_source(course, "rpsls", "title", lambda text: text + "\n\nDue on Friday.")
    edit_source(course, "character", "title", lambda text: text)  # saved, but not edited
    shutil.rmtree(course.source / "player_boss")
    before = read_files(course.root)
    said = upgrade("--dry-run")
    assert "Would update source/character/character.ipynb" in said
    assert read_files(course.root) == before

    grades, export = sql(course, "SELECT * FROM grade"), exported(course, "character")
    said = upgrade()
    assert (
        "Kept your source/rpsls/rpsls.ipynb, with ours beside it as source/rpsls.ipynb.new" in said
    )
    assert "-Due on Friday." in said
    after, ours = read_files(course.root), kit_files()
    for name in ("source/character/character.ipynb", "source/character/hints.toml"):
        assert after[name] == ours[name]
    assert after["source/rpsls/rpsls.ipynb"] == before["source/rpsls/rpsls.ipynb"]
    assert after["source/rpsls.ipynb.new"] == ours["source/rpsls/rpsls.ipynb"]
    assert "release/rpsls/lambda_arena/checks/closeness.py" in after
    assert not (course.source / "player_boss").exists()
    assert sql(course, "SELECT * FROM grade") == grades
    assert exported(course, "character") == export

    assert Course(course.root).setting("Autograde", "exporter_class", "") or "c.Autograde." in said
    assert "Rebuilt" not in upgrade()
    assert read_files(course.root) == after
    assert "unchanged" not in arena("grade", "character", "--course", course.root)
    for id, row in exported(course, "character").items():
        assert (score(row), row["status"]) == (score(export[id]), export[id]["status"])


def test_an_upgrade_moves_edited_hints_and_holds_back_edited_code(tmp_path):
    course = unpack(tmp_path, "1")
    shutil.rmtree(course.source / "player_boss")
    hints = course.source / "rpsls/lambda_arena/text/mistakes.toml"
    hints.write_text(hints.read_text("utf-8").replace("off by one", "one out"), "utf-8")
    with (course.source / "character/lambda_arena/__init__.py").open("a") as code:
        code.write("TERM = 'spring'\n")
    before = read_files(course.source / "character")

    assert "character needs you" in arena("upgrade", "--course", course.root, fails=True)
    assert before.items() <= read_files(course.source / "character").items()
    assert "-TERM" in (course.source / "character.lambda_arena.__init__.py.diff").read_text("utf-8")
    difference = (course.source / "rpsls.hints.toml.diff").read_text("utf-8").splitlines()[2:]
    assert [line for line in difference if line.startswith("-") and ".en" in line] == [
        '-counts-from-one.en = "The numbers are one out. They start at 0."'
    ]
    assert "one out" in (course.release / "rpsls/lambda_arena/text/hints.json").read_text("utf-8")


def test_an_upgrade_of_format_2_keeps_the_edited_problem_and_every_grade(tmp_path):
    course = unpack(tmp_path, "2")
    edited = course.source / "character" / "character.ipynb"
    before, export = edited.read_bytes(), rows(arena("export", "--course", course.root))
    arena("upgrade", "--course", course.root)
    arena("grade", "--course", course.root)
    assert edited.read_bytes() == before
    now = rows(arena("export", "--course", course.root))
    assert [(score(row), row["status"]) for row in now] == [
        (score(row), row["status"]) for row in export
    ]


def test_an_edited_config_is_told_the_line_that_it_lacks(tmp_path):
    course = configure(unpack(tmp_path, "2"), "c.Arena.timezone = 'Asia/Tokyo'")
    *_, advice, line = arena("upgrade", "--dry-run", "--course", course.root).splitlines()
    assert advice.endswith("add this to nbgrader_config.py:")
    assert line.strip().encode() in kit_files()["nbgrader_config.py"]
    assert "c.Autograde." in line


def test_an_upgrade_that_is_killed_again_and_again_is_finished(tmp_path, monkeypatch):
    course = unpack(tmp_path, "1")
    for name in ("character", "player_boss"):
        shutil.rmtree(course.source / name)
    whole, export = copy_course(course, tmp_path / "whole"), exported(course, "rpsls")
    arena("upgrade", "--course", whole.root)
    rename = Path.replace

    # Among the new sources, in the staged library, in the handout, and just before its zip.
    for place, skipped in [
        ("/course/", 2),
        ("source/rpsls/lambda_arena/", 9),
        ("release/rpsls/", 9),
        ("release/rpsls.zip", 0),
    ]:
        writes = itertools.count()

        def dying(draft, path, place=place, skipped=skipped, writes=writes):
            if place in path.as_posix() and next(writes) == skipped:
                raise SystemExit("killed")
            return rename(draft, path)

        with monkeypatch.context() as patch, pytest.raises(SystemExit, match="killed"):
            patch.setattr(Path, "replace", dying)
            arena("upgrade", "--course", course.root)
    assert "Rebuilt rpsls" in arena("upgrade", "--course", course.root)
    for part in ("source", "release", "notebooks"):
        assert read_files(course.root / part) == read_files(whole.root / part)
    assert exported(course, "rpsls") == export
