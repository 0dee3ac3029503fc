"""Build Gradescope's autograder zip: the grader and one assignment, with no student's data."""

import tempfile
from importlib.metadata import version
from pathlib import Path

import arena_grader
import lambda_arena
from arena_grader.course import CONFIG_NAME, LIBRARY, Course, stock
from arena_grader.course.packages import imported_packages
from arena_grader.formats.files import read_files, write_file, write_files, zip_bytes
from arena_grader.gradebook import connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.creating import create_gradebook
from arena_grader.sandbox.settings import limits_of

# nbgrader is not among them: running needs only the gradebook that it made here.
REQUIREMENTS = ("ipython", "ipywidgets", "matplotlib", "psutil", "python-dateutil", "traitlets")
SETTINGS = ("Arena", "ClearSolutions", "ClearHiddenTests")


def write_bundle(course: Course, name: str) -> Path:
    """Write the autograder zip for one assignment, and return its path. It holds the answers."""
    course.assignments(name)
    with connect(course) as db:
        built = load_assignment(
            course, db, name
        )  # refuses a source that `arena build` has not proved
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch, "source", name), read_files(course.source / name))
        write_files(Path(scratch, "source", name, LIBRARY), built.library)
        write_file(Path(scratch, CONFIG_NAME), _settings(course).encode())
        alone = Course(Path(scratch), standalone=True)
        create_gradebook(alone.gradebook)
        stock.generate(alone, name, alone.release, register=True)
        files = {
            f"course/{path}": content
            for path, content in read_files(alone.root, skip="release").items()
        }
    for package in (arena_grader, lambda_arena):
        code = read_files(Path(str(package.__file__)).parent, skip="kit")
        files |= {f"kit/{package.__name__}/{path}": content for path, content in code.items()}
    for script in ("setup.sh", "run_autograder"):
        files[script] = Path(__file__).with_name(script).read_bytes()
    needed = dict.fromkeys([*REQUIREMENTS, *imported_packages(course.source / name)])
    # Gradescope's Python may be too old for our version, and then gets the newest that it can run.
    # A local version, such as 2.4+cpu, is not on PyPI.
    pins = [f"{each}<={version(each).partition('+')[0]}" for each in needed]
    pins.append("py-landlock>=0.1.1,<0.2")
    files["requirements.txt"] = "".join(f"{pin}\n" for pin in pins).encode()
    path = course.root / "gradescope" / f"{name}.zip"
    write_file(path, zip_bytes(files))
    return path


def _settings(course: Course) -> str:
    """A config file with those of the course's settings that grading needs."""
    settings = {
        f"c.{section}.{key}": value
        for section in SETTINGS
        for key, value in course.config.get(section, {}).items()
    }
    # As text, and without Windows' paths, which would be an error on Gradescope's Linux.
    settings["c.Arena.readable"] = [p for p in limits_of(course).readable if p.startswith("/")]
    return "".join(f"{name} = {value!r}\n" for name, value in settings.items())
