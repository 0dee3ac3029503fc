"""Make course.tar.xz and export.csv: a synthetic class, as the released commit 588dc1e left it.

Run this with the Python of an environment in which that commit is installed.
"""

import json
import lzma
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

from arena_grader.course import Course
from arena_grader.synthetic import catalogue, solve

HERE = Path(__file__).resolve().parent
MISTAKES = {"character": "buff-skipped", "player_boss": "frenzy-again", "rpsls": "winner-inverted"}
# What each student hands in for every problem, and when. Canvas knows s6 as 106.
WORK = {
    "s1": ("right", "2026-10-24 11:00"),
    "s2": ("wrong", "2026-10-25 13:00"),  # late for `character`
    "s3": ("stripped", "2026-10-26 11:00"),  # within an extension
    "s4": ("cut off", "2026-10-24 11:00"),
}


def arena(course, *words):
    command = [sys.executable, "-m", "arena_grader", *map(str, words)]
    return subprocess.check_output(command, cwd=course.root)


def notebook(course, assignment, kind):
    wrong = [each for each in catalogue(assignment) if each.mistake == MISTAKES[assignment]]
    assert wrong, f"{assignment} has no such mistake in its catalogue"
    work = solve(course, assignment, wrong[:1] if kind == "wrong" else [])
    if kind == "stripped":
        for cell in work["cells"]:
            cell["metadata"] = {}
    return json.dumps(work)[: 500 if kind == "cut off" else None]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def mark_by_hand(course):
    with Gradebook(f"sqlite:///{course.gradebook}", "lambda_arena") as book:
        (wrong,) = book.find_submission("character", "s2").notebooks
        lost = next(grade for grade in wrong.grades if grade.auto_score == 0)
        lost.manual_score = 4
        wrong.comments[0].manual_comment = "Loop over a copy. 遍历副本。"
        (ungradable,) = book.find_submission("rpsls", "s4").notebooks
        for grade in ungradable.grades:
            grade.manual_score, grade.needs_manual_grade = grade.max_score / 2, False
        book.db.commit()


def teach(course):
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.Arena.late_policy = {"grace_minutes": 15, "percent_per_day": 10}\n')
    arena(course, "build")
    arena(course, "roster", "sample/canvas.csv")
    arena(course, "due", "character", "2026-10-24 12:00 UTC")
    arena(course, "due", "character", "2026-10-27 12:00 UTC", "--student", "s3")
    for assignment in MISTAKES:
        for student, (kind, time) in WORK.items():
            folder = course.submitted / student / assignment
            write(folder / f"{assignment}.ipynb", notebook(course, assignment, kind))
            write(folder / "timestamp.txt", f"{time}:00 UTC")
        waiting = f"downloads/{assignment}/unknown_106_9006_{assignment}.ipynb"
        write(course.root / waiting, notebook(course, assignment, "right"))
    arena(course, "grade")
    mark_by_hand(course)


def anonymous(entry):
    # The zips only repeat release/, and do not compress.
    if "__pycache__" in entry.name or re.fullmatch(r"course/(notebooks|release/.*zip)", entry.name):
        return None
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "course"
        subprocess.check_call([sys.executable, "-m", "arena_grader", "init", root])
        course = Course(root)
        teach(course)
        (HERE / "export.csv").write_bytes(arena(course, "export").replace(b"\r\n", b"\n"))
        with tarfile.open(HERE / "course.tar.xz", "w:xz", preset=9 | lzma.PRESET_EXTREME) as tar:
            tar.add(root, "course", filter=anonymous)
