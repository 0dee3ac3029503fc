"""Work out which system made a download, and sort its files into attempts."""

import os
import re
import subprocess
from collections.abc import Callable
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from arena_grader.formats.archives import LITTER, Item
from arena_grader.gradebook.people import Person
from arena_grader.lms import systems
from arena_grader.lms.adapter import Adapter, Download

FOLDERS = "a folder for each student"


def sort_download(
    items: list[Item],
    path: Path,
    zone: tzinfo | None,
    is_wrapper: Callable[[list[Item]], bool],
    familiarity: Callable[[Person], int] = lambda person: 0,
) -> Download:
    """Work out which system made these files, and sort them by sender and attempt.

    Where one folder holds them all, `is_wrapper` tells whether to look inside it.
    """
    items, strays = list(map(_with_login_whole, items)), list[Item]()
    while True:
        tops = {item.parts[0] for item in items if not item.refusal}
        system = _system_of(tops or {item.parts[0] for item in items})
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

    download = Download(system, strays=strays, familiarity=familiarity)
    if system == FOLDERS:
        _sort_folders(download, items, path)
        return download
    adapter, matches = adapter_of(system), []
    for item in items:
        match = re.fullmatch(adapter.pattern, item.parts[0])
        if match and (item.refusal != LITTER or item.parts[1:]):
            matches.append((item, match))
        else:
            reason = item.refusal or f"it is not named like a {system} submission"
            download.strays.append(item.refused(reason))
    adapter.sort(download, matches, zone)
    return download


def _with_login_whole(item: Item) -> Item:
    """Rejoin a name that was split at the backslash of a Windows login."""
    is_split = "\\" in item.origin and "/" not in item.origin
    if is_split and adapter_of(_system_of({item.origin})).has_logins:
        return item.moved(item.origin)
    return item


def adapter_of(system: str) -> Adapter:
    """Return the adapter of this name, or else the one for plain folders."""
    return next((each for each in systems() if each.name == system), Adapter())


def _system_of(names: set[str]) -> str:
    in_order = sorted(systems(), key=lambda each: each.looseness)
    return next((each.name for each in in_order if each.made(names)), FOLDERS)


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
        sender.name = name
        attempt.items.append(item.moved(*below or [top]))
        if item.parts[-1] == ".git" and len(below) <= 2 and attempt.time is None:
            attempt.time = _last_commit(root.joinpath(*item.parts))
            attempt.order = attempt.time.isoformat() if attempt.time else ""


def _last_commit(git_folder: Path) -> datetime | None:
    if not git_folder.is_dir() or git_folder.is_symlink():
        return None
    # A plumbing command, so that nothing in the repository's settings is run.
    options = [f"--git-dir={git_folder}", "-c", "protocol.allow=never"]
    command = ["git", *options, "cat-file", "commit", "HEAD"]
    try:
        commit = subprocess.run(
            command, capture_output=True, timeout=20, env=os.environ | {"GIT_ALLOW_PROTOCOL": ""}
        )
        seconds = re.search(rb"^committer .* (\d+) [+-]\d{4}$", commit.stdout, re.MULTILINE)
        return datetime.fromtimestamp(int(seconds[1]), UTC) if seconds else None
    except (OSError, ValueError, OverflowError, subprocess.TimeoutExpired):
        return None
