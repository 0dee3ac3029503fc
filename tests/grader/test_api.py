import inspect
import re
import subprocess
import sys
import tomllib
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

import arena_grader
from arena_grader import api, cli, lms
from arena_grader.course.regions import functions
from arena_grader.course.synthetic import solve
from arena_grader.lms import adapters, columns
from helpers import REPO, arena, submit

PACKAGE = Path(arena_grader.__file__).parent
MANUAL = (REPO / "docs" / "api.md").read_text(encoding="utf-8")
# A line for each module of 0.1.0: its path, then its public names with their arguments.
RELEASED = Path(__file__).with_name("released_names.txt").read_text().splitlines()
# Parts of sandbox/, which is internal: no release has listed it as public, or kept an alias for it.
CHANGED = {"InputAsked", "Runner.session", "SYSTEM", "shortfall", "CAN_FILTER", "serve"} | {
    f"WarmProcess{part}" for part in ("", ".is_alive", ".session", ".close")
}

TOY = """
from arena_grader.gradebook.people import Person
from arena_grader.lms.adapter import Adapter

class Toy(Adapter):
    name, pattern = "Toy", r"toy~(?P<who>.+)~(?P<file>.+)"
    sheet, wrong_sheet = "ledger", "is no ledger"
    headers = {"id": "toyhandle"}

    def sort(self, download, matches, zone):
        for item, match in matches:
            person = Person(match["who"], [("login", match["who"])])
            download.attempt(match["who"], person).items.append(item.moved(match["file"]))

    def claim(self, sheet):
        return "Toy handle" in sheet.titles

ADAPTER = Toy()
"""


def python(code, cwd=None):
    done = subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_manuals_example_prints_only_its_own_lines(tmp_path):
    code, printed = re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL)
    assert python(code, tmp_path) == printed
    assert "student-1,crits,10,10,graded" in (tmp_path / "grades.csv").read_text()
    assert (tmp_path / "course/feedback/student-1/crits/crits.html").exists()


def test_the_manual_gives_every_function_with_its_arguments():
    listed = dict(re.findall(r"^\| `(\w+)\((.*?)\)` \|", MANUAL, re.MULTILINE))
    assert {*listed, "ArenaError"} == set(api.__all__)
    for name, arguments in listed.items():
        real = inspect.signature(getattr(api, name)).parameters
        assert re.findall(r"\w+", arguments) == [a for a in real if not a.startswith("on_")]


def test_a_programs_mistakes_are_named(course):
    with pytest.raises(api.ArenaError, match="did you mean rpsls"):
        api.standings(course, "rpsl")
    with pytest.raises(api.ArenaError, match="no format 'pdf': choose csv, "):
        api.export(course, format="pdf")
    submit(course, "ann", "rpsls", b"{}")
    with pytest.raises(api.ArenaError, match="new work from ann"):
        api.standings(course, "rpsls")


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        # A sandbox must get the assignment's copy of the library, which has no answers.
        ("import arena_grader.sandbox.kernel_launcher", "lambda_arena traitlets sqlite3"),
        ("from arena_grader.cli import main; main([])", "lambda_arena traitlets"),
        ("import arena_grader.cli.grade", "arena_grader.lms arena_grader.reports"),
        (
            "import arena_grader.cli; from arena_grader.api import grade, export, collect",
            "nbgrader jinja2 openpyxl IPython tqdm",
        ),
    ],
)
def test_imports_stay_light(code, unwanted):
    loaded = python(f"{code}; import sys; print(*sys.modules)").split()
    assert not set(unwanted.split()) & set(loaded)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line.split()[0])
def test_released_names_take_the_calls_that_they_took(line):
    path, *entries = line.split()
    module = import_module(path)
    for name, bracket, arguments in (entry.partition("(") for entry in entries):
        if name in CHANGED:
            continue
        value = reduce(getattr, name.split("."), module)
        if bracket:
            old = re.findall(r"\w+", arguments)
            now = [p for p in inspect.signature(value).parameters.values() if p.name != "self"]
            assert [each.name for each in now[: len(old)]] == old, name
            added = [each for each in now[len(old) :] if each.kind is each.POSITIONAL_OR_KEYWORD]
            assert all(each.default is not each.empty for each in added), name


def test_a_released_program_still_runs_and_prints(course):
    submit(course, "ann", "rpsls", solve(course, "rpsls"))
    program = """
from pathlib import Path
import arena_grader.grade
from arena_grader import stock
from arena_grader.course import Course
from arena_grader.gradebook import connect
from arena_grader.standings import standings
course = Course(Path())
arena_grader.grade.grade(course)
with connect(course) as db:
    print(standings(db, "rpsls")[0].score, stock.LatePolicy.__name__)
"""
    summary, *_, last = python(program, course.root).splitlines()
    assert summary.startswith("rpsls: 1 graded")
    assert last == "100.0 LatePolicy"


@pytest.mark.parametrize(
    ("home", "words"),
    [
        ("gradebook", r"sqlite3|sqlalchemy|\.execute|\b(SELECT|INSERT|UPDATE|DELETE FROM)\b"),
        ("lms", r"(?i)canvas|moodle|blackboard"),
        ("cli", r"tqdm|sys\.std(out|err)\.write"),
    ],
)
def test_each_concern_stays_in_its_folder(home, words):
    # The site's kernel is no part of a command: it runs in a student's browser.
    files = [p.relative_to(PACKAGE) for p in PACKAGE.rglob("*.py") if p.parent.name != "browser"]
    found = [path for path in files if re.search(words, (PACKAGE / path).read_text("utf-8"))]
    assert {path.parts[0] for path in found} == {home}, found


@pytest.fixture
def toy_lms(tmp_path, monkeypatch):
    (tmp_path / "adapters").mkdir()
    (tmp_path / "adapters" / "toy.py").write_text(TOY)
    monkeypatch.setattr(adapters, "__path__", [*adapters.__path__, str(tmp_path / "adapters")])
    caches = lms.systems, columns._roles
    for each in caches:
        each.cache_clear()
    yield
    for each in caches:
        each.cache_clear()


def test_a_new_lms_is_one_file(toy_lms, course, tmp_path, capsys):
    ledger, download = tmp_path / "ledger.csv", tmp_path / "download"
    ledger.write_text("Toy handle,rpsls\nann,\n")
    download.mkdir()
    here = "--course", course.root
    assert "Moodle or Toy" in arena("collect", "rpsls", download, *here, fails=True)

    submit(course, "draft", "rpsls", solve(course, "rpsls")).rename(download / "toy~ann~a.ipynb")
    (course.submitted / "draft" / "rpsls").rmdir()
    assert "1 new" in arena("roster", ledger, *here)
    assert "from Toy: 1 new" in arena("collect", "rpsls", download, *here)
    arena("grade", *here)
    upload = "export", "rpsls", "--template", ledger, *here
    assert arena(*upload, "--format", "toy") == "Toy handle,rpsls\nann,100\n"
    assert "or --format toy" in arena(*upload, fails=True)

    with pytest.raises(SystemExit):
        cli.main(["export", "--help"])
    assert "or Toy's ledger" in " ".join(capsys.readouterr().out.split())


def test_an_async_function_is_a_function():
    source = "async def fetch(): ...\nclass Shop:\n    async def buy(self): ..."
    assert [name for name, _ in functions(source)] == ["fetch", "Shop.buy"]


def test_the_version_is_the_projects(tmp_path):
    said = python("from arena_grader.cli import main; main(['--version'])", tmp_path)
    project = tomllib.loads((REPO / "pyproject.toml").read_text("utf-8"))["project"]
    assert said.split() == ["arena", project["version"]]
