"""Reading folders as plain data, and writing files so that none is ever half written."""

import hashlib
import io
import json
import os
import shutil
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

Files = dict[str, bytes]
"""File contents by relative path, with forward slashes."""

_HELD_OPEN = (5, 32)  # Windows' errors for replacing a file that a program has open
LIBRARY = "lambda_arena"
LITTER = {"__pycache__", "__MACOSX", "node_modules", "venv", "site-packages"}


def is_litter(name: str) -> bool:
    """Whether a file or folder is hidden, a cache or an environment, and so nobody's work."""
    return name in LITTER or name.startswith(".") or name.endswith(".pyc")


def list_files(folder: Path, skip: str = "", follow_links: bool = False) -> dict[str, Path]:
    """The regular files below a folder, without litter or any entry named `skip`."""
    found, waiting = {}, [(folder, "")]
    for parent, prefix in waiting:
        with suppress(OSError), os.scandir(parent) as entries:  # it may be gone, or locked
            for entry in (each for each in entries if not is_litter(each.name)):
                if entry.is_file(follow_symlinks=follow_links):
                    found[prefix + entry.name] = parent / entry.name
                elif entry.name != skip and entry.is_dir(follow_symlinks=follow_links):
                    waiting.append((parent / entry.name, f"{prefix}{entry.name}/"))
    return dict(sorted(found.items()))


def read_files(folder: Path, skip: str = "") -> Files:
    """Read one of the instructor's own folders, links included."""
    found = list_files(folder, skip, follow_links=True)
    return {name: path.read_bytes() for name, path in found.items()}


def write_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:40]}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except BaseException as error:
        draft.unlink(missing_ok=True)
        if isinstance(error, OSError):
            error.filename = str(path)  # a full disk names no file, and the user knows no draft
            if getattr(error, "winerror", None) in _HELD_OPEN and path.is_file():
                error.strerror = (
                    "it is read-only, or open in a program such as Excel: close it there"
                )
        raise


def write_files(folder: Path, files: Mapping[str, bytes], prune: bool = False) -> None:
    """Write the files that differ. With `prune`, remove any others."""
    present = list_files(folder)
    if prune and present.keys() - files.keys():
        shutil.rmtree(folder)  # a file may have become a folder, or the other way round
        present = {}
    for name, content in files.items():
        if name not in present or present[name].read_bytes() != content:
            write_file(folder / name, content)


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """Make a zip that depends on nothing but the names and contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system = 3
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def digest_of(files: Files) -> str:
    """Hash the files' names and contents."""
    parts = [(name, hashlib.sha256(content).hexdigest()) for name, content in sorted(files.items())]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def folder_digest(folder: Path, skip: str = "") -> str:
    """Hash the files that `list_files` finds, without holding them in memory."""
    digests = {}
    for name, path in list_files(folder, skip).items():
        with path.open("rb") as file:
            digests[name] = hashlib.file_digest(file, "sha256").digest()
    return digest_of(digests)


def last_change(folder: str) -> int:
    """Return when a folder or anything in it was last written, moved or removed, in nanoseconds."""
    facts = os.stat(folder)
    times = [facts.st_mtime_ns, facts.st_ctime_ns]
    with os.scandir(folder) as entries:
        for entry in (
            each for each in entries if each.name != LIBRARY and not is_litter(each.name)
        ):
            facts = entry.stat(follow_symlinks=False)
            times += facts.st_mtime_ns, facts.st_ctime_ns
            if entry.is_dir(follow_symlinks=False):
                times.append(last_change(entry.path))
    return max(times)
