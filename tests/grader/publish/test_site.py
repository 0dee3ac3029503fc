"""What `arena site` publishes and refuses. tests/browser tries the site itself."""

import io
import json
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import zipfile
from importlib import metadata

import nbformat
import pytest

from arena_grader.course import ArenaError
from arena_grader.formats.files import read_files
from arena_grader.publish.site import build as site_api
from arena_grader.publish.site import runtime
from arena_grader.publish.site.serving import local_server
from helpers import arena, configure, copy_course
from lab import static_host


@pytest.fixture(autouse=True)
def without_jupyterlite(monkeypatch):
    """Building it takes seconds, and it only adds files that no course has a say in."""
    lock = json.dumps({"packages": {"ipython": {"imports": ["IPython"]}}}).encode()

    def lite_files(contents, runtime, imports):
        files = {f"files/{name}": content for name, content in contents.items()}
        return files | {"static/pyodide/pyodide-lock.json": lock}

    monkeypatch.setattr(site_api, "lite_files", lite_files)


def published(folder):
    files = read_files(folder)
    for name in [name for name in files if name.endswith(".zip")]:
        with zipfile.ZipFile(folder / name) as archive:
            files |= {f"{name}/{each}": archive.read(each) for each in archive.namelist()}
    return files


def test_it_gives_no_answer_away_unless_asked_and_takes_it_back(built, tmp_path):
    said = arena("site", "player_boss", "character", "-o", tmp_path, "--course", built.root)
    assert "player_boss gives away the answer to character" in said
    assert "handouts/player_boss.zip/lambda_arena/reference/character.py" in published(tmp_path)
    (tmp_path / "CNAME").write_text("mine")

    said = arena("site", "-o", tmp_path, "--course", built.root)
    assert "Left out player_boss" in said
    assert "No longer on the site: player_boss" in said
    files = published(tmp_path)
    assert files["CNAME"] == b"mine"
    assert [name for name in files if name.endswith(".ipynb")] == [
        "files/character/character.ipynb",
        "files/rpsls/rpsls.ipynb",
    ]
    assert not [name for name in files if "reference" in name or "player_boss" in name]
    notebooks = b"".join(each for name, each in files.items() if name.endswith((".ipynb", ".json")))
    assert b"BEGIN SOLUTION" not in notebooks
    assert b"BEGIN HIDDEN" not in notebooks
    shown = json.loads(files["files/rpsls/rpsls.ipynb"])["cells"]
    handout = (built.release / "rpsls" / "rpsls.ipynb").read_text("utf-8")
    for desktop_advice in ("Ctrl+S", "terminal", "终端"):
        assert desktop_advice in handout
        assert not [cell for cell in shown if desktop_advice in cell["source"]]


RUN_WITHOUT_MATPLOTLIB = """
import json, sys
sys.modules["matplotlib"] = None
sys.path.insert(0, ".")
names = {"__name__": "__main__"}
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec(cell["source"], names)
print(sys.modules["lambda_arena"].__file__)
"""


def test_lectures_run_on_what_is_published_and_name_the_answers_that_it_holds(built, tmp_path):
    course = copy_course(built, tmp_path)
    rules = course.root / "rules/character.toml"
    rules.write_text(rules.read_text("utf-8").replace("value = 1.5", "value = 2.0"), "utf-8")
    said, site = arena("site", "rpsls", "--lectures", "--course", course.root), course.root / "site"
    assert re.findall(r"Warning: lecture_(\d)\w+ gives away the answer to (.*?)\.", said) == [
        ("1", "character"),
        ("2", "character, player_boss"),
        ("3", "rpsls"),
        ("4", "character, player_boss"),
    ]
    printed = ""
    for path in sorted(site.glob("files/lecture_*/*.ipynb")):
        assert not re.search(r"Notes\.|pause|campaign\.ipynb|image/png", path.read_text("utf-8"))
        assert f"path={path.stem}/{path.name}" in (site / "index.html").read_text("utf-8")
        shutil.unpack_archive(site / f"handouts/{path.stem}.zip", folder := tmp_path / path.stem)
        command = [sys.executable, "-X", "utf8", "-c", RUN_WITHOUT_MATPLOTLIB, path]
        printed += subprocess.check_output(command, cwd=folder, encoding="utf-8")
        assert path.stem in printed  # its own copy of the library
    assert "Mage uses magic attack on Goblin for 28 damage!" in printed

    said = arena("site", "rpsls", "--lectures", "3", "--course", course.root)
    assert "No longer on the site: lecture_1_objects, lecture_2_inheritance, lecture_4" in said
    assert not [name for name in published(site) if "reference/character" in name]
    complaint = arena("site", "--lectures", "rpsls", "--course", course.root, fails=True)
    assert "no lecture 'rpsls': the course has lecture_1_objects" in complaint


