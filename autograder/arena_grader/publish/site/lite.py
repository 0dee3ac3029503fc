"""JupyterLite with a Python of its own, so that a page asks no other host for anything."""

import io
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Set
from importlib import metadata
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from arena_grader.course import ArenaError
from arena_grader.formats.files import Files, read_files, write_files, zip_bytes
from arena_grader.publish.site.runtime import WHEELS_BY_IMPORT, pyodide_files, sha256, wheel_files

# Our plug-in reaches into these, and the kernel is made for one version of Pyodide.
VERSIONS = {"jupyterlite-core": "0.8.8", "jupyterlite-pyodide-kernel": "0.8.8"}
KERNEL = "@jupyterlite/pyodide-kernel-extension"
PLUG_IN = "lambda-arena"
PYODIDE = "static/pyodide"

_BROWSER = Path(__file__).with_name("browser")
_SETTINGS = {
    "@jupyterlab/notebook-extension:tracker": {
        "codeCellConfig": {"lineNumbers": True}  # hints name lines
    },
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
}


def require_jupyterlite() -> None:
    for name, wanted in VERSIONS.items():
        try:
            found = f"found {metadata.version(name)}"
        except metadata.PackageNotFoundError:
            found = "not installed"
        if found != f"found {wanted}":
            pins = " ".join(f"{each}=={version}" for each, version in VERSIONS.items())
            raise ArenaError(
                f"a site needs the extra `site` ({name} {wanted}: {found}). In the kit's folder, "
                f'run pip install ".[site]", or anywhere pip install {pins}'
            )


def lite_files(
    contents: Files,
    runtime: Path | None = None,
    imports: Set[str] = frozenset(),
    bare: bool = False,
) -> Files:
    """A whole site that offers `contents`, with those of `imports` that a browser can have.

    A `bare` one has nothing of ours, for comparison.
    """
    python, wheels = pyodide_files(runtime), wheel_files()
    for module in imports & WHEELS_BY_IMPORT.keys():
        wheels |= wheel_files(WHEELS_BY_IMPORT[module])
    extensions = {f"{KERNEL}/{name}": each for name, each in _kernel_extension().items()}
    widgets = wheels.pop(next(name for name in wheels if name.startswith("jupyterlab_widgets")))
    wheels |= {
        name.rpartition("/")[2]: content
        for name, content in extensions.items()
        if name.endswith(".whl") and "widgetsnbextension" not in name
    }
    if bare:
        wheels = {name: each for name, each in wheels.items() if not name.startswith("ipywidgets")}
    else:
        extensions |= _extension_in(widgets) | _plug_in()
        wheels["arena_kernel-1-py3-none-any.whl"] = _kernel_additions()
        python["python_stdlib.zip"] = _customised(python["python_stdlib.zip"])
    lock = _lock(json.loads(python.pop("pyodide-lock.json"))["info"], wheels)
    # Many hosts send .mjs with a type that browsers refuse to run.
    python["pyodide.js"] = python.pop("pyodide.mjs").replace(b".asm.mjs", b".asm.js")
    python["pyodide.asm.js"] = python.pop("pyodide.asm.mjs")
    python |= wheels | {"pyodide-lock.json": json.dumps(lock).encode()}
    site = _build(contents, extensions, _config(list(lock["packages"]), bare))
    return site | {f"{PYODIDE}/{name}": content for name, content in python.items()}


def importable(site: Files) -> set[str]:
    """The modules that a notebook can import there, beyond Python's own."""
    packages = json.loads(site[f"{PYODIDE}/pyodide-lock.json"])["packages"]
    return {name for package in packages.values() for name in package["imports"]}


def _kernel_extension() -> Files:
    for folder in jupyter_path("labextensions"):
        files = read_files(Path(folder, KERNEL))
        version = json.loads(files.get("package.json", b"{}")).get("version")
        if version == VERSIONS["jupyterlite-pyodide-kernel"]:
            return files
    raise ArenaError(f"{KERNEL} is missing: install jupyterlite-pyodide-kernel again")


