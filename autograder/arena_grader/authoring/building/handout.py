"""Make one assignment's handout in memory."""

import json
import shutil
import tempfile
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import nbformat

from arena_grader.authoring.building.recording import recorded
from arena_grader.authoring.building.starter import starter_script
from arena_grader.authoring.building.translating import guide_in, notebook_in
from arena_grader.course import LIBRARY, ArenaError, Course, regions, stock
from arena_grader.course.hints import built_hints, hints_file, own_hints
from arena_grader.course.kit import KIT
from arena_grader.course.library import needed_files
from arena_grader.course.packages import imported_packages
from arena_grader.course.rules import numbers_for
from arena_grader.formats.files import Files, read_files
from arena_grader.gradebook.assignment import require_python
from arena_grader.grading.examples import recorded_examples
from arena_grader.grading.planning import model_notebooks
from arena_grader.sandbox.runner import Runner
from arena_grader.sandbox.settings import limits_of
from lambda_arena.checks.examples import EXAMPLES_FILE, GENERATORS_FILE, Example
from lambda_arena.engine import HAND_IN_CODE, HIDDEN_FOLDER, Slot, Template, cell_from, cells_from
from lambda_arena.guard.limits import HANDOUT_FILE
from lambda_arena.handin.given import GIVEN_FILE, Given
from lambda_arena.text import Text
from lambda_arena.text.mistakes import HINTS_SOURCE
from lambda_arena.text.setting import LANGUAGE_FILE, NUMBERS_FILE, CourseLanguage

PIP_INSTALL = " ipywidgets matplotlib"  # how each pip command in the student guide ends
HAND_IN_ADVICE = Text(
    "Before you hand in: save, run this cell, and press its button.",
    "提交之前：先保存，再运行这个单元格，然后点击按钮。",
)


@dataclass
class Handout:
    """All that students get for one assignment, with the notebooks that it was made from."""

    assignment: str
    sources: dict[str, Any]  # the instructor's notebooks, by file name
    files: Files  # all that a student gets
    unsplit: list[str] = field(default_factory=list)  # cells that still hold the other language
    is_plain: bool = (
        False  # its notebooks do not use our library, which is there for the hand-in check
    )

    @property
    def source_cells(self) -> list[Any]:
        """The cells of all the instructor's notebooks."""
        return [cell for notebook in self.sources.values() for cell in notebook.cells]

    @property
    def all_code(self) -> list[str]:
        """The source of their code cells, with the model answers."""
        return [cell.source for cell in self.source_cells if cell.cell_type == "code"]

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
    handout = _generated(course, assignment, language or course.text_language)
    language, files = language or course.language, handout.files
    code = [cell for cell in handout.source_cells if cell.cell_type == "code"]
    library = needed_files(cell.source for cell in code)
    handout.is_plain = not library
    if library:
        files.pop(HINTS_SOURCE, None)
        library |= hints_file(own_hints(course.source / assignment), [c.source for c in code])
        library[NUMBERS_FILE] = json.dumps(numbers_for(course.root, assignment)).encode()
        untested = [cell.source for cell in code if not _is_test(cell)]
        library |= recorded(course, assignment, untested, library, files)
        if course.setting("Arena", "examples_in_handout", False):
            library |= _examples_file(course, handout, library)
    blanks = {name.removesuffix(".ipynb"): json.loads(files[name]) for name in handout.sources}
    _add_library(course, handout, library or needed_files([HAND_IN_CODE]), blanks, language)
    if handout.is_plain:
        files |= {name: _with_hand_in_cell(files[name], language) for name in handout.sources}
        return handout
    guide = (KIT / "docs" / "student.md").read_text("utf-8")
    packages = imported_packages(course.source / assignment)
    guide = guide.replace(PIP_INSTALL, " ".join([PIP_INSTALL, *packages]))
    files.setdefault("README.md", guide_in(guide, language).encode())
    for name, blank in blanks.items():
        files.setdefault(f"{name}.py", starter_script(blank, language).encode())
    files.setdefault("environment.yml", _environment(packages))
    return handout


