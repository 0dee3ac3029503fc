"""Groups, times, and the grades and feedback that go back to an LMS."""

import csv
import io
import json
import os
import shutil
import zipfile
from pathlib import Path

import nbformat
import openpyxl
import pytest

from arena_grader import api
from arena_grader.formats.dates import in_figures
from arena_grader.formats.files import read_files, zip_bytes
from helpers import arena, copy_course, exported, score, sql
from plain_course import hand_in

CANVAS = (
    "LastName,FirstName,ID,SIS Login ID,Section,ps1 (5)\nPoints Possible,,,,,11.5\n"
    "One,Ann,101,ann,A,\nTwo,Bo,102,bo,A,\nThree,Cy,103,cy,A,\nFour,Di,2,di,A,\n"
)
GROUPS = "canvas_user_id,group_name\n101,Team 2\n102,Team 2\n103,Team 2\n2,Team 10\n"
MONDAY, WEDNESDAY = "Monday, 1 March 2027, 11:41 PM", "Wednesday, 3 March 2027, 9:00 AM"
GRADES = (
    "(SELECT g.id FROM grade g JOIN submitted_notebook n ON n.id = g.notebook_id "
    "JOIN submitted_assignment s ON s.id = n.assignment_id WHERE student_id = ?)"
)


def worksheet(maximum="11.5"):
    rows = [
        (7, "Ann One", "Submitted", "Team B", MONDAY, "- see me"),
        (8, "Bo Two", "Submitted", "Team A", WEDNESDAY, ""),
        (9, "Cy Three", "Draft (not submitted)", "Team A", WEDNESDAY, ""),
    ]
    return write(
        "sheet.csv",
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
        + "".join(
            f'Participant {n},{name},{status},{group},,"{maximum}",Yes,"{time}",-,{comment}\n'
            for n, name, status, group, time, comment in rows
        ),
    )


def write(name, content):
    content = zip_bytes(content) if isinstance(content, dict) else content.encode()
    Path(name).write_bytes(content)
    return name


@pytest.fixture(scope="module")
def enrolled(shared_plain, tmp_path_factory):
    course = copy_course(
        shared_plain,
        tmp_path_factory.mktemp("trip"),
        "c.LateSubmissionPlugin.penalty_method = 'none'",
        "c.Arena.timezone = 'Asia/Shanghai'",
        "c.Arena.late_policy = {'percent_per_day': 10}",
        "c.AssignLatePenalties.plugin_class = 'arena_grader.stock.LatePolicy'",
    )
    folder = hand_in(course, "draft", essay="Since it multiplies.")
    (course.root / "work.zip").write_bytes(zip_bytes(read_files(folder)))
    shutil.rmtree(folder.parent)
    api.import_roster(course, write(course.root / "canvas.csv", CANVAS))
    api.set_due(course, "ps1", "2027-03-01 23:59")
    return course


@pytest.fixture(scope="module")
def work(enrolled):
    return (enrolled.root / "work.zip").read_bytes()


@pytest.fixture
def week(enrolled, tmp_path, monkeypatch):
    course = copy_course(enrolled, tmp_path)
    monkeypatch.chdir(course.root)
    return course


@pytest.fixture(scope="module")
def graded(enrolled, work, tmp_path_factory):
    """Team 2 came by Canvas two days late, and di's two notebooks by Canvas and by Moodle."""
    course = copy_course(enrolled, tmp_path_factory.mktemp("graded"))
    own, root = unzipped(io.BytesIO(work)), course.root
    files = {f"fourdi_2_{n}_{name}": own[name] for n, name in enumerate(own, 50)}
    times = "user_id,submitted_at\n101,2027-03-03T01:00:00Z\n2,2027-03-01T01:00:00Z\n"
    api.collect(
        *(course, "ps1", write(root / "c.zip", files | {"team_2_LATE_101_900_hw.zip": work})),
        groups=write(root / "groups.csv", GROUPS),
        times=write(root / "times.csv", times),
    )
    moodle = {"Di Four_812_assignsubmission_file/hw.zip": work}
    api.collect(course, "ps1", write(root / "m.zip", moodle))
    api.grade(course)
    return course


@pytest.fixture
def term(graded, tmp_path, monkeypatch):
    course = copy_course(graded, tmp_path)
    monkeypatch.chdir(course.root)
    return course


