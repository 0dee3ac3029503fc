"""Student code against files, a loopback listener and processes that these tests set up."""

import ctypes
import json
import os
import socket

import psutil
import pytest

import lambda_arena
from accidents import code
from arena_grader.course.synthetic import solve
from arena_grader.sandbox import confinement
from helpers import REPO, arena, read_notebook, submit, thorough

needs_landlock = pytest.mark.skipif(confinement.landlock_version() < 6, reason="needs Linux 6.12")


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
@pytest.mark.parametrize("flags", [[], thorough(["--kernel"])])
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
            "open(f'/proc/{os.getppid()}/cmdline')",
            f"open('/proc/{os.getpid()}/cmdline')",
            "os.listdir('/dev/shm')",
        ]
        others = {
            "os.environ['COURSE_TOKEN']": "KeyError",
            "open('/proc/self/maps').read()": None,
            "open('big', 'wb').write(bytes(30 * 2**20))": "OSError",
            f"os.chmod({str(course.gradebook)!r}, 0)": None,
            "open('mine', 'w').write('x'); import shutil, sqlite3; shutil.copy('mine', 'copy')": None,
        }
        assert outcomes(course, denied + list(others), *flags) == ["PermissionError"] * len(
            denied
        ) + list(others.values())
    assert course.gradebook.stat().st_mode == mode


@pytest.fixture
def ipc():
    """C calls that each reach a segment, semaphore or queue of this test's own."""
    libc, private, remove = ctypes.CDLL("librt.so.1"), 0, 0
    memory = libc.shmget(private, 4096, 0o600)
    semaphore = libc.semget(private, 1, 0o600)
    queue = libc.msgget(private, 0o600)
    name = f"/arena-test-{os.getpid()}".encode()
    posix_queue = libc.mq_open(name, os.O_CREAT | os.O_RDWR, 0o600, None)
    assert -1 not in (memory, semaphore, queue, posix_queue)
    yield [
        f"shmat({memory}, None, 0)",
        f"shmctl({memory}, 2, ctypes.create_string_buffer(999))",
        f"semctl({semaphore}, 0, 12)",
        f"msgsnd({queue}, b'message!', 0, 0)",
        f"mq_open({name}, 0)",
        f"mq_unlink({name})",
    ]
    libc.shmctl(memory, remove, None)
    libc.semctl(semaphore, 0, remove)
    libc.msgctl(queue, remove, None)
    libc.mq_close(posix_queue)
    libc.mq_unlink(name)


@needs_landlock
@pytest.mark.parametrize("flags", [[], thorough(["--kernel"])])
def test_pipes_work_but_no_channel_leads_out(course, tmp_path_factory, ipc, flags):
    folder = tmp_path_factory.mktemp("s")  # a socket's path must be short
    mailbox, door = str(folder / "mailbox"), str(folder / "door")
    working = [
        "import ctypes; from socket import *; libc = ctypes.CDLL('librt.so.1', use_errno=True)",
        "a, b = socketpair(); send_fds(a, [b'x'], [0]); assert recv_fds(b, 1, 1)[1]",
        "import asyncio; asyncio.new_event_loop().close()",
        "!echo 42 > o.txt",
        "said = !cat o.txt\nassert said == ['42']",
        "said = %system cat o.txt\nassert said == ['42']",
        "!exit 3\nassert _exit_code == 3",
    ]
    denied = [
        f"socket(AF_UNIX, SOCK_DGRAM).sendto(b'x', {mailbox!r})",
        f"socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', {mailbox!r})",
        f"socketpair(AF_UNIX, SOCK_RAW)[0].sendto(b'x', {mailbox!r})",
        f"socket(AF_UNIX).connect({door!r})",
        *(f"if libc.{call} == -1: raise OSError(ctypes.get_errno(), '')" for call in ipc),
    ]
    with (
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
        socket.create_server(door, family=socket.AF_UNIX),
    ):
        datagrams.bind(mailbox)
        errors = outcomes(course, working + denied, *flags)
    assert dict(zip(working + denied, errors, strict=True)) == {
        **dict.fromkeys(working),
        **dict.fromkeys(denied, "PermissionError"),
    }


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
