"""The files in a download, zipped or not, as a list. Nothing is ever extracted to disk from here."""

import io
import os
import re
import stat
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from arena_grader.formats.errors import ArenaError
from arena_grader.formats.files import LIBRARY, is_litter
from arena_grader.formats.names import readable
from lambda_arena.engine import is_notebook, may_be_work, may_hide_a_notebook

MB = 2**20
DOWNLOAD_BYTES, DOWNLOAD_ENTRIES = 4096 * MB, 200_000
STUDENT_BYTES, STUDENT_ENTRIES = 200 * MB, 10_000  # for all of one student's own zips, unpacked
FILE_BYTES = 50 * MB
ZIP_DEPTH = 3
FOLDER_DEPTH = 30

LITTER = "not work: system files, checkpoints or the handout's library"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Unusable(Exception):
    """One file cannot be used, and this is why."""


@dataclass(frozen=True)
class Item:
    """One file of a download, read only when needed. `refusal` says why it is unusable."""

    origin: str  # where it is in the download, to show
    parts: tuple[str, ...]  # its path, from wherever matters at this step
    size: int = 0
    read: Callable[[], bytes] = bytes
    refusal: str = ""
    modified: str = ""  # its date in the zip or on disk, which sorts
    address: str = ""  # what its LMS wants feedback on it to be called

    @property
    def is_notebook(self) -> bool:
        """Whether its name or its content is a notebook's."""
        if ".ipynb" in self.parts[-1].lower():
            return True
        if self.refusal or not may_hide_a_notebook(self.parts[-1]):
            return False
        with suppress(Unusable):
            return is_notebook(self.read())
        return False

    @property
    def may_be_work(self) -> bool:
        """Whether it is a notebook or a script."""
        return may_be_work(self.parts[-1]) or (
            may_hide_a_notebook(self.parts[-1]) and self.is_notebook
        )

    @property
    def may_hold_code(self) -> bool:
        """Whether it may be the work, or a zip with the work in it."""
        return self.may_be_work or self.parts[-1].lower().endswith(".zip")

    def moved(self, *parts: str) -> "Item":
        """Return a copy with another path."""
        return replace(self, parts=parts)

    def addressed(self, address: str) -> "Item":
        """Return a copy with the name that feedback on it must have."""
        return replace(self, address=address)

    def refused(self, reason: str) -> "Item":
        """Return a copy that is marked as unusable."""
        return replace(self, refusal=reason)


def open_download(path: Path) -> list[Item]:
    """Every file in a zip or a folder, with a refusal on each that cannot be used."""
    if path.is_dir():
        inside = [child for child in path.iterdir() if not is_litter(child.name)]
        if len(inside) == 1 and inside[0].suffix == ".zip" and not inside[0].is_symlink():
            return open_download(inside[0])
        items = list(islice(_walk(path, ()), DOWNLOAD_ENTRIES + 1))
        if len(items) > DOWNLOAD_ENTRIES:
            raise ArenaError(f"{path} holds over {DOWNLOAD_ENTRIES} files")
        return items
    try:
        archive = zipfile.ZipFile(path)
        _Allowance(DOWNLOAD_BYTES, DOWNLOAD_ENTRIES).spend(archive)
    except Unusable as excess:
        raise ArenaError(f"{path} is {excess}") from None
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        advice = ": if it is one student's work, add --student" if may_be_work(path.name) else ""
        raise ArenaError(f"{path} is neither a folder nor a whole zip file{advice}") from None
    return list(_entries(archive, "", ()))


def lone_file(path: Path) -> Item:
    """Make an item of a file that came by itself."""
    name = readable(os.fsencode(path.name))
    return _on_disk(Item(name, (name,)), path)


def with_zips_opened(items: list[Item]) -> Iterator[Item]:
    """One student's files, with each of their own zips replaced by what it holds."""
    allowance = _Allowance(STUDENT_BYTES, STUDENT_ENTRIES)
    waiting = [(item, 1) for item in items]
    for item, depth in waiting:
        if item.refusal or not item.parts[-1].lower().endswith(".zip"):
            yield item
        elif depth > ZIP_DEPTH:
            yield item.refused(f"zips nested more than {ZIP_DEPTH} deep")
        else:
            try:
                archive = zipfile.ZipFile(io.BytesIO(item.read()))
                allowance.spend(archive)
                waiting += [
                    (each.addressed(item.address), depth + 1)
                    for each in _entries(archive, f"{item.origin}/", item.parts[:-1])
                ]
            except Unusable as reason:
                yield item.refused(str(reason))
            except _DAMAGE:
                yield item.refused("a damaged zip")


