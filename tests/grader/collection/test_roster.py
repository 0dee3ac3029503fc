import io

import openpyxl
import pytest

from helpers import arena, exported, sql

CLEAN = "id,first_name,last_name,email\n007,Zoë,Müller,z@example.org\n012,Ann,Öz,a@example.org\n"
STUDENTS = [("007", "Zoë", "Müller", "z@example.org"), ("012", "Ann", "Öz", "a@example.org")]


def load(course, content, **options):
    path = course.root / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return arena("roster", path, "--course", course.root, **options)


def students(course):
    return sql(course, "SELECT id, first_name, last_name, email FROM student ORDER BY id")


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for number, *rest in STUDENTS:  # a sheet for each section
        sheet = book.create_sheet()
        for row in (["Class list"], [], ["Student ID", "Given name", "Surname", "E-mail"]):
            sheet.append(row)
        sheet.append([int(number), *rest])
        sheet.cell(sheet.max_row, 1).number_format = "000"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


FORMS = {
    "clean": CLEAN,
    "mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252 semicolons": ("sep=;\n" + CLEAN.replace(",", ";")).encode("cp1252"),
    "title, gaps and spaces": "Class list, autumn\n\n"
    + CLEAN.replace(",", " , ").replace("\n", "\n,,,\n"),
    "loud headers": CLEAN.replace(
        "id,first_name,last_name,email", "Student  ID,FIRST NAME,Last-Name,Email Address"
    ),
    "zeros kept by a formula": CLEAN.replace("007", '="007"').replace("012", "'012"),
    "ids as floats, and a rule": CLEAN.replace("007", "007.0") + "-----\n",
    "row twice": CLEAN + CLEAN.split("\n")[1],
    "Blackboard": '"Last Name"\t"First Name"\t"Username"\t"Email"\t"Last Access"\n'
    "Müller\tZoë\t007\tz@example.org\t\nÖz\tAnn\t012\ta@example.org\t\n",
    "Moodle": "Identifier,Full name,ID number,Email address,Grade,Maximum Grade\n"
    "Participant 8,Zoë Müller,007,z@example.org,,100\nParticipant 9,Ann Öz,012,a@example.org,,100\n",
    "xlsx": workbook(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_equals_the_clean_file(course, form):
    load(course, FORMS[form])
    assert students(course) == STUDENTS
    assert "0 new" in load(course, CLEAN)


def test_chinese_headers_in_gbk(course):
    load(course, "一班名单\n序号,学号,姓名\n1,0001,张三\n2,0002,王喆\n".encode("gbk"))
    rows = exported(course, "rpsls")
    assert {id: (row["name"], row["status"], row["score"]) for id, row in rows.items()} == {
        "0001": ("张三", "missing", ""),
        "0002": ("王喆", "missing", ""),
    }


def test_canvas_adds_its_ids_to_students_already_known(course):
    load(course, "id,name\n0001,One Synthetic\n")
    arena("roster", course.root / "sample" / "canvas.csv", "--course", course.root)
    assert sql(course, "SELECT id, lms_user_id FROM student ORDER BY id")[:2] == [
        ("0001", "101"),
        ("s2", "102"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        ("colour,size\nred,3\n", "no column of ids"),
        (CLEAN + "007,Other,Person,o@example.org\n", "rows 2 and 4"),
        ("id,name\n1,A\n,B\n", "row 3 has no id"),
        (CLEAN + "../up,A,B,\n", "cannot be a folder"),
        (CLEAN + "2.02E+11,A,B,\n", "rounded"),
        (CLEAN + '13,"A,B,\n14,C,D,\n', "quotation mark"),
        (b"\xd0\xcf\x11\xe0rest", "save it as"),
        (b"PK\x03\x04broken", "not a readable xlsx"),
    ],
)
def test_a_bad_file_names_its_cause_and_imports_nobody(course, content, cause):
    assert cause in load(course, content, fails=True)
    assert students(course) == []


def test_one_mailbox_name_at_two_hosts_is_two_people(course):
    load(course, "name,email\nWei One,wei@a.example\n")
    load(course, "name,email\nWei Two,wei@b.example\n合计,2人\n")
    assert [row[0] for row in students(course)] == ["wei", "wei@b.example"]
    assert "Renamed wei from Wei One" in load(course, "id,name\nwei,Someone Else\n")
