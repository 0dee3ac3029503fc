"""Ordinary libraries work under confinement, and the instructor hears of what does not."""

import socket
import sys
from functools import partial

import pytest

import plain_course
from arena_grader.course import Course
from arena_grader.sandbox.confinement import landlock_version
from arena_grader.sandbox.runner import Runner
from arena_grader.sandbox.settings import well_known_modules
from helpers import arena, configure, exported, score
from lambda_arena.engine import CELL_RUNNER, Job, run_to_end

needs_landlock = pytest.mark.skipif(not landlock_version(), reason="needs Landlock")
IMPORTS = """
import numpy as np, pandas as pd, matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
"""
GIVEN = "plt.plot(eval(open('data').read()));"
CHANCE = """
class Thing:
    pass
things = [Thing() for _ in range(30)]
print([things.index(each) for each in set(things)], np.random.rand(), pd.Series(range(99)).sample(3))
print(np.random.default_rng().random())
"""
USES = {
    "print(sorted(KMeans(2, n_init=1).fit([[0], [1], [9]]).cluster_centers_[:, 0].tolist()))": "[0.5, 9.0]",
    "forest = RandomForestClassifier(3, bootstrap=False, n_jobs=-1)\n"
    "print(cross_val_score(forest, [[0], [9]] * 4, [0, 1] * 4, cv=2, n_jobs=2))": "[1. 1.]",
    "import sqlite3\ndb = sqlite3.connect('a.db')\ndb.execute('PRAGMA journal_mode=WAL')\n"
    "pd.DataFrame({'a': [4]}).to_sql('t', db)\nprint(pd.read_sql('SELECT a FROM t', db).a[0])": "4",
    "import multiprocessing as mp\ndef twice(n): return 2 * n\n"
    "with mp.Pool(2) as pool: print(pool.map(twice, [1, 2]))": "[2, 4]",
    "from concurrent.futures import ProcessPoolExecutor\n"
    "with ProcessPoolExecutor(2) as pool: print(sum(pool.map(twice, [1, 2])))": "6",
    "count = mp.Value('i', 0)\ndef add():\n    for _ in range(999):\n"
    "        with count.get_lock(): count.value += 1\n"
    "both = [mp.Process(target=add) for _ in 'ab']\n"
    "[each.start() for each in both], [each.join() for each in both]\nprint(count.value)": "1998",
}


def outputs_of(runner, *cells, data=b"[1, 2]"):
    begin = Job(f"{CELL_RUNNER}.begin(1, 1)")
    return run_to_end(
        partial(runner.session, {"data": data}), list(map(Job, cells)), lambda _: begin
    )


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """Makes a sandbox that loads the libraries ahead."""
    folder = tmp_path_factory.mktemp("libraries")
    (folder / "source").mkdir()
    return partial(Runner, Course(folder), {}, [IMPORTS, GIVEN], sources=[IMPORTS])


def test_only_well_known_libraries_are_loaded_ahead():
    cells = ["%time 1\nimport helper, pandas as pd\nfrom scipy import stats", "table.plot()"]
    assert well_known_modules(cells) == ["pandas", "scipy.stats", "matplotlib.pyplot"]