def collect(files, *flags, **options):
    return arena("collect", "ps1", write("download.zip", files), *flags, **options)


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def times(course):
    paths = course.submitted.glob("*/ps1/timestamp.txt")
    return {path.parts[-3]: path.read_text()[5:16] for path in paths}


def scores(course):
    return {student: score(row) for student, row in exported(course).items()}


def mark(*rows):
    sheet = "student_id,cell,mark,comment\n" + "".join(f"{row}\n" for row in rows)
    arena("marks", "ps1", write("marks.csv", sheet), "--force")


def test_a_moodle_groups_number_is_not_a_participants(week, work):
    arena("roster", write("alone.csv", "Identifier,Full name\nParticipant 7,Ann One\n"))
    files = {"Team A_7_assignsubmission_file/hw.zip": work}
    collect(files, fails=True)
    assert not week.submitters("ps1")
    assert "Team A: bo, cy" in collect(files, "--times", worksheet())
    assert times(week) == {"bo": "03-03 01:00", "cy": "03-03 01:00"}
    assert week.submitters("ps1") == ["bo", "cy"]


def test_a_canvas_group_needs_its_members(week, work):
    files = {"team_2_101_900_hw.zip": work}
    assert "collect again with --groups" in collect(files)
    assert week.submitters("ps1") == ["ann"]
    assert "Team 2: ann, bo, cy" in collect(files, "--groups", write("groups.csv", GROUPS))


def test_anonymous_work_finds_its_students(week, work):
    files = {"anon_aB3xZ_900_hw.zip": work, "anon_LATE_12345_901_hw.zip": work}
    assert "2 are anonymous" in collect(files)
    listed = [
        {"user_id": user, "anonymous_id": id, "submitted_at": "2027-03-01T10:00:00Z"}
        for user, id in ((101, "aB3xZ"), (102, "12345"))
    ]
    collect(files, "--times", write("times.json", json.dumps(listed)))
    assert week.submitters("ps1") == ["ann", "bo"]
    assert sql(week, "SELECT count(*) FROM student") == [(4,)]


def test_canvas_puts_late_before_anon(week, work):
    files = {"LATE_anon_aB3xZ_900_hw.zip": work, "LATE_anon_101_901_hw.zip": work}
    assert "Marked LATE" in collect(files)
    assert week.submitters("ps1") == ["anon-101", "anon-aB3xZ"]


def test_the_worksheet_tells_moodles_namesakes_apart(week, work):
    def sheet(first, second):
        return write(
            "sheet.csv",
            "Identifier,Full name,Email address,Maximum Grade,Last modified (submission)\n"
            f'Participant {first},Wei Li,w1@x.edu,10,"{MONDAY}"\n'
            f'Participant {second},Wei Li,w2@x.edu,10,"{WEDNESDAY}"\n',
        )

    arena("roster", sheet(8, 9))  # another assignment's
    files = {f"Wei Li_{n}_assignsubmission_file/hw.zip": work for n in (9, 20)}
    said = collect(files, "--dry-run")
    assert "w2: told from a namesake only by a number" in said
    assert "could be w1 or w2: collect again with --times" in said
    files["Team A-Wei Li_9_assignsubmission_file/hw.zip"] = files.pop(next(iter(files)))
    assert "namesake" not in collect(files, "--times", sheet(9, 20))
    assert week.submitters("ps1") == ["w1", "w2"]
    assert times(week) == {"w1": "03-01 15:41", "w2": "03-03 01:00"}
    assert sql(week, "SELECT student FROM arena_alias WHERE alias = '20'") == [("w2",)]


def test_an_invisible_mark_in_a_name_loses_no_work(week, work):
    collect({"Ann\u200c One_7_assignsubmission_file/\u202ahw.zip": work})
    assert (week.submitted / "ann" / "ps1" / "first.ipynb").is_file()


def test_blind_work_is_not_silently_matched_by_another_weeks_number(week, work):
    assert "under pseudonyms" in collect({"Participant_9_assignsubmission_file/hw.zip": work})
    collect({"Participant_9_assignsubmission_file/hw.zip": work}, "--times", worksheet())
    assert week.submitters("ps1") == ["cy"]
    arena("roster", write("last.csv", "Identifier,Full name\nParticipant 8,Ann One\n"))
    files = {"Participant_8_assignsubmission_file/hw.zip": work}
    assert "If the roster is not this one's" in collect(files, "--dry-run")
    assert "anonymous" not in collect(files, "--times", worksheet())
    assert week.submitters("ps1") == ["bo", "cy"]


