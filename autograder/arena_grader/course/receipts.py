"""What was collected into a student's folder, kept in a hidden file there."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from arena_grader.course import LATE_MARK, TIME_FILE, TRAVELLING
from arena_grader.formats.files import Files, digest_of, list_files
from lambda_arena.engine import is_notebook, may_be_work, may_hide_a_notebook

ORDER_FILE = ".attempt"
STAMPS = (TIME_FILE, LATE_MARK)

Arrivals = dict[str, list[str]]
"""For each attempt that brought this code, by its order: the text of each of `STAMPS`."""


@dataclass
class Receipt:
    """Where and when a student's collected work came from."""

    system: str = ""
    order: str = ""
    work: str = ""  # digests of the files as they came, to tell a fix by hand from new work
    code: str = ""
    arrivals: Arrivals = field(default_factory=dict)
    modified: str = ""  # the files' date in the download, then the download's own
    source: str = ""  # the download's path
    group: str = ""
    # By system and notebook: what feedback must be called.
    addresses: dict[str, dict[str, str]] = field(default_factory=dict)

    def as_file(self) -> Files:
        """Return the hidden file that stores it."""
        return {ORDER_FILE: json.dumps(asdict(self)).encode()}


def kept_receipt(folder: Path) -> Receipt | None:
    """Read a folder's receipt, or return None if it has none."""
    with suppress(OSError, ValueError, TypeError):
        return Receipt(**json.loads((folder / ORDER_FILE).read_bytes()))
    return None


def read_receipt(folder: Path) -> Receipt:
    """Read a folder's receipt, or make one from its files if it has none."""
    if kept := kept_receipt(folder):
        return kept
    marker = folder / ORDER_FILE
    text = marker.read_text("utf-8", "replace") if marker.is_file() else ""
    system, _, order = text.partition("\n")
    files = contents(folder)
    return Receipt(system, order, work_digest(files), code_digest(files), {order: stamps_in(files)})


def contents(folder: Path) -> Files:
    """Read all of a student's files."""
    return {name: path.read_bytes() for name, path in list_files(folder).items()}


def work_digest(files: Files) -> str:
    """Hash a student's files, without those that give the hand-in time."""
    return digest_of({n: c for n, c in files.items() if n not in (*TRAVELLING, LATE_MARK)})


def code_digest(files: Files) -> str:
    """Hash what a student wrote, whatever the files are called. It is empty if there is no code."""
    code = sorted(
        _as_written(content)
        for name, content in files.items()
        if may_be_work(name) or (may_hide_a_notebook(name) and is_notebook(content))
    )
    return digest_of({str(place): each for place, each in enumerate(code)}) if code else ""


def _as_written(content: bytes) -> bytes:
    """Drop what running and saving change: outputs, counts, metadata, empty cells and line ends."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        cells = [
            (
                cell["cell_type"],
                "".join(cell["source"]).rstrip().splitlines(),
                cell.get("attachments") or {},
            )
            for cell in json.loads(content)["cells"]
        ]
        return json.dumps([cell for cell in cells if cell[1]]).encode()
    return b"\n".join(content.rstrip().splitlines())


def stamps_in(files: Files) -> list[str]:
    """Return the text of the timestamp and of the late mark, each empty if there is none."""
    return [files.get(name, b"").decode(errors="replace") for name in STAMPS]


def first_arrival(arrivals: Arrivals) -> list[str]:
    """Return the timestamp and late mark of the first attempt that brought this code.

    The same code sent again, or a commit for another problem, must not make work late.
    """
    known = {order: stamps for order, stamps in arrivals.items() if order or any(stamps)}
    if not known or not any(known[min(known)]):
        return ["", ""]
    times = [time for time, _ in known.values() if time]
    return [min(times), ""] if times else known[min(known)]
