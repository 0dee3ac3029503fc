"""The surroundings of graded code, the same in the grader and in the hand-in check."""

import os
import site
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

# All that is passed on from the user's environment.
_INHERITED = (
    "PATH",
    "PYTHONPATH",
    "PYTHONHOME",
    "LD_LIBRARY_PATH",
    "LANG",
    "TZ",
    "SYSTEMROOT",
    "COMSPEC",
    "OPENBLAS_CORETYPE",
)


def grading_environment(scratch: Path) -> dict[str, str]:
    """The environment variables that graded code gets."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment["PATH"] = os.pathsep.join(
        [sysconfig.get_path("scripts"), environment.get("PATH", os.defpath)]
    )
    if "PYTHONPATH" in environment:
        entries = environment["PYTHONPATH"].split(os.pathsep)
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(entry).resolve()) for entry in entries)
    return environment | {
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(scratch)),
        **dict.fromkeys(
            ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"), "1"
        ),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",  # a set's order must not change a regrade
        "NBGRADER_EXECUTION": "autograde",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(scratch / ".matplotlib"),
        "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's `n_jobs` then needs no shared memory
        "USER": "student",  # for `getpass.getuser`, where the code runs under no account
        "PIP_NO_INDEX": "1",  # `%pip install` gives up at once
    }


def font_files(code: str) -> dict[str, bytes]:
    """Matplotlib's list of fonts, which code that plots would rebuild within its CPU time."""
    if any(word in code for word in ("matplotlib", ".plot", "seaborn")):
        return _font_cache()
    return {}


@cache
def _font_cache() -> dict[str, bytes]:
    code = "import matplotlib.font_manager; print(matplotlib.get_cachedir())"
    folder = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True
    ).stdout.strip()
    lists = Path(folder).glob("fontlist-*.json") if folder else []
    return {f".matplotlib/{path.name}": path.read_bytes() for path in lists}
