"""Settings in Jupyter's own folders."""

import json
from pathlib import Path

import pytest
from nbgrader.apps import NbGrader

from arena_grader.course import ArenaError, Course
from arena_grader.formats.files import write_files


@pytest.fixture
def folders(tmp_path, monkeypatch):
    (tmp_path / "course" / "source").mkdir(parents=True)
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "user"))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path / "site"))
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path


def test_they_rank_as_in_nbgrader(folders):
    files = ["user/jupyter_config.py", "site/jupyter_config.py", "user/nbgrader_config.py"]
    files += ["user/nbgrader_config.json", "site/nbgrader_config.py", "course/nbgrader_config.py"]
    for rank, name in enumerate(files):
        values = {f"key{key}": name for key in range(rank, len(files))}
        code = "".join(f"c.Arena.{key} = {name!r}\n" for key in values)
        text = code if name.endswith(".py") else json.dumps({"Arena": values})
        write_files(folders, {name: text.encode()})
    stock = NbGrader()
    stock.load_config_file()
    assert Course(Path()).config.Arena == stock.config.Arena
    assert list(stock.config.Arena.values()) == files
    assert set(Course(Path(), standalone=True).config.Arena.values()) == {files[-1]}


def test_a_named_root_is_the_course_only_where_there_is_no_other(folders, monkeypatch):
    main = folders / "main"
    (main / "source").mkdir(parents=True)
    named = {"root": str(main), "db_url": f"sqlite:///{main}/marks.db"}
    write_files(
        folders, {"user/nbgrader_config.json": json.dumps({"CourseDirectory": named}).encode()}
    )
    assert Course(Path()).gradebook == folders / "course" / "gradebook.db"
    monkeypatch.chdir(folders)
    assert Course(Path()).gradebook == main / "marks.db"
    with pytest.raises(ArenaError, match="is not a course"):
        Course("user")


def test_a_file_that_fails_is_named(folders):
    write_files(folders, {"user/nbgrader_config.py": b"c.Arena.timezone = UTC"})
    with pytest.raises(ArenaError, match=r"user.nbgrader_config\.py fails: NameError"):
        Course(Path())
