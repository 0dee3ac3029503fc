"""Work out which system made a download, and sort its files into attempts."""

import os
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from itertools import takewhile
from pathlib import Path

from arena_grader.collect.unpacking import LITTER, Item
from arena_grader.people import Alias, Person

FOLDERS = "a folder for each student"

_PATTERNS = {
    "Moodle": r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)",
    "Blackboard": r"(?P<name>.+)_attempt_(?P<order>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
    "Canvas": r"(?P<name>.*?)_(?:(?P<late>LATE)_)?(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)",
}


@dataclass
class Attempt:
    order: str = ""  # later attempts sort later; empty where the download cannot tell
    time: datetime | None = None
    late: bool = False
    items: list[Item] = field(default_factory=list)  # with paths from the student's own top


@dataclass
class Sender:
    person: Person
    attempts: dict[str, Attempt] = field(default_factory=dict)
    guesses: list[Alias] = field(default_factory=list)  # to try if the whole name is unknown
    is_loose: bool = False  # a lone file, whose name may not be anyone's


@dataclass
class Download:
    system: str
    senders: dict[str, Sender] = field(default_factory=dict)
    strays: list[Item] = field(default_factory=list)  # each with its refusal

    def attempt(self, key: str, person: Person, order: str = "") -> Attempt:
        return self.senders.setdefault(key, Sender(person)).attempts.setdefault(
            order, Attempt(order)
        )


def sort_download(
    items: list[Item], path: Path, zone: tzinfo | None, is_wrapper: Callable[[list[Item]], bool]
) -> Download:
    """`is_wrapper` tells whether the one folder that holds all these is other than a student's."""
    strays: list[Item] = []
    while True:
        tops = {item.parts[0] for item in items if not item.refusal}
        system = _system_of(tops)
        inner = [
            item.moved(*item.parts[1:])
            for item in items
            if item.parts[0] in tops and item.parts[1:]
        ]
        inner_system = _system_of({item.parts[0] for item in inner if not item.refusal})
        if (
            system != FOLDERS
            or len(tops) != 1
            or not inner
            or (inner_system == FOLDERS and not is_wrapper(items))
        ):
            break
        strays += [item for item in items if item.parts[0] not in tops]
        items, path = inner, path / tops.pop()

    download = Download(system, strays=strays)
    if system == FOLDERS:
        _sort_folders(download, items, path)
        return download
    matches = [(item, re.fullmatch(_PATTERNS[system], item.parts[0])) for item in items]
    names = [match["name"].split("_")[:-1] for _, match in matches if match]
    title_words = len(
        list(takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False)))
    )
    for item, match in matches:
        if match is None or (item.refusal == LITTER and not item.parts[1:]):
            download.strays.append(
                item.refused(item.refusal or f"it is not named like a {system} submission")
            )
        elif system == "Moodle":
            _add_moodle(download, item, match)
        elif system == "Canvas":
            _add_canvas(download, item, match)
        else:
            _add_blackboard(download, item, match, title_words, zone)
    return download


def _system_of(names: set[str]) -> str:
    for system, pattern in _PATTERNS.items():
        matching = sum(bool(re.fullmatch(pattern, name)) for name in names)
        # Canvas's pattern is loose enough to fit a stray file, so it needs many.
        if matching and (system != "Canvas" or 3 * matching >= len(names)):
            return system
    return FOLDERS


def _add_moodle(download: Download, item: Item, match: re.Match[str]) -> None:
    name, number = match["name"], match["id"]
    person = Person(
        f"{'-'.join(name.split())}-{number}".lower(), [("moodle", number), ("name", name)], name
    )
    parts = (*filter(None, [match["file"]]), *item.parts[1:])
    if match["kind"] != "file" or not parts:
        item = item.refused("it is text typed into Moodle, not a file")
    download.attempt(number, person).items.append(item.moved(*parts or item.parts))


def _add_canvas(download: Download, item: Item, match: re.Match[str]) -> None:
    name, number = match["name"], match["id"]
    aliases = [("canvas", number)] + [("name", name)] * (name != "anon")
    # Each file is an attempt of its own here: Canvas does not say which were sent together.
    attempt = download.attempt(
        number, Person(f"{name}-{number}", aliases), match["order"].zfill(20)
    )
    attempt.late = bool(match["late"])
    attempt.items.append(item.moved(re.sub(r"-\d+(?=\.\w+$)", "", match["file"]), *item.parts[1:]))


def _add_blackboard(
    download: Download, item: Item, match: re.Match[str], title_words: int, zone: tzinfo | None
) -> None:
    # Both the title and the user name may hold underscores: offer the roster every way to cut them.
    words = match["name"].split("_")
    logins = ["_".join(words[start:]) for start in range(1, len(words))] or words
    likeliest = "_".join(words[title_words:])
    aliases = [(kind, login) for kind in ("login", "mailbox") for login in logins]
    try:
        local = datetime.strptime(match["order"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        download.strays.append(item.refused("its name holds no real time"))
        return
    attempt = download.attempt(match["name"], Person(likeliest, aliases), match["order"])
    attempt.time = local.replace(tzinfo=zone) if zone else local.astimezone()
    attempt.items.append(
        item.moved(match["file"], *item.parts[1:])
        if match["file"]
        else item.refused("it is Blackboard's receipt")
    )


def _sort_folders(download: Download, items: list[Item], root: Path) -> None:
    for item in items:
        top, *below = item.parts
        is_loose = not below and item.may_be_work
        if not (below or is_loose or top.lower().endswith(".zip")) or "outside" in item.refusal:
            download.strays.append(
                item.refused(item.refusal or "it is not in any student's folder")
            )
            continue
        name = top if below else top.rpartition(".")[0]
        whole = [(kind, name) for kind in ("login", "email", "mailbox", "name")]
        # GitHub Classroom puts the assignment's name first, and people add their student number.
        parts = [name[cut.end() :] for cut in re.finditer("[-_ ]", name)] + re.findall(
            r"\d{4,}", name
        )
        attempt = download.attempt(top, Person(name, whole))
        sender = download.senders[top]
        sender.guesses, sender.is_loose = [("login", part) for part in parts], is_loose
        attempt.items.append(item.moved(*below or [top]))
        if item.parts[-1] == ".git" and len(below) <= 2 and attempt.time is None:
            attempt.time = _last_commit(root.joinpath(*item.parts))
            attempt.order = attempt.time.isoformat() if attempt.time else ""


def _last_commit(git_folder: Path) -> datetime | None:
    if not git_folder.is_dir() or git_folder.is_symlink():
        return None
    # A plumbing command, so that nothing in the repository's settings is run.
    command = [
        "git",
        f"--git-dir={git_folder}",
        "-c",
        "protocol.allow=never",
        "cat-file",
        "commit",
        "HEAD",
    ]
    try:
        commit = subprocess.run(
            command, capture_output=True, timeout=20, env=os.environ | {"GIT_ALLOW_PROTOCOL": ""}
        )
        seconds = re.search(rb"^committer .* (\d+) [+-]\d{4}$", commit.stdout, re.MULTILINE)
        return datetime.fromtimestamp(int(seconds[1]), UTC) if seconds else None
    except (OSError, ValueError, OverflowError, subprocess.TimeoutExpired):
        return None