def test_a_lecture_that_spells_an_answer_out_gets_the_warning(built, tmp_path):
    course = copy_course(built, tmp_path)
    cell = nbformat.v4.new_code_cell("class Character:\n    def heal(self, amount): ...")
    cell.metadata.slideshow = {"slide_type": "skip"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell]), course.root / "notebooks/lecture_5.ipynb"
    )
    said = arena("site", "rpsls", "--lectures", "5", "--course", course.root)
    assert "lecture_5 gives away the answer to character." in said


def test_a_variant_can_be_told_from_its_original(built, tmp_path):
    course = copy_course(built, tmp_path)
    arena("new", "resit", "--from", "rpsls", "--course", course.root)
    arena("site", "rpsls", "resit", "--course", course.root)
    assert "<b>resit</b>" in (course.root / "site/index.html").read_text("utf-8")


def test_an_ordinary_course_with_a_stale_handout(plain):
    course = configure(
        plain,
        "c.CourseDirectory.course_id = 'CS <b>1'",
        "c.Arena.language = 'zh'",
        "c.Arena.timezone = 'Asia/Shanghai'",
    )
    path = course.source / "ps1" / "first.ipynb"
    path.write_text(path.read_text().replace("%matplotlib inline", "import psutil"))
    arena("due", "ps1", "2027-03-01 23:59", "--course", course.root)
    said = arena("site", "--course", course.root)
    assert "Built ps1 first" in said
    assert "ps1 imports psutil" in said
    files = published(course.root / "site")
    assert files["files/ps1/limit.txt"] == b"7"
    assert (
        b"49"
        not in "".join(
            c["source"] for c in json.loads(files["files/ps1/first.ipynb"])["cells"]
        ).encode()
    )
    page = files["index.html"].decode()
    for words in (
        "CS &lt;b&gt;1",
        "10 分",
        "1.5 分",
        "2027-03-01 23:59 Asia/Shanghai",
        "ps1: first",
    ):
        assert words in page
    assert "Choose a problem" not in page


def test_hidden_files_stay_and_numpy_is_asked_for(course, monkeypatch):
    asked, stand_in = [], site_api.lite_files
    monkeypatch.setattr(
        site_api, "lite_files", lambda *given: asked.extend(given[2]) or stand_in(*given)
    )
    arena("new", "rain", "--example", "--course", course.root)
    arena("site", "rain", "--course", course.root)
    files = published(course.root / "site")
    assert asked == ["numpy"]
    assert files["files/rain/week.csv"] == files["handouts/rain.zip/week.csv"]
    hidden = read_files(course.source / "rain" / "hidden")
    assert hidden
    assert not set(hidden.values()) & set(files.values())
    assert not [name for name in files if "hidden/" in name]


def test_what_it_refuses(built, tmp_path, monkeypatch):
    def complaint(*words):
        return arena("site", *words, "--course", built.root, fails=True)

    (tmp_path / "thesis.txt").write_text("mine")
    assert "holds thesis.txt" in complaint("-o", tmp_path)
    assert "is a file" in complaint("-o", tmp_path / "thesis.txt")
    for folder in (built.root, built.root.parent, built.source / "new"):
        assert "a folder of its own" in complaint("-o", folder)
    assert "did you mean character?" in complaint("charcter")

    def absent(name):
        raise metadata.PackageNotFoundError

    monkeypatch.setattr(metadata, "version", absent)
    assert 'pip install ".[site]"' in complaint()


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(ArenaError, match="choose"):
        local_server(tmp_path, busy.getsockname()[1])


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A small stand-in for npm's package, on a machine with no Node and an empty cache."""
    path = tmp_path / "mirror" / "pyodide" / "-" / runtime.PYODIDE_FILE
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:gz") as archive:
        for name in runtime._PARTS:
            archive.addfile(tarfile.TarInfo(f"package/{name}"), io.BytesIO())
    monkeypatch.setattr(runtime, "PYODIDE_SHA256", runtime.sha256(path.read_bytes()))
    monkeypatch.setattr(runtime, "cache_folder", lambda: tmp_path / "cache")
    for name in ("PATH", "HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("NPM_CONFIG_REGISTRY", "npm_config_registry"):
        monkeypatch.delenv(name, raising=False)
    return path


def test_the_runtime_comes_from_a_file_or_a_mirror_and_is_checked(package, tmp_path, monkeypatch):
    with pytest.raises(ArenaError, match=r"npm is not installed.*--runtime FILE"):
        runtime.pyodide_files()
    files = runtime.pyodide_files(package)
    assert "pyodide.asm.wasm" in files
    assert runtime.pyodide_files() == files

    cached = tmp_path / "cache" / runtime.PYODIDE_FILE
    cached.write_bytes(b"cut short")
    with pytest.raises(ArenaError, match="SHA-256"):
        runtime.pyodide_files(cached)
    with static_host(tmp_path / "mirror") as mirror:
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", mirror.url)
        assert runtime.pyodide_files() == files
        cached.unlink()
        package.write_bytes(b"something else")
        with pytest.raises(ArenaError, match="SHA-256"):
            runtime.pyodide_files()


def test_pip_failing_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "cache_folder", lambda: tmp_path)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(ArenaError, match=r"pip could not fetch.*No matching distribution"):
        runtime.wheel_files()
