"""Read a student's file into plain cells, however it was saved, or say why it cannot be read."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from lambda_arena.engine import notes
from lambda_arena.engine.read.encodings import decode
from lambda_arena.engine.read.exports import unwrapped
from lambda_arena.text import Text

MAX_MEGABYTES = 50
MAX_DEPTH = 100
MAX_PARTS = 2_000_000
MAX_CELLS = 2000
SCRIPT_CELL = "handed-in-file"  # the id of the one cell that a .py file becomes
# The cell that `arena build` adds to a notebook which does not use this library.
HAND_IN_CODE = "from lambda_arena.panels import hand_in as check_my_work\n\ncheck_my_work()"

_OTHER_KINDS = {b"%PDF": "PDF", b"PK\x03\x04": "ZIP", b"<": "HTML", b"{\\rtf": "RTF"}


class Unreadable(Exception):
    """A file cannot be graded. `cause` says why, in words for the student."""

    def __init__(self, cause: Text) -> None:
        super().__init__(cause.en)
        self.cause = cause


@dataclass(eq=False)
class Cell:
    """A notebook's cell, with only what grading needs, and of types that can be relied on."""

    kind: str  # code, markdown or raw
    source: str
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    passed: bool = False  # the saved file shows it as run without an error

    @property
    def nbgrader(self) -> dict[str, Any]:
        """nbgrader's part of its metadata."""
        return _dictionary(self.metadata.get("nbgrader"))

    @cached_property
    def grade_id(self) -> str:
        """The label that nbgrader knows it by, or nothing."""
        return str(self.nbgrader.get("grade_id") or "")


@dataclass
class Work:
    """What a student handed in for one notebook. A .py file is one cell."""

    cells: list[Cell]
    is_script: bool = False
    repairs: list[Text] = field(default_factory=list)


def read_work(path: Path, name: str | None = None) -> Work:
    """Read a notebook or a script. Raises Unreadable, which calls the file `name`."""
    name = name or path.name
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise Unreadable(notes.TOO_BIG.format(name=name, limit=MAX_MEGABYTES))
    return parse_work(path.read_bytes(), name)


def parse_work(content: bytes, name: str) -> Work:
    """As `read_work`, from the file's bytes."""
    text, encoding = decode(content)
    declared = re.match(rb"(?:#.*\n)?#.*coding[:=]\s*([-\w.]+)", content)
    if declared and not encoding.lower().startswith("utf"):
        with suppress(UnicodeError, LookupError):
            text = content.decode(declared[1].decode())
    if not text.strip("\0 \t\r\n"):
        raise Unreadable(notes.EMPTY.format(name=name))
    for magic, kind in _OTHER_KINDS.items():
        if content.lstrip().startswith(magic) and not text.startswith("<<<<<<<"):
            raise Unreadable(notes.OTHER_KIND.format(name=name, kind=kind))
    if not text.lstrip().startswith(("{", "[", "<")):
        script = as_source(unwrapped(as_source(text)))
        return Work([Cell("code", script, SCRIPT_CELL, {"file": name})], is_script=True)
    notebook = _load_json(text, name)
    work = Work([])
    if not encoding.startswith("utf-8"):
        work.repairs.append(notes.ENCODING.format(encoding=encoding))
    cells = notebook.get("cells")
    if isinstance(sheets := notebook.get("worksheets"), list) and sheets:
        cells = _dictionary(sheets[0]).get("cells")
        work.repairs.append(notes.OLD_FORMAT)
    if not isinstance(cells, list) or not cells:
        raise Unreadable(notes.NO_CELLS.format(name=name))
    if len(cells) > MAX_CELLS:
        raise Unreadable(notes.TOO_DEEP.format(name=name, limit=MAX_DEPTH))
    work.cells = cells_from(cells)
    return work


def is_notebook(content: bytes) -> bool:
    """Whether a file starts as a notebook does, even if it is cut off."""
    head = content[: 2**16].replace(b"\0", b"")  # as in UTF-16
    return bool(re.match(rb'(?s)\W{0,20}\{.*?"(cell_type|nbformat)"\s*:', head))


def cells_from(raw: list[Any]) -> list[Cell]:
    """A notebook's cells, less the one that the build added: it is neither the author's nor work."""
    cells = [cell_from(cell) for cell in raw if isinstance(cell, dict)]
    return [
        cell
        for cell in cells
        if not (
            cell.source.startswith("#") and cell.source.partition("\n")[2].strip() == HAND_IN_CODE
        )
    ]


def cell_from(raw: dict[str, Any]) -> Cell:
    """Make a Cell from a notebook's JSON, whatever is missing or malformed in that."""
    metadata, kind, outputs = (
        _dictionary(raw.get("metadata")),
        raw.get("cell_type", "code"),
        raw.get("outputs"),
    )
    errors = isinstance(outputs, list) and any(
        _dictionary(o).get("output_type") == "error" for o in outputs
    )
    return Cell(
        kind=kind if kind in ("code", "raw") else "markdown",
        source=as_source(raw.get("source", raw.get("input"))),
        id=str(raw.get("id") or metadata.get("id") or ""),  # Colab keeps it in the metadata
        metadata=metadata,
        attachments=_dictionary(raw.get("attachments")),
        passed=raw.get("execution_count") is not None and not errors,
    )


def _load_json(text: str, name: str) -> dict[str, Any]:
    too_deep = Unreadable(notes.TOO_DEEP.format(name=name, limit=MAX_DEPTH))
    if text.count("[") + text.count("{") > MAX_PARTS:
        raise too_deep
    try:
        notebook = json.loads(text.strip("\0"), strict=False)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        if re.search("^<<<<<<< ", text, re.MULTILINE):
            raise Unreadable(notes.CONFLICT.format(name=name)) from None
        raise Unreadable(
            notes.CUT_OFF.format(name=name, line=getattr(error, "lineno", "?"))
        ) from None
    level = [notebook]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
    if level:
        raise too_deep
    return _dictionary(notebook)


def _dictionary(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_source(value: object) -> str:
    """A cell's source as one string with plain line ends, from a string or a list of lines."""
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace").decode()  # half of a surrogate pair cannot be saved