def _extension_in(wheel: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        paths = {name.partition("/labextensions/")[2]: name for name in archive.namelist()}
        return {path: archive.read(name) for path, name in paths.items() if path}


def _plug_in() -> Files:
    """A prebuilt JupyterLab extension. A folder named for its content is never stale in a cache."""
    files = {name: each for name, each in read_files(_BROWSER).items() if not name.endswith(".py")}
    folder = sha256(zip_bytes(files))[:12]
    build = {"load": f"{folder}/entry.js", "extension": "./extension"}
    package = {"name": PLUG_IN, "version": "1.0.0", "jupyterlab": {"_build": build}}
    return {f"{PLUG_IN}/package.json": json.dumps(package).encode()} | {
        f"{PLUG_IN}/{folder}/{name}": content for name, content in files.items()
    }


def _kernel_additions() -> bytes:
    return zip_bytes(
        {
            "arena_kernel.py": (_BROWSER / "arena_kernel.py").read_bytes(),
            "arena_startup.py": b"__import__('arena_kernel').start()\n",
            "arena_kernel-1.dist-info/METADATA": b"Name: arena-kernel\nVersion: 1\n",
        }
    )


def _customised(standard_library: bytes) -> bytes:
    name, content = "sitecustomize.py", io.BytesIO(standard_library)
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr(zipfile.ZipInfo(name), (_BROWSER / name).read_bytes())
    return content.getvalue()


def _lock(info: dict[str, str], wheels: Files) -> dict[str, Any]:
    """Pyodide's list of packages, with only those that the site holds."""
    packages = {}
    for file, content in sorted(wheels.items()):
        stem, version = file.split("-")[:2]
        name = stem.lower().replace("_", "-")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            tops = [re.match(r"(\w+)(?:/|\.py$)", each) for each in archive.namelist()]
        packages[name] = {
            "name": name,
            "version": version,
            "file_name": file,
            "sha256": sha256(content),
            "imports": sorted({top[1] for top in tops if top}),
            "depends": [],
            "install_dir": "site",
            "package_type": "package",
        }
    return {"info": info, "packages": packages}


def _config(packages: list[str], bare: bool) -> dict[str, Any]:
    options: dict[str, Any] = {"packages": packages}
    kernel = {
        "pyodideUrl": f"./{PYODIDE}/pyodide.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": options,
    }
    config = {"exposeAppInBrowser": True, "litePluginSettings": {f"{KERNEL}:kernel": kernel}}
    if bare:
        return config
    options["env"] = {"PYTHONSTARTUP": "/lib/python3.14/site-packages/arena_startup.py"}
    return config | {
        "settingsOverrides": _SETTINGS,
        # A link opens one problem, not also whatever was open last time. Work never goes to memory.
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],
        "contentsStorageDrivers": ["asyncStorage"],
        "disabledExtensions": [
            "@jupyterlab/logconsole-extension",
            "@jupyterlite/application-extension:share-file",  # its link carries no work
        ],
    }


def _build(contents: Files, extensions: Files, config: dict[str, Any]) -> Files:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_files(folder / "files", contents)
        write_files(folder / "prebuilt", extensions)
        settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": config}
        options = {
            "LiteBuildConfig": {
                "apps": ["lab"],
                "no_sourcemaps": True,
                "ignore_sys_prefix": True,
                "ignore_contents": ["^$"],
                "source_date_epoch": 315532800,  # equal courses give equal sites
            },
            "FederatedExtensionAddon": {"extra_labextensions_path": [str(folder / "prebuilt")]},
        }
        (folder / "jupyter-lite.json").write_text(json.dumps(settings))
        (folder / "jupyter_lite_config.json").write_text(json.dumps(options))
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build", "--output-dir=out"],
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            last = (done.stdout + done.stderr).strip().splitlines()[-1:]
            raise ArenaError(f"JupyterLite could not build the site: {''.join(last)}")
        return read_files(folder / "out")
