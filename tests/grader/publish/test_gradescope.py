import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from arena_grader.course.synthetic import Answer, solve
from arena_grader.formats.files import write_file
from arena_grader.publish.gradescope import bundle
from helpers import activated, arena, configure, copy_course, mistake

SYSTEMS_PYTHON = Path("/usr/bin/python{}.{}".format(*sys.version_info))
SNOOPS = """
import socket
found = []
for attempt in (
    lambda: open({root!r} + "/source/course/source/character/character.ipynb").read(),
    lambda: open({root!r} + "/source/kit/lambda_arena/reference/character.py").read(),
    lambda: open({root!r} + "/source/course/gradebook.db", "a"),
    lambda: open({root!r} + "/source/kit/planted.py", "w"),
    socket.socket,
):
    try:
        found.append(bool(attempt()))
    except PermissionError:
        found.append(False)
import decimal, getpass, multiprocessing
multiprocessing.Lock(), open(getpass.getuser(), "w")
raise ValueError("I found %s" % found)
"""


@pytest.fixture(scope="module")
def zipped(built, tmp_path_factory):
    course = copy_course(built, tmp_path_factory.mktemp("bundle"))
    configure(course, "import pathlib", "c.Arena.readable = [pathlib.Path('/srv/data')]")
    arena("gradescope", "character", "--course", course.root)
    return course.root / "gradescope" / "character.zip"


def unpacked(zipped, root):
    shutil.unpack_archive(zipped, root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    return root


def results(root, content):
    """Hand this in. Returns results.json, and what only the instructor sees."""
    write_file(root / "submission" / "mine.ipynb", content)
    log = subprocess.check_output(["bash", "run_autograder"], cwd=root, env=activated(), text=True)
    return json.loads((root / "results" / "results.json").read_text()), log


def snooping_without_landlock(built, root, python):
    """Hand in work that says what it can reach. This Python gets our packages, and no Landlock."""
    environment = root / "source" / "env"
    subprocess.run([python, "-m", "venv", "--without-pip", environment], check=True)
    (next(environment.glob("lib/*/site-packages")) / "ours.pth").write_text(
        f"{sysconfig.get_path('purelib')}\nimport py_landlock; py_landlock.get_abi_version = int\n"
    )
    snoops = Answer("Character.heal", SNOOPS.format(root=str(root)).strip())
    return results(root, json.dumps(solve(built, "character", [snoops])).encode())


@pytest.mark.skipif(
    os.geteuid() != 0 or not SYSTEMS_PYTHON.exists(), reason=f"needs root and {SYSTEMS_PYTHON}"
)
def test_in_a_container_the_code_runs_as_a_user_who_cannot_reach_the_course(built, zipped):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users
        Path(folder).chmod(0o755)
        root = unpacked(zipped, Path(folder))
        mode = (root / "source" / "course").stat().st_mode
        graded, log = snooping_without_landlock(built, root, SYSTEMS_PYTHON)
        assert (root / "source" / "course").stat().st_mode == mode
    assert "cannot reach the course" in log
    assert f"I found {[False] * 5}" in json.dumps(graded)
    assert graded["score"] == 85


@pytest.mark.skipif(sys.platform != "linux", reason="needs py-landlock")
def test_where_nothing_confines_the_code_none_of_its_words_are_shown(built, zipped, tmp_path):
    graded, log = snooping_without_landlock(built, unpacked(zipped, tmp_path), sys.executable)
    assert "UNCONFINED" in log
    assert "I found" not in json.dumps(graded)
    assert "ValueError" in json.dumps(graded)
    assert graded["score"] == 85


def test_a_bundle_from_a_newer_python_installs(course, monkeypatch, tmp_path):
    monkeypatch.setattr(bundle, "version", lambda name: f"{version(name)}.1+cpu")  # none exists
    with zipfile.ZipFile(bundle.write_bundle(course, "rpsls")) as archive:
        needed = archive.extract("requirements.txt", tmp_path)
    pip = [sys.executable, "-m", "pip", "install", "--dry-run", "--no-index", "-r", needed]
    assert "satisfied: ipywidgets" in subprocess.check_output(pip, text=True)


def test_the_autograder_runs_in_gradescopes_layout(built, zipped, tmp_path):
    root = unpacked(zipped, tmp_path)
    assert (root / "source" / "setup.sh").exists()

    # The second mistake shows only in a hidden test.
    answers = [mistake("character", "buff-skipped"), mistake("character", "examples-only")]
    graded = results(root, json.dumps(solve(built, "character", answers)).encode())[0]
    assert graded["score"] == sum(test["score"] for test in graded["tests"]) == 82
    assert sum(test["max_score"] for test in graded["tests"]) == 100
    failed = {
        (t["name"].split()[0], t["visibility"]) for t in graded["tests"] if t["status"] == "failed"
    }
    assert failed == {
        ("Character.update_buffs", "visible"),
        ("Character.update_buffs", "after_published"),
        ("Character.heal", "after_published"),
    }
    assert "Cleric" not in json.dumps(graded)

    broken = results(root, b"{")[0]
    assert broken["score"] == 0
    assert "cut off" in broken["output"]
