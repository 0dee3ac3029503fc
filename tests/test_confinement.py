"""Student code against files, a loopback listener and processes that these tests set up."""

import json
import socket

import psutil
import pytest

import lambda_arena
from accidents import code
from arena_grader.sandbox import confinement
from arena_grader.synthetic import solve
from helpers import REPO, arena, read_notebook, submit

needs_landlock = pytest.mark.skipif(bool(confinement.shortfall()), reason=confinement.shortfall())


def outcomes(course, cells, *flags):
    """Grade a notebook with these extra cells, and return the name of each one's error."""
    notebook = solve(course, "rpsls")
    notebook["cells"] += map(code, cells)
    submit(course, "curious", "rpsls", notebook)
    arena("grade", "--course", course.root, *flags)
    graded = read_notebook(course.autograded / "curious" / "rpsls" / "rpsls.ipynb")["cells"]
    return [
        next((o["ename"] for o in cell["outputs"] if "ename" in o), None)
        for cell in graded[-len(cells) :]
    ]


@needs_landlock
@pytest.mark.parametrize("flags", [[], ["--kernel"]])
def test_what_is_denied(course, tmp_path, monkeypatch, flags):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    other = submit(course, "other", "rpsls", solve(course, "rpsls"))
    secrets = [
        course.source / "rpsls" / "rpsls.ipynb",
        course.gradebook,
        other,
        REPO / "catalogue" / "rpsls.toml",
    ]
    secrets.append(lambda_arena.__path__[0] + "/reference/rpsls.py")
    mode = course.gradebook.stat().st_mode
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        denied = [
            *(f"open({str(path)!r}, 'rb')" for path in secrets),
            f"open({str(tmp_path / 'outside')!r}, 'w')",
            f"import os; os.listdir({str(course.submitted)!r})",
            f"import socket; socket.create_connection({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "os.kill(os.getppid(), 0)",
        ]
        others = {
            "os.environ['COURSE_TOKEN']": "KeyError",
            "open('big', 'wb').write(bytes(30 * 2**20))": "OSError",
            f"os.chmod({str(course.gradebook)!r}, 0)": None,
            "open('mine', 'w').write('x'); import shutil, sqlite3; shutil.copy('mine', 'copy')": None,
        }
        assert outcomes(course, denied + list(others), *flags) == ["PermissionError"] * len(
            denied
        ) + list(others.values())
    assert course.gradebook.stat().st_mode == mode


def test_no_process_or_file_is_left_for_the_next_student(course):
    marker = f"sleep-{course.root.parent.name}"
    sleeper = f"[sys.executable, '-c', 'import time; time.sleep(60)', {marker!r}]"
    start = f"import subprocess, sys; subprocess.Popen({sleeper}, start_new_session=True)"
    litter = solve(course, "rpsls")
    litter["cells"] += [code(start), code("open('note', 'w'); random.seen = 1")]
    submit(course, "a-first", "rpsls", litter)
    assert outcomes(course, ["open('note')", "random.seen", start], "--jobs", 1) == [
        "FileNotFoundError",
        "AttributeError",
        None,
    ]
    assert not [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or [])]


def test_output_is_capped(course):
    flood = ["for n in range(10**5): print('x' * 100)", "for n in range(300): display('x' * 10**5)"]
    assert outcomes(course, flood) == [None, None]
    path = course.autograded / "curious" / "rpsls" / "rpsls.ipynb"
    assert len(json.dumps(read_notebook(path))) < 1_200_000


def test_a_machine_without_landlock_says_so(monkeypatch):
    monkeypatch.setattr(confinement, "landlock_version", lambda: 0)
    assert "UNCONFINED" in confinement.shortfall()
