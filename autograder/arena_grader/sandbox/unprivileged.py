"""Where Landlock is missing and the grader is root, as in a container: a user without rights.

Each process that runs students' code takes a user id that no account has, and the course is closed
to other users for as long as grading lasts.
"""

import os
import stat
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# systemd leaves these to services that have no account, and a container's usual 65,536 include them.
_FREE_IDS = range(61184, 65520)


def user_ids() -> list[int]:
    """Ids that no account has, in an order that another grader on this machine hardly shares."""
    start = os.getpid() * 97 % len(_FREE_IDS)
    return [*_FREE_IDS[start:], *_FREE_IDS[:start]]


@contextmanager
def closed_to_others(secret: Sequence[str], readable: Sequence[str]) -> Iterator[str]:
    """Close the secret paths within the block. Gives the reason why that does not help, or nothing."""
    python = [sys.base_prefix, sys.prefix, sysconfig.get_path("purelib")]
    needed = [Path(path).resolve() for path in (*python, tempfile.gettempdir())]
    try:
        out_of_reach = [path for path in needed if not _is_open(path)]
    except OSError:
        yield "This system lets root become no other user."
        return
    if out_of_reach:
        door = next(p for p in (*out_of_reach[0].parents[::-1], out_of_reach[0]) if not _is_open(p))
        yield f"It could run as a user without rights, if that user could enter {door}."
        return
    needed += [Path(path).resolve() for path in readable]
    # The root folder holds the system too. What is secret inside a course is also listed by itself.
    paths = [path for each in secret if (path := Path(each).resolve()) != Path("/")]
    closed = list(_all_but(paths, needed))
    with ExitStack() as undo:
        for path in closed:
            with suppress(OSError):
                if (mode := path.stat().st_mode) & stat.S_IRWXO:
                    path.chmod(mode & ~stat.S_IRWXO)
                    undo.callback(_reopen, path, mode)
        still_open = [path for path in closed if path.exists() and _others_may_use(path)]
        yield f"{still_open[0]} cannot be closed to other users." if still_open else ""


def _is_open(path: Path) -> bool:
    """Whether a user without rights can enter this folder."""
    user = _FREE_IDS[0]
    trial = subprocess.run(["test", "-x", path], user=user, group=user, extra_groups=[])
    return trial.returncode == 0


def _others_may_use(path: Path) -> bool:
    return bool(path.stat().st_mode & stat.S_IRWXO)


def _all_but(paths: Iterable[Path], needed: list[Path]) -> Iterator[Path]:
    """These paths. One that holds something needed, such as a .venv, is replaced by its parts."""
    for path in paths:
        if not any(each.is_relative_to(path) for each in needed):
            yield path
        elif path not in needed:
            yield from _all_but((p for p in path.iterdir() if not p.is_symlink()), needed)


def _reopen(path: Path, mode: int) -> None:
    with suppress(FileNotFoundError):
        path.chmod(mode)


def hand_over(folder: Path, user: int) -> None:
    """Make a folder, and all that it holds, this user's own."""
    for path in (folder, *folder.rglob("*")):
        os.chown(path, user, user, follow_symlinks=False)


def let_everyone_read(folder: Path) -> None:
    """Open a folder and all that it holds for reading, whatever the umask was."""
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)


def become(user: int) -> None:
    """Give up root for good."""
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