def test_blind_work_moves_to_its_student_once_the_download_names_them(week, work):
    for name, student in (("Participant", "participant-9"), ("Cy Three", "cy")):
        collect({f"{name}_9_assignsubmission_file/hw.zip": work})
        assert week.submitters("ps1") == [student]


def test_moodles_times_come_from_its_worksheet(week, work):
    names = "Ann One_7", "Bo Two_8", "Cy Three_9"
    files = {f"{name}_assignsubmission_file/hw.zip": work for name in names}
    assert "No time, so no late penalty" in collect(files)
    assert "with no time or penalty: cy" in collect(files, "--times", worksheet())
    collect(files)
    assert times(week) == {"ann": "03-01 15:41", "bo": "03-03 01:00"}
    arena("collect", "ps1", "--undo")
    assert times(week) == {}
    other = {"Ann One_70_assignsubmission_file/hw.zip": work}
    assert "is not of this download" in collect(other, "--times", worksheet(), fails=True)


@pytest.mark.parametrize(
    "text",
    [
        MONDAY,
        "Montag, 1. März 2027, 23:41",
        "lundi 1 mars 2027, 23:41",
        "lunes, 1 de marzo de 2027, 23:41",
        "2027年03月1日 星期一 23:41",
        "2027年3月1日 星期一 下午11:41",
    ],
)
def test_a_time_in_the_downloaders_language(text):
    assert in_figures(text) == "2027-03-01 23:41"


def test_a_late_mark_without_a_time_is_named(week, work):
    files = {"oneann_LATE_101_900_hw.zip": work, "twobo_102_901_hw.zip": work}
    (warning,) = collect(files).splitlines()[2:]
    assert warning.startswith("  Marked LATE, but with no penalty")
    assert warning.endswith(": ann")
    assert "no column of submission times" in collect(files, "--times", "canvas.csv", fails=True)


def changed(work, change):
    files = unzipped(io.BytesIO(work))
    notebook = json.loads(files["first.ipynb"])
    change(notebook["cells"])
    return zip_bytes(files | {"first.ipynb": json.dumps(notebook, indent=1).encode()})


def run_again(cells):
    cells[1] |= {"execution_count": 7, "source": cells[1]["source"].splitlines(keepends=True)}
    cells[1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "4"}]
    cells.append(nbformat.v4.new_code_cell(""))


def reword(cells):
    cells[-2]["source"] = "A better essay."


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("changes", "day"),
    [([len], "01"), ([run_again], "01"), ([reword, run_again], "01"), ([reword], "02")],
    ids=["same", "run again", "A, B, A", "new words"],
)
def test_the_same_work_sent_again_is_not_late(week, work, together, changes, day):
    works = [work, *(changed(work, change) for change in changes)]
    attempts = {f"HW_ann_attempt_2027-03-0{n}-20-00-00_hw.zip": w for n, w in enumerate(works, 1)}
    for files in [attempts] if together else [dict([each]) for each in attempts.items()]:
        collect(files)
    assert times(week) == {"ann": f"03-{day} 12:00"}


def test_a_groups_members_are_placed_or_named(week, work):
    files = {"red_102_900_hw.zip": work}
    said = collect(files, "--groups", write("g.csv", "id,group\nann,red\nbo,Red\ncy,\ndi,Rde\n"))
    assert week.submitters("ps1") == ["ann", "bo"]
    assert "for cy: they are in no group" in said
    assert "for di: it has nothing from their group, Rde" in said

    book = openpyxl.Workbook()
    for row in (["group", "id"], ["red", "bo"], [None, "ann"], [None, "cy"], [None, "di"]):
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save("merged.xlsx")
    assert "red: bo, ann, cy\n" in collect(files, "--groups", "merged.xlsx")