def _generated(course: Course, assignment: str, language: CourseLanguage) -> Handout:
    """What nbgrader hands out, in this language and without the files that are for grading only."""
    sources = {
        path.name: _read(path) for path in sorted((course.source / assignment).glob("*.ipynb"))
    }
    for name, notebook in sources.items():
        require_python(notebook, Path(assignment, name), "use `nbgrader generate_assignment`")
    with tempfile.TemporaryDirectory() as release:
        whole = stock.generate(course, assignment, Path(release), register=False)
        shutil.rmtree(Path(release, assignment, LIBRARY), ignore_errors=True)
        files = read_files(Path(release, assignment))
    files = {name: content for name, content in files.items() if not name.startswith(HIDDEN_FOLDER)}
    files.pop(GENERATORS_FILE, None)
    handout = Handout(assignment, {name: whole[name] for name in sources if name in whole}, files)
    for name in handout.sources:
        files[name], cells = notebook_in(_repeatable(files[name], sources[name]), language)
        handout.unsplit += [f"{course.source.name}/{assignment}/{name}, {cell}" for cell in cells]
    return handout


def _add_library(
    course: Course,
    handout: Handout,
    library: Files,
    blanks: dict[str, Any],
    language: CourseLanguage,
) -> None:
    """Put the library into the handout, with all that its hand-in check needs to know."""
    library["handin/blanks.json"] = json.dumps(blanks, ensure_ascii=False).encode()
    library[HANDOUT_FILE] = json.dumps(asdict(limits_of(course))).encode()
    if language != "both":
        library[LANGUAGE_FILE] = json.dumps(language).encode()
    handout.files.update({f"{LIBRARY}/{name}": content for name, content in library.items()})
    restored = {name: each for name, each in handout.files.items() if not name.endswith(".ipynb")}
    editable = course.setting("Autograde", "exclude_overwriting", {}).get(handout.assignment, [])
    handout.files[f"{LIBRARY}/{GIVEN_FILE}"] = Given.of(restored, editable).dump()


def _with_hand_in_cell(content: bytes, language: CourseLanguage) -> bytes:
    """End a notebook with the hand-in button, unless it has nothing to answer."""
    notebook = nbformat.reads(content.decode(), as_version=4)
    if not any(cell.metadata.get("nbgrader", {}).get("solution") for cell in notebook.cells):
        return content
    source = f"# {' '.join(HAND_IN_ADVICE.shown(language))}\n{HAND_IN_CODE}"
    notebook.cells.append(nbformat.v4.new_code_cell(source, id="arena-hand-in"))
    if notebook.nbformat_minor < 5:  # which brought in cells' ids
        del notebook.cells[-1]["id"]
    return (str(nbformat.writes(notebook)) + "\n").encode()


def support_files(handout: Handout) -> Files:
    """The handout's files other than its notebooks and the library."""
    return {
        n: c
        for n, c in handout.files.items()
        if not n.startswith(f"{LIBRARY}/") and n not in handout.sources
    }


def model_files(course: Course, handout: Handout) -> Files:
    """All that the model answer finds beside it as it runs."""
    templates = [model_template(course, handout, name) for name in handout.sources]
    return support_files(handout) | model_notebooks(templates)


def model_template(course: Course, handout: Handout, name: str) -> Template:
    """One notebook as it stands in source/, built or not."""
    sources = {
        c.grade_id: c.source for c in map(cell_from, handout.sources[name].cells) if c.grade_id
    }
    slots = []
    for cell in cells_from(json.loads(handout.files[name])["cells"]):
        source = sources.get(cell.grade_id, cell.source)
        if cell.nbgrader.get("solution"):
            slots.append(Slot(cell, cell.source, source))
        else:
            cell.source = source
            slots.append(Slot(cell, regions.without_hidden_tests(course, source)))
    hidden = read_files(course.source / handout.assignment / HIDDEN_FOLDER)
    hidden = {HIDDEN_FOLDER + path: content for path, content in hidden.items()}
    return Template(
        name.removesuffix(".ipynb"),
        slots,
        {},
        hints=built_hints(handout.library),
        hidden_files=hidden,
    )


def _examples_file(course: Course, handout: Handout, library: Files) -> Files:
    examples: dict[str, list[Example]] = {}
    with Runner(course, library, []) as runner:
        for name in handout.sources:
            examples |= recorded_examples(
                course.source / handout.assignment,
                model_template(course, handout, name),
                partial(runner.session, support_files(handout)),
            )
    return {EXAMPLES_FILE: json.dumps(examples).encode()}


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
