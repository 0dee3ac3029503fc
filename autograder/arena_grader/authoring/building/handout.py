"""Make one assignment's handout in memory."""

import json
import shutil
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from arena_grader.authoring.building.recording import recorded
from arena_grader.authoring.building.starter import starter_script
from arena_grader.authoring.building.translating import guide_in, notebook_in
from arena_grader.course import LIBRARY, ArenaError, Course, stock
from arena_grader.course.hints import hints_file, own_hints
from arena_grader.course.kit import KIT
from arena_grader.course.library import needed_files
from arena_grader.course.packages import imported_packages
from arena_grader.formats.files import Files, read_files
from arena_grader.sandbox.runner import limits_of
from lambda_arena.checks.points import POINTS_FILE, points_in
from lambda_arena.engine import HIDDEN_FOLDER
from lambda_arena.guard.limits import HANDOUT_FILE
from lambda_arena.handin.given import GIVEN_FILE, Given
from lambda_arena.text.mistakes import HINTS_SOURCE
from lambda_arena.text.setting import LANGUAGE_FILE, CourseLanguage

PIP_INSTALL = " ipywidgets matplotlib"  # how each pip command in the student guide ends


@dataclass
class Handout:
    assignment: str
    sources: dict[str, Any]  # the instructor's notebooks, by file name
    files: Files  # all that a student gets
    unsplit: list[str] = field(default_factory=list)  # cells that still hold the other language

    @property
    def source_cells(self) -> list[Any]:
        return [cell for notebook in self.sources.values() for cell in notebook.cells]

    @property
    def library(self) -> Files:
        """The files below lambda_arena/, relative to it."""
        return {
            name.removeprefix(f"{LIBRARY}/"): content
            for name, content in self.files.items()
            if name.startswith(f"{LIBRARY}/")
        }


def make_handout(
    course: Course, assignment: str, language: CourseLanguage | None = None
) -> Handout:
    """In the course's language, unless another is given."""
    language = language or course.language
    sources = {
        path.name: _read(path) for path in sorted((course.source / assignment).glob("*.ipynb"))
    }
    with tempfile.TemporaryDirectory() as release:
        stock.generate(course, assignment, Path(release), register=False)
        shutil.rmtree(Path(release, assignment, LIBRARY), ignore_errors=True)
        files = read_files(Path(release, assignment))
    files = {name: content for name, content in files.items() if not name.startswith(HIDDEN_FOLDER)}
    handout = Handout(assignment, sources, files)
    for name in sources:
        files[name], cells = notebook_in(_repeatable(files[name], sources[name]), language)
        handout.unsplit += [f"{course.source.name}/{assignment}/{name}, {cell}" for cell in cells]
    code = [cell for cell in handout.source_cells if cell.cell_type == "code"]
    library = needed_files(cell.source for cell in code)
    if library:
        files.pop(HINTS_SOURCE, None)
        library |= hints_file(own_hints(course.source / assignment), [c.source for c in code])
        untested = [cell.source for cell in code if not _is_test(cell)]
        library |= recorded(course, assignment, untested, library, files)
        blanks = {name.removesuffix(".ipynb"): json.loads(files[name]) for name in sources}
        library["handin/blanks.json"] = json.dumps(blanks, ensure_ascii=False).encode()
        library[POINTS_FILE] = json.dumps(list(map(points_in, sources.values()))).encode()
        library[HANDOUT_FILE] = json.dumps(asdict(limits_of(course))).encode()
        if language != "both":
            library[LANGUAGE_FILE] = json.dumps(language).encode()
        files.update({f"{LIBRARY}/{name}": content for name, content in library.items()})
        restored = {name: content for name, content in files.items() if not name.endswith(".ipynb")}
        editable = course.setting("Autograde", "exclude_overwriting", {}).get(assignment, [])
        files[f"{LIBRARY}/{GIVEN_FILE}"] = Given.of(restored, editable).dump()
        guide = (KIT / "docs" / "student.md").read_text("utf-8")
        packages = imported_packages(course.source / assignment)
        guide = guide.replace(PIP_INSTALL, " ".join([PIP_INSTALL, *packages]))
        files.setdefault("README.md", guide_in(guide, language).encode())
        for name, blank in blanks.items():
            files.setdefault(f"{name}.py", starter_script(blank, language).encode())
        files.setdefault("environment.yml", _environment(packages))
    return handout


def _environment(packages: list[str]) -> bytes:
    """The problem's own packages come from pip, as conda's names for some of them differ."""
    lines = Path(__file__).with_name("environment.yml").read_text("utf-8").splitlines()
    if packages:
        lines += ["  - pip", "  - pip:", *(f"      - {package}" for package in packages)]
    return "\n".join([*lines, ""]).encode()


def _is_test(cell: Any) -> bool:
    flags = cell.metadata.get("nbgrader", {})
    return bool(flags.get("grade") and not flags.get("solution"))


def _read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise ArenaError(
            f"{path} is not a readable notebook: {str(error).splitlines()[0]}"
        ) from None


def _repeatable(content: bytes, source: Any) -> bytes:
    """Give the same bytes on every system. nbgrader makes up a random id for a header's cells."""
    notebook = nbformat.reads(content.decode(), as_version=4)
    known = {cell.get("id") for cell in source.cells}
    for index, cell in enumerate(notebook.cells):
        if "id" in cell and cell.id not in known:
            cell.id = f"cell-{index}"
    return (str(nbformat.writes(notebook)) + "\n").encode()
