"""Run cells in a real Jupyter kernel, under the limits that every system can enforce."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.connect import write_connection_file

from lambda_arena.engine.run.running import Job, stopped_by
from lambda_arena.engine.run.watching import SECONDS_BETWEEN_LOOKS, Watch, kill_family
from lambda_arena.guard.limits import Limits
from lambda_arena.guard.outputs import LONGEST_RECORD, RECORD_MIME, Output

_FIELDS = {
    "stream": ("name", "text"),
    "display_data": ("data", "metadata"),
    "execute_result": ("data", "metadata", "execution_count"),
    "error": ("ename", "evalue", "traceback"),
}
# IPython's exit() would end the kernel only after the cell, and so blame the next one.
# The student's folder joins the path last, so that their random.py cannot break the kernel.
_PRELUDE = "from sys import exit, exit as quit; __import__('sys').path.append('')"


def kernel_session(
    jobs: list[Job],
    *,
    folder: Path,
    environment: Mapping[str, str],
    limits: Limits,
    launcher: Sequence[str] = ("-m", "ipykernel_launcher"),
    private: Path | None = None,
) -> Generator[list[Output], None, None]:
    """A `Session` in a new Jupyter kernel that runs in `folder`. Its sockets go into `private`."""
    with tempfile.TemporaryDirectory(
        dir=private, prefix=".", ignore_cleanup_errors=True
    ) as runtime:
        where: dict[str, Any] = {"ip": "127.0.0.1"}
        if os.name == "posix":
            where = {"transport": "ipc", "ip": str(Path(runtime, "k"))}
        connection, _ = write_connection_file(
            str(Path(runtime, "k.json")), key=secrets.token_hex().encode(), **where
        )
        process = subprocess.Popen(
            [sys.executable, "-P", *launcher, "-f", connection, "--HistoryManager.enabled=False"],
            cwd=folder,
            env={
                **environment,
                **({"JPY_PARENT_PID": str(os.getpid())} if os.name == "posix" else {}),
            },
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        client = BlockingKernelClient(connection_file=connection)
        client.load_connection_file()
        client.start_channels(hb=False)
        try:
            _wait_until_ready(client, process)
            _execute(client, process, _PRELUDE, limits)
            for job in jobs:
                yield _execute(client, process, job.as_cell(), limits.plus(job.spare_seconds))
        finally:
            kill_family(process)
            client.stop_channels()


def _wait_until_ready(client: Any, process: Any) -> None:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        client.kernel_info()
        with suppress(Empty):
            client.iopub_channel.get_msg(timeout=0.2)
            return
    if (process.poll() or 0) < 0:
        raise stopped_by(-process.poll())
    raise OSError("a Jupyter kernel could not be started: is ipykernel installed?")


def _execute(client: Any, process: Any, cell: str, limits: Limits) -> list[Output]:
    request = client.execute(cell, allow_stdin=False, stop_on_error=False)
    outputs: list[Output] = []
    room, record_room = limits.output_kb * 1000, LONGEST_RECORD
    watch = Watch(process, limits)
    while True:
        watch.enforce()
        try:
            message = client.iopub_channel.get_msg(timeout=SECONDS_BETWEEN_LOOKS)
        except Empty:
            continue
        kind, content = message["msg_type"], message["content"]
        if message["parent_header"].get("msg_id") != request:
            continue
        if kind == "status" and content["execution_state"] == "idle":
            return outputs
        if kind == "clear_output":
            outputs.clear()
        elif kind in _FIELDS:
            output = {"output_type": kind, **{name: content[name] for name in _FIELDS[kind]}}
            if kind == "error" and output["ename"] == "StdinNotImplementedError":
                output["ename"] = "InputAsked"
            size = len(json.dumps(output))
            if RECORD_MIME in output.get("data", {}) and size < record_room:
                record_room -= size
                outputs.append(output)
                continue
            room -= size
            # What decides a score is kept even after the room has run out.
            if room > 0 or (kind in ("error", "execute_result") and size < 100_000):
                outputs.append(output)
            elif kind == "error":
                outputs.append(output | {"evalue": "", "traceback": []})