class _Allowance:
    """How much more may be unpacked."""

    def __init__(self, size: int, entries: int) -> None:
        self._size, self._entries = size, entries
        self._limit = f"{size // MB} MB or {entries} entries"

    def spend(self, archive: zipfile.ZipFile) -> None:
        size, count = sum(entry.file_size for entry in archive.filelist), len(archive.filelist)
        if size > self._size or count > self._entries:
            raise Unusable(f"too large unpacked: the limit is {self._limit}")
        self._size, self._entries = self._size - size, self._entries - count


def _entries(archive: zipfile.ZipFile, prefix: str, home: tuple[str, ...]) -> Iterator[Item]:
    litter = set()
    for entry in archive.filelist:
        is_unicode = entry.flag_bits & 0x800 or entry.filename != entry.orig_filename.replace(
            os.sep, "/"
        )
        written = readable(entry.filename if is_unicode else entry.filename.encode("cp437"))
        # Some Windows programs part folders with backslashes. Beside slashes, one is a letter.
        name = written if "/" in written and "..\\" not in written else written.replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if name.endswith("/") or not parts:
            continue
        read, date = partial(_read_entry, archive, entry), _sortable(entry.date_time)
        item = Item(prefix + written, home + parts, entry.file_size, read, modified=date)
        junk = next((index for index, part in enumerate(parts) if _is_junk(part)), None)
        if ".." in parts or re.match("/|[A-Za-z]:", name):
            yield item.refused("it points outside the folder")
        elif junk is not None:
            if (top := parts[: junk + 1]) not in litter:
                litter.add(top)
                yield Item(prefix + "/".join(top), home + top, refusal=LITTER)
        elif stat.S_ISLNK(entry.external_attr >> 16):
            yield item.refused("it is a link")
        elif entry.flag_bits & 1:
            yield item.refused("it is encrypted")
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            yield item.refused("it is compressed in an unusual way")
        else:
            yield _within_limits(item)


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # an entry may lie about its size
    except _DAMAGE:
        raise Unusable("it is damaged in the zip") from None


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Unusable(f"it cannot be read: {error.strerror}") from None


def _walk(folder: Path, home: tuple[str, ...]) -> Iterator[Item]:
    for path in sorted(folder.iterdir()):
        parts = (*home, readable(os.fsencode(path.name)))
        item = Item("/".join(parts), parts)
        if _is_junk(path.name):
            yield item.refused(LITTER)
        elif path.is_symlink():
            yield item.refused("it is a link")
        elif path.is_dir() and len(parts) <= FOLDER_DEPTH:
            yield from _walk(path, parts)
        elif path.is_file():
            yield _on_disk(item, path)
        else:
            yield item.refused("it is not an ordinary file, or lies too deep")


def _on_disk(item: Item, path: Path) -> Item:
    facts = path.stat()
    date = f"{_sortable(time.localtime(facts.st_mtime)[:6])}.{facts.st_mtime_ns % 10**9:09}"
    read = partial(_read_file, path)
    return _within_limits(replace(item, size=facts.st_size, read=read, modified=date))


def _sortable(date: tuple[int, ...]) -> str:
    return "-".join(f"{part:02}" for part in date)


def _within_limits(item: Item) -> Item:
    # Work that is too large to grade is still taken, so that its outputs can be cleared by hand.
    name = item.parts[-1]
    limit = STUDENT_BYTES if name.lower().endswith(".zip") or may_be_work(name) else FILE_BYTES
    if item.size > limit:
        return item.refused(f"it is over {limit // MB} MB")
    if len(item.parts) > FOLDER_DEPTH or any(
        len(part.encode()) > 240 or not part.isprintable() for part in item.parts
    ):
        return item.refused("its name is too long, too deep or not text")
    return item


def _is_junk(name: str) -> bool:
    return is_litter(name) or name in (LIBRARY, "Thumbs.db", "desktop.ini")
