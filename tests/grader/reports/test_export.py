import csv
import json

import openpyxl
import pytest

from arena_grader.course.synthetic import solve, unfinished
from helpers import arena, copy_course, exported, submit

ROSTER = "id,name,email\n007,张三,z@example.org\nb,=1+1,b@example.org\nc,Cut Off,c@example.org\n"


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("export"))
    (course.root / "roster.csv").write_text(ROSTER, "utf-8")
    arena("roster", course.root / "roster.csv", "--course", course.root)
    submit(course, "007", "rpsls", solve(course, "rpsls", [unfinished("choice_to_number")]))
    submit(course, "b", "rpsls", solve(course, "rpsls"))
    submit(course, "c", "rpsls", b"{")
    arena("grade", "--course", course.root)
    return course


def export(course, *words, **options):
    return arena("export", "rpsls", "--course", course.root, *words, **options)


def test_csv_for_excel_and_no_overwriting(graded, tmp_path):
    path = tmp_path / "grades.csv"
    export(graded, "-o", path, "--by-method")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfstudent_id,assignment,score,max_score,status")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [(row["name"], row["score"], row["choice_to_number"]) for row in rows] == [
        ("张三", "85", "0"),
        ("'=1+1", "100", "15"),
        ("Cut Off", "", ""),
    ]
    assert "--force" in export(graded, "-o", path, fails=True)


def test_json_and_xlsx(graded, tmp_path):
    assert [row["score"] for row in json.loads(export(graded, "--format", "json"))] == [
        85,
        100,
        None,
    ]
    export(graded, "-o", tmp_path / "grades.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "grades.xlsx").active
    assert (sheet["A2"].value, sheet["F3"].value, sheet["F3"].data_type) == ("007", "=1+1", "s")


def test_canvas_gets_only_who_and_our_column(graded, tmp_path):
    template = tmp_path / "canvas.csv"
    head = (
        "Student,ID,SIS User ID,Section,Notes,Quiz (1),Five weapons (2),Final Score\n"
        ",,,,,Manual Posting,,\nPoints Possible,,,,,5,10.00,(read only)\n"
    )
    ours = "Student,ID,SIS User ID,Section,Five weapons (2)\nPoints Possible,,,,10.00\n"
    template.write_text(
        head + "张三,1,007,A,,4,,8\n=1+1,2,b,A,ill,3\nCut Off,3,c,A,,2,,4\n", "utf-8"
    )
    flags = ["--format", "canvas", "--template", template]
    assert "Five weapons (2)" in export(graded, *flags, fails=True)
    filled = export(graded, *flags, "--column", "five weapons")
    assert filled == ours + "张三,1,007,A,8.5\n'=1+1,2,b,A,10\n"
    template.write_text(head + "张三,1,007,A,,4,EX,\nB,2,b,A,,3,1,\n", "utf-8")
    assert export(graded, *flags, "--column", "five") == ours + "B,2,b,A,10\n"


@pytest.mark.parametrize(
    ("maximum", "grade"),
    [
        ("1,000", "850"),
        ("1,000.00", "850"),
        ("1.000,00", "850"),
        ("100.000", "85"),
        ("1.000", None),
    ],
)
def test_a_maximum_with_a_thousands_mark(graded, tmp_path, maximum, grade):
    template = tmp_path / "gc.csv"
    template.write_text(f'Username,"rpsls [Total Pts: {maximum} Score] |7"\n007,\n')
    said = export(graded, "--format", "blackboard", "--template", template, fails=not grade)
    assert said.endswith(f"007,{grade}\n" if grade else "could be 1000 or 1: write it so there\n")


@pytest.mark.parametrize(
    ("head", "word", "full", "grade"),
    [
        (
            "Identifier;Email address;Grade;Maximum Grade;Last modified (grade)",
            "Participant ",
            "10.00",
            "8.5",
        ),
        (
            "ID;E-Mail-Adresse;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)",
            "Teilnehmer/in",
            "10,00",
            "8,5",
        ),
        ("标识符;电子邮件地址;成绩;最高成绩;最后修改（成绩）", "参与者", "100.00", "85"),
    ],
)
def test_moodle_in_any_language(graded, tmp_path, head, word, full, grade):
    def sheet(first):
        return f"{head}\n{word}8;z@example.org;{first};{full};-\n{word}9;c@example.org;;{full};-\n"

    (tmp_path / "sheet.csv").write_text(sheet(""), "utf-8-sig")
    assert export(graded, "--format", "moodle", "--template", tmp_path / "sheet.csv") == sheet(
        grade
    )


def test_work_that_waits_is_not_exported_with_an_old_score(graded, tmp_path):
    course = copy_course(graded, tmp_path)
    submit(course, "c", "rpsls", solve(course, "rpsls"))
    assert "new work from c" in export(course, fails=True)
    arena("grade", "--course", course.root)
    assert exported(course, "rpsls")["c"]["score"] == "100"