@pytest.mark.slow
def test_they_work_and_chance_stays_fixed(loaded):
    with loaded() as runner, loaded() as other:
        other.warm_up()
        before = "import sys; print('sklearn' in sys.modules, 'plt' in globals())"
        early, _, none, figure, *used = outputs_of(
            runner,
            before,
            IMPORTS,
            "pass",
            "plt.plot([1, 2]); plt.ioff(); plt.ion(); plt.show()",
            *USES,
        )
        drawn = [
            outputs_of(each, IMPORTS, GIVEN, CHANCE) for each in (runner, runner, other, other)
        ]
        of_other_data = outputs_of(runner, IMPORTS, GIVEN, data=b"[2, 1]")
    assert (early[0]["text"], none) == ("True False\n", [])
    assert [sorted(each["data"]) for each in figure] == [["image/png", "text/plain"]]
    assert used == [
        [{"output_type": "stream", "name": "stdout", "text": f"{text}\n"}] for text in USES.values()
    ]
    assert drawn[0][1] == figure != of_other_data[1]
    assert "image/png" in of_other_data[1][0]["data"]
    assert drawn[0][2][0]["name"] == "stdout"
    assert drawn == [drawn[0]] * 4


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only there are addresses fixed")
@pytest.mark.parametrize("count", range(0, 60, 10))
def test_addresses_repeat_after_a_figure(tmp_path, count):
    (tmp_path / "source").mkdir()
    others = [f"name{number} = 'text {number}'" for number in range(count)]  # to vary the heap
    ids = "class T: pass\nprint(hash(tuple(map(id,[T() for _ in range(300)]))))"
    with Runner(Course(tmp_path), {}, [IMPORTS, GIVEN, *others], sources=[IMPORTS]) as runner:
        runs = [outputs_of(runner, ids, IMPORTS, ids, GIVEN, ids) for _ in range(30)]
    assert len({run[-1][0]["text"] for run in runs}) == 1


@needs_landlock
def test_a_secret_that_is_named_through_a_link_stays_unreadable(tmp_path):
    course, shared = tmp_path / "course", tmp_path / "shared"
    (course / "source").mkdir(parents=True)
    shared.mkdir()
    for name in ("data", "answers"):
        (shared / name).write_text(name)
    (tmp_path / "link").symlink_to(shared)
    (course / "nbgrader_config.py").write_text(f"c.Arena.readable = [{str(shared)!r}]")
    cells = [f"print(open({str(shared / name)!r}).read())" for name in ("data", "answers")]
    with Runner(Course(course), {}, [], secret=[tmp_path / "link" / "answers"]) as runner:
        (data,), (answers,) = outputs_of(runner, *cells)
    assert (data["text"], answers["ename"]) == ("data\n", "PermissionError")


@needs_landlock
def test_the_instructor_alone_is_told_what_was_refused_and_what_to_set(plain, tmp_path):
    shared = tmp_path / "shared data"
    shared.mkdir()
    (shared / "power.txt").write_text("2")
    with socket.create_server(("127.0.0.1", 0)) as server:
        uses = {
            "reads": f"open({str(shared / 'power.txt')!r}).read()",
            "calls": f"import socket; socket.create_connection({server.getsockname()})",
            "shares": "import multiprocessing; multiprocessing.Manager().shutdown()",
        }
        for name, use in uses.items():
            plain_course.hand_in(plain, name, f"def square(x):\n    {use}\n    return x * x")

        def passing(*settings):
            configure(plain, *settings)
            arena("grade", "--course", plain.root)
            return [name for name, row in exported(plain).items() if score(row) == 7.5]

        assert passing() == []
        notes = exported(plain)["reads"]["notes"]
        assert "power.txt" in notes
        assert "c.Arena.readable" in notes
        assert all("c.Arena.confine" in row["notes"] for row in exported(plain).values())
        arena("feedback", "--course", plain.root)
        pages = [page.read_text() for page in plain.feedback.rglob("*.html")]
        assert pages
        assert not any("c.Arena" in page for page in pages)
        assert passing(f"c.Arena.readable = [{str(shared)!r}]") == ["reads"]
        assert passing("c.Arena.confine = False") == ["calls", "reads", "shares"]


@pytest.mark.parametrize("setting", ["readable = ['data']", "readable = 1", "confine = 'no'"])
def test_a_wrong_setting_is_named(plain, setting):
    plain_course.hand_in(plain, "ada")
    configure(plain, f"c.Arena.{setting}")
    assert f"c.Arena.{setting.split()[0]} in" in arena("grade", "--course", plain.root, fails=True)
