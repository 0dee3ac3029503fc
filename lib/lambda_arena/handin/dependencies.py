"""Find the files and packages that a student's code needs, but the grader will not have."""

import ast
import glob
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from lambda_arena.engine import Marked, Template, statements
from lambda_arena.guard.outputs import error_of

_MODULE = re.compile(r"No module named '([\w.]+)'")
# As open() and %run put it.
_FILE = re.compile(r"No such file or directory: '([^'\n]+)'|File `'([^'\n]+)'` not found")


def own_files(marked: Marked, home: Path) -> list[str]:
    """The files in the student's folder that the code looked for, and missed, when run alone."""
    errors = "\n".join(
        error["evalue"] for outputs in marked.outputs.values() if (error := error_of(outputs))
    )
    paths = [home / "".join(match) for match in _FILE.findall(errors)]
    for module in _MODULE.findall(errors):
        stem = glob.escape(module.replace(".", "/"))
        # The code may have put a subfolder on sys.path.
        for pattern in (f"{stem}.py", f"{stem}/", f"*/{stem}.py"):
            paths += sorted(home.glob(pattern))
    found = [path for path in paths if path.is_relative_to(home) and path.exists()]
    return list(dict.fromkeys(path.relative_to(home).as_posix() for path in found))


def extra_packages(template: Template, marked: Marked) -> list[str]:
    """The packages that the answers import, other than Python's and those the handout imports."""
    answers = [entry.source for entry in marked.entries if entry.slot and entry.slot.is_answer]
    given = [slot.shown for slot in template.slots if slot.cell.kind == "code"]
    return sorted(imported(answers) - imported(given) - sys.stdlib_module_names - {"IPython"})


def imported(sources: Iterable[str]) -> set[str]:
    """The top-level modules that this code imports."""
    modules = []
    for statement in (each for source in sources for each in statements(source)):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                modules.append(node.module)
    return {module.partition(".")[0] for module in modules}
