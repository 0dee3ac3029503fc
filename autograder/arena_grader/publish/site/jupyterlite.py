"""Build JupyterLite with its own copy of Python, so that a page asks no other host for anything."""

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
_FOR_THE_KERNEL = ("python_loader.js", "sitecustomize.py", "arena_kernel.py")
_KERNEL_ENVIRONMENT = {"PYTHONSTARTUP": "/lib/python3.14/site-packages/arena_startup.py"}
_CONFIG = {
    "settingsOverrides": {
        "@jupyterlab/notebook-extension:tracker": {
            "codeCellConfig": {"lineNumbers": True}  # hints name lines
        },
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    },
    # The layout is kept in memory, so that a link opens one problem and not whatever was open last.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "contentsStorageDrivers": ["asyncStorage"],  # work goes to IndexedDB, never to memory
    "disabledExtensions": [
        "@jupyterlab/logconsole-extension",
        "@jupyterlite/application-extension:share-file",  # its link carries no work
    ],
}


def require_jupyterlite() -> None:
    """Raise ArenaError unless the pinned versions of JupyterLite are installed."""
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
    contents: Files, runtime: Path | None = None, imports: Set[str] = frozenset()
) -> Files:
    """Return the files of a JupyterLite with our plug-in, whose file browser lists `contents`.

    `imports` are the modules that the problems use: those that we have a wheel for are added.
    """
    wheels = wheel_files()
    for module in imports & WHEELS_BY_IMPORT.keys():
        wheels |= wheel_files(WHEELS_BY_IMPORT[module])
    widgets = wheels.pop(next(name for name in wheels if name.startswith("jupyterlab_widgets")))
    wheels["arena_kernel-1-py3-none-any.whl"] = _kernel_additions_wheel()
    python = pyodide_files(runtime)
    python["python_stdlib.zip"] = _with_sitecustomize(python["python_stdlib.zip"])
    extensions = _extension_in(widgets) | _plug_in()
    return assemble(contents, python, wheels, extensions, _CONFIG, _KERNEL_ENVIRONMENT)


def assemble(
    contents: Files,
    python: Files,
    wheels: Files,
    extensions: Files,
    config: dict[str, Any],
    environment: dict[str, str],
) -> Files:
    """Build a JupyterLite that loads this Pyodide and these wheels from its own folder."""
    kernel = {f"{KERNEL}/{name}": content for name, content in _kernel_extension().items()}
    wheels = wheels | {
        name.rpartition("/")[2]: content
        for name, content in kernel.items()
        if name.endswith(".whl") and "widgetsnbextension" not in name
    }
    lock = _pyodide_lock(json.loads(python["pyodide-lock.json"])["info"], wheels)
    python = python | wheels | {"pyodide-lock.json": json.dumps(lock).encode()}
    # Many hosts send .mjs with a type that browsers refuse to run.
    python["pyodide.core.js"] = python.pop("pyodide.mjs").replace(b".asm.mjs", b".asm.js")
    python["pyodide.asm.js"] = python.pop("pyodide.asm.mjs")
    python["pyodide.js"] = (_BROWSER / "python_loader.js").read_bytes()
    kernel_settings = {
        "pyodideUrl": f"./{PYODIDE}/pyodide.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": list(lock["packages"]), "env": environment},
    }
    config = config | {
        "exposeAppInBrowser": True,
        "litePluginSettings": {f"{KERNEL}:kernel": kernel_settings},
    }
    site = _run_jupyter_lite_build(contents, kernel | extensions, config)
    return site | {f"{PYODIDE}/{name}": content for name, content in python.items()}


def importable(site: Files) -> set[str]:
    """Return the modules that a notebook on this site can import, besides the standard library."""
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
    """The JupyterLab extension that a wheel carries."""
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        paths = {name.partition("/labextensions/")[2]: name for name in archive.namelist()}
        return {path: archive.read(name) for path, name in paths.items() if path}


def _plug_in() -> Files:
    """browser/ as a JupyterLab extension, in a folder named by its hash to defeat stale caches."""
    files = {
        name: each for name, each in read_files(_BROWSER).items() if name not in _FOR_THE_KERNEL
    }
    folder = sha256(zip_bytes(files))[:12]
    build = {"load": f"{folder}/entry.js", "extension": "./extension"}
    package = {"name": PLUG_IN, "version": "1.0.0", "jupyterlab": {"_build": build}}
    return {f"{PLUG_IN}/package.json": json.dumps(package).encode()} | {
        f"{PLUG_IN}/{folder}/{name}": content for name, content in files.items()
    }


def _kernel_additions_wheel() -> bytes:
    return zip_bytes(
        {
            "arena_kernel.py": (_BROWSER / "arena_kernel.py").read_bytes(),
            "arena_startup.py": b"__import__('arena_kernel').start()\n",
            "arena_kernel-1.dist-info/METADATA": b"Name: arena-kernel\nVersion: 1\n",
        }
    )


def _with_sitecustomize(standard_library: bytes) -> bytes:
    name, content = "sitecustomize.py", io.BytesIO(standard_library)
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr(zipfile.ZipInfo(name), (_BROWSER / name).read_bytes())
    return content.getvalue()


def _pyodide_lock(info: dict[str, str], wheels: Files) -> dict[str, Any]:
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


def _run_jupyter_lite_build(contents: Files, extensions: Files, config: dict[str, Any]) -> Files:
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