@pytest.mark.parametrize("workflow", [False, True])
def test_a_french_worksheets_times_with_or_without_a_workflow(week, work, workflow):
    title, state = ("État du flux d’évaluation,", "Non évalué,") if workflow else ("", "")
    sheet = (
        f"Identifiant,Nom complet,Statut,Note,Note maximale,{title}La note peut être modifiée,"
        "Dernière modification (travail remis),Dernière modification (note)\n"
        f'Participant 7,Ann One,Remis,,"11,50",{state}Oui,"lundi 1 mars 2027, 23:41",'
        f'"mercredi 3 mars 2027, 09:00"\nParticipant 8,Bo Two,Aucun,,"11,50",{state}Oui,-,-\n'
    )
    collect({"Ann One_7_assignsubmission_file/hw.zip": work}, "--times", write("fr.csv", sheet))
    assert times(week) == {"ann": "03-01 15:41"}


def test_untimed_work_and_a_group_that_is_graded_one_by_one(week, work):
    shared = {f"{name}_900_hw.zip": work for name in ("oneann_LATE_101", "twobo_102")}
    collect(shared | {"threecy_103_901_hw.zip": work})
    collect({"Di Four_8_assignsubmission_file/hw.zip": work})
    arena("grade")
    mark("ann,essay,3,", "ann,style,1,")
    totals = api.export(week, totals=True)
    assert totals.records[0]["notes"] == "ps1: marked late, but has no time and so no penalty"
    for done in (totals, api.export(week, "ps1", format="canvas", template="canvas.csv")):
        assert "the work of ann is marked late" in done.remarks[0]
        assert "the work of di is perhaps late" in done.remarks[1]

    said = arena("feedback", "ps1", "--for", "canvas", "-o", "f.zip")
    assert "own feedback to their whole group: ann, bo" in said
    assert list(unzipped("f.zip")) == ["threecy_103_901_feedback.zip"]


def test_an_exchanges_abbreviation_is_the_courses_or_is_named(week):
    for student, zone in (("ann", "CST"), ("bo", "BST")):
        (hand_in(week, student) / "timestamp.txt").write_text(f"2027-03-02 00:30:00.000000 {zone}")
    assert "bo (graded): timestamp.txt was ignored" in arena("grade")
    assert [row["late_penalty"] for row in exported(week).values()] == ["0.75", "", "", ""]


def test_every_member_gets_the_groups_marks(term):
    assert scores(term) == {"ann": 6, "bo": 6, "cy": 6, "di": 7.5}
    mark("bo,essay,3,Clear", "bo,style,1,")
    assert scores(term) == {"ann": 9.2, "bo": 9.2, "cy": 9.2, "di": 7.5}
    assert exported(term)["cy"]["comments"] == "essay: Clear"
    # As Formgrader would.
    sql(term, "UPDATE grade SET manual_score = 2 WHERE manual_score = 3 AND id IN " + GRADES, "bo")
    assert scores(term) == {"ann": 8.4, "bo": 8.4, "cy": 8.4, "di": 7.5}
    mark("cy,essay,0,")
    assert scores(term) == {"ann": 8.4, "bo": 8.4, "cy": 6.8, "di": 7.5}
    assert api.export(term).remarks == [
        "In ps1, scores differ within Team 2: ann 8.4, bo 8.4, cy 6.8"
    ]
    mark("bo,style,none,")
    assert scores(term) == {"ann": 7.6, "bo": 7.6, "cy": 6, "di": 7.5}


def test_the_export_says_that_marks_are_awaited(term):
    said = arena("export", "ps1", "--format", "canvas", "--template", "canvas.csv", fails=True)
    assert "4 waiting for a manual grade" in said
    assert "roster" not in said


