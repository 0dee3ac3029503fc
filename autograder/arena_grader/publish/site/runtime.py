"""Fetch the browser's Python (Pyodide) and its wheels with npm and pip, verify and cache them."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from http.client import HTTPException
from pathlib import Path

from platformdirs import user_cache_path

from arena_grader.course import ArenaError
from arena_grader.formats.files import Files, write_file

PYODIDE_VERSION = "314.0.8"
PYODIDE_FILE = f"pyodide-{PYODIDE_VERSION}.tgz"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
WHEELS = Path(__file__).with_name("wheels.txt")
WHEELS_BY_IMPORT = {"numpy": WHEELS.with_name("numpy.txt")}
PLATFORM = "pyemscripten_2026_0_wasm32"
SECONDS_TO_FETCH = 900

_PARTS = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)


def cache_folder() -> Path:
    """Return the user's folder for the downloads."""
    return user_cache_path("lambda-arena", appauthor=False) / "site"


def pyodide_files(supplied: Path | None = None) -> Files:
    """Return Pyodide's core files from its npm package, or from a `supplied` copy of that."""
    cached = cache_folder() / PYODIDE_FILE
    if supplied or not cached.is_file() or sha256(cached.read_bytes()) != PYODIDE_SHA256:
        content = supplied.read_bytes() if supplied else _fetch_pyodide()
        if sha256(content) != PYODIDE_SHA256:
            raise ArenaError(
                f"{supplied or 'what the registry sent'} is not npm's {PYODIDE_FILE}: "
                f"its SHA-256 is {sha256(content)}, not {PYODIDE_SHA256}"
            )
        write_file(cached, content)
    with tarfile.open(cached) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in _PARTS}
        return {name: member.read() for name, member in members.items() if member}


def wheel_files(listing: Path = WHEELS) -> Files:
    """Return the wheels that a requirements file pins, by file name."""
    pinned = set(re.findall(r"--hash=sha256:(\w+)", listing.read_text("utf-8")))
    if len(found := _wheels_in(cache_folder(), pinned)) == len(pinned):
        return found
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes"]
        target = ["--only-binary=:all:", "--python-version=3.14", f"--platform={PLATFORM}"]
        if failure := _failure_of([*pip, *target, "-r", str(listing), "-d", folder], folder):
            raise ArenaError(
                f"pip could not fetch the browser's packages ({failure}). Mend its settings, "
                f"or put the wheels that {listing} lists in {cache_folder()}"
            )
        found = _wheels_in(Path(folder), pinned)
    for name, content in found.items():
        write_file(cache_folder() / name, content)
    return found


def sha256(content: bytes) -> str:
    """Return the content's SHA-256 in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def _wheels_in(folder: Path, pinned: set[str]) -> Files:
    wheels = {path.name: path.read_bytes() for path in sorted(folder.glob("*.whl"))}
    return {name: content for name, content in wheels.items() if sha256(content) in pinned}


def _fetch_pyodide() -> bytes:
    if npm := shutil.which("npm"):
        with tempfile.TemporaryDirectory() as folder:
            failure = _failure_of([npm, "pack", f"pyodide@{PYODIDE_VERSION}"], folder)
            if not failure:
                return Path(folder, PYODIDE_FILE).read_bytes()
        failure = f"npm pack failed: {failure}"
    elif registry := os.getenv("NPM_CONFIG_REGISTRY") or os.getenv("npm_config_registry"):  # noqa: SIM112
        address = f"{registry.rstrip('/')}/pyodide/-/{PYODIDE_FILE}"
        try:
            with urllib.request.urlopen(address, timeout=60) as response:
                return bytes(response.read())
        except (OSError, ValueError, HTTPException) as error:
            failure = f"the npm registry that you named failed: {error}"
    else:
        failure = "npm is not installed"
    raise ArenaError(
        f"could not fetch {PYODIDE_FILE}, the browser's Python ({failure}). Install Node.js, or set "
        "NPM_CONFIG_REGISTRY to an npm registry or mirror, or get that file of the npm package "
        "pyodide yourself and give it with --runtime FILE"
    )


def _failure_of(command: list[str], folder: str) -> str:
    """Run npm or pip. Returns its error message, which is empty on success."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS_TO_FETCH,
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {SECONDS_TO_FETCH} s"
    if not done.returncode:
        return ""
    lines = [line.strip() for line in done.stderr.splitlines() if line.strip()]
    errors = [line for line in lines if "error" in line.lower()[:12]]
    return "; ".join(errors[:2] or lines[-1:])[:300] or f"status {done.returncode}"
