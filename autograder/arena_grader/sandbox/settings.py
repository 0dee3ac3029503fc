"""What a course asks of its sandbox: the limits, the secrets, and the modules to load ahead."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from pathlib import Path

import arena_grader
import lambda_arena
from arena_grader.course import CONFIG_NAME, LIBRARY, ArenaError, Course
from arena_grader.course.kit import KIT
from arena_grader.formats.files import Files
from arena_grader.sandbox.confinement import Layers, available_layers
from lambda_arena.engine import statements
from lambda_arena.guard.limits import Limits

# These are safe to fork, and do nothing on import that a test could depend on.
WELL_KNOWN = (
    *("matplotlib", "mpl_toolkits", "networkx", "nose", "numpy", "pandas", "PIL", "pytest"),
    *("scipy", "seaborn", "skimage", "sklearn", "statsmodels", "sympy", "unittest"),
)
_IDLE_WHILE_GRADING = ("__main__", "handin/", "engine/", "diagnosis/slips/", "marking/", "slips/")


def limits_of(course: Course) -> Limits:
    """The limits that the course's settings give."""
    chosen = {f.name: course.setting("Arena", f.name, f.default) for f in fields(Limits)}
    readable, confine = chosen.pop("readable"), chosen.pop("confine")
    for name, value in chosen.items():
        if not isinstance(value, int | float) or value <= 0:
            raise ArenaError(f"c.Arena.{name} in {CONFIG_NAME} must be a number above 0")
    if not isinstance(confine, bool):
        raise ArenaError(f"c.Arena.confine in {CONFIG_NAME} must be True or False")
    paths = readable if isinstance(readable, list | tuple) else [readable]
    if not all(isinstance(path, str | Path) and Path(path).root for path in paths):
        raise ArenaError(f'c.Arena.readable in {CONFIG_NAME} must list full paths: ["/srv/data"]')
    chosen["check_seconds"] = course.setting("Arena", "cpu_seconds", Limits.check_seconds)
    return Limits(**chosen, readable=tuple(map(str, paths)), confine=confine)


def secrets_of(course: Course) -> list[str]:
    """The paths that hold answers, hidden tests, grades or other students' work."""
    packages = [Path(str(package.__file__)).parent for package in (arena_grader, lambda_arena)]
    folders = [course.root, course.source, course.submitted, course.autograded, course.feedback]
    return [str(path) for path in (*packages, KIT, *folders, course.gradebook)]


def layers_for(course: Course, secret: Sequence[Path] = ()) -> AbstractContextManager[Layers]:
    """The confinement that this course gets on this machine. `secret` adds to the course."""
    limits = limits_of(course)
    if not limits.confine:
        return nullcontext(
            Layers(advice=f"That is what c.Arena.confine in {CONFIG_NAME} asks for.")
        )
    return available_layers([*secrets_of(course), *map(str, secret)], limits.readable)


def shortfall(course: Course) -> str:
    """What this course's students are not kept from, for the instructor to know. Empty if nothing."""
    with layers_for(course) as layers:
        return layers.shortfall


def handouts_modules(library: Files) -> list[str]:
    """The handout's modules that a graded notebook may import."""
    paths = [n for n in library if n.endswith(".py") and not n.startswith(_IDLE_WHILE_GRADING)]
    names = [f"{LIBRARY}/{n[:-3]}".removesuffix("/__init__").replace("/", ".") for n in paths]
    return ["IPython.display", *names]


def well_known_modules(sources: Iterable[str]) -> list[str]:
    """What these cells import from well-known libraries."""
    if sys.platform == "darwin":
        return []  # there, numpy and matplotlib use system libraries that do not survive a fork
    cells = list(sources)
    found = [each for cell in cells if "import" in cell for each in statements(cell)]
    names = [name for each in found for name in each.imports]
    names = [name for name in names if name.partition(".")[0] in WELL_KNOWN]
    has = {name.partition(".")[0] for name in names}
    if has & {"matplotlib", "seaborn"} or ("pandas" in has and any(".plot" in c for c in cells)):
        names.append("matplotlib.pyplot")
    return list(dict.fromkeys(names))