@pytest.mark.parametrize(
    ("maximum", "grade"),
    [("100,000", "80"), ("12.500", "10"), ("11,50000", "9,2"), ("1000", "800")],
)
def test_moodles_worksheet_is_filled_in(term, maximum, grade):
    mark("ann,essay,3,x < y", "ann,style,1,")
    arena("drop", "cy")
    text = api.export(term, "ps1", format="moodle", template=worksheet(maximum)).text
    assert [
        (row["Grade"], row["Feedback comments"]) for row in csv.DictReader(io.StringIO(text))
    ] == [
        (grade, "- see me"),
        (grade, "<p>essay: x &lt; y</p>"),
        ("", ""),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_blackboards_file_is_filled_in(term, encoding):
    mark("ann,essay,3,", "ann,style,1,")
    arena("withdraw", "ps1", "--student", "bo")
    head = (
        "Last Name\tUsername\tTotal [Total Pts: up to 10] |1\tps1 [Total Pts: 10 Score] |664617\r\n"
    )
    Path("gc.xls").write_bytes(
        f"{head}One\tann\t\tNeeds Grading\r\nTwo\tbo\t\t\r\n".encode(encoding)
    )
    done = api.export(term, "ps1", format="blackboard", template="gc.xls", output="up.xls")
    ours = "Last Name\tUsername\tps1 [Total Pts: 10 Score] |664617\r\nOne\tann\t8\r\n"
    assert Path("up.xls").read_bytes().decode(encoding) == ours
    assert "Left as it was: 1 withdrawn (bo)." in done.remarks


@pytest.mark.parametrize(
    ("points", "grade"),
    [("Points Possible,,,,,23\n", "18.4"), ("满分,,,,,23\n", "18.4"), ("", "9.2")],
)
def test_canvass_maximum_is_found_or_missed_aloud(term, points, grade):
    mark("ann,essay,3,", "ann,style,1,")
    template = write("t.csv", CANVAS.replace("Points Possible,,,,,11.5\n", points))
    done = api.export(term, "ps1", format="canvas", template=template)
    assert f"One,Ann,101,ann,A,{grade}\r" in done.text
    assert ("no maximum" in " ".join(done.remarks)) == (not points)
    assert (
        "taken off for ann, bo, cy. If the course has a late policy in Canvas" in done.remarks[-1]
    )


def test_totals(term):
    api.regrade(term, "ps1", "ann", "Look again", "essay", 3, "Clear")
    arena("drop", "cy")
    arena("withdraw", "ps1", "--student", "di")
    ann, bo, di = api.export(term, totals=True).records
    assert (ann["ps1"], ann["total"], ann["max_total"], bo["total"]) == (8.4, 8.4, 11.5, 8.4)
    assert (ann["notes"], ann["comments"]) == ("ps1: needs a manual grade", "ps1: essay: Clear")
    assert ann["regrade_requests"].startswith("ps1: Look again")
    assert (di["ps1"], di["total"], di["notes"]) == (None, 0, "ps1: withdrawn")


def test_feedback_goes_back_under_the_names_that_each_lms_takes(term):
    assert "feedback for 4" in arena("feedback", "ps1", "--for", "canvas", "-o", "canvas.zip")
    files = unzipped("canvas.zip")
    assert list(files) == [
        "fourdi_2_50_feedback.ipynb",
        "fourdi_2_51_feedback.ipynb",
        "team_101_900_feedback.zip",
    ]
    notebook = nbformat.reads(files["fourdi_2_50_feedback.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    assert "7.5" in notebook.cells[0].source
    assert "49" not in "".join(cell.source for cell in notebook.cells)  # the hidden test
    assert list(unzipped(io.BytesIO(files["team_101_900_feedback.zip"]))) == [
        "first.html",
        "second.html",
    ]

    moodle = "feedback", "ps1", "--for", "moodle", "-o"
    assert "has their work: ann, bo, cy" in arena(*moodle, "moodle.zip")
    assert list(unzipped("moodle.zip")) == [
        f"Di Four_812_assignsubmission_file_/{name}.html" for name in ("first", "second")
    ]
    assert "--force" in arena(*moodle, "canvas.zip", fails=True)


def test_feedback_for_one_student_and_for_none_who_is_left_out(term):
    arena("feedback", "--student", "bo")
    assert [path.name for path in term.feedback.iterdir()] == ["bo"]
    arena("withdraw", "ps1", "--student", "di")
    arena("drop", "cy")
    assert "is withdrawn" in arena("feedback", "ps1", "--student", "di", fails=True)
    assert "is dropped" in arena("feedback", "--student", "cy", fails=True)
    assert api.write_feedback_zip(term, "ps1", "canvas", "f.zip").students == ["ann", "bo"]
    assert list(unzipped("f.zip")) == ["team_101_900_feedback.zip"]


def test_the_exchange_can_deliver_feedback_on_a_renamed_notebook(week):
    folder = hand_in(week, "ann")
    (folder / "second.ipynb").rename(folder / "mine.ipynb")
    (folder / "submission_secret.txt").write_text("0123")
    arena("grade")
    before = os.umask(0o077)
    try:
        arena("feedback")
    finally:
        os.umask(before)
    pages = week.feedback / "ann" / "ps1"
    assert (pages / "mine.html").read_bytes() == (pages / "second.html").read_bytes()
    assert {page.stat().st_mode & 0o777 for page in pages.glob("*.html")} == {0o644}
